"""Guidance on a server: a model for `sorter`, and a rule and a skill for an agent that works in the shop."""

import json

from tests.support.meditation import SHOP, Work, bash, call

OPUS, SKILL = "claude-opus-4-5", "release-shop"


def guide(tenant, agent):
    work = Work()
    for number in range(30):
        work.turn(number / 10, call(OPUS, input=3000, output=5), agent="sorter")
    for day in range(3):
        own = {"agent": agent, "run": f"day {day}", "project": SHOP}
        steps = bash("npm run build"), bash(f"git tag v{day}"), bash("npm publish")
        work.turn(day, *steps, prompt="Release the shop", **own)
        work.turn(day + 0.1, prompt="No, we use pnpm here, not npm.", **own)
    tenant.testify(*work.taken())
    for it in json.loads(tenant.cli("meditate", "--json").stdout)["proposed"]:
        if it["status"] == "OPEN":
            wording = "Use pnpm." if it["kind"] == "LESSON" else None
            assert not tenant.command("decideProposal", id=it["id"], approve=True, wording=wording)["errors"]
