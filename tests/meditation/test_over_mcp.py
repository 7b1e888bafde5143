import asyncio

import pytest

from tests.client.owner import Owner
from tests.meditation.guided import SKILL, guide
from tests.support.meditation import SHOP
from tests.support.tools import over_http

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def test_a_model_reads_its_guidance_and_gets_a_skill_once_the_owner_agrees(tenant):
    guide(tenant, "ada")
    owner = Owner(tenant)
    async with over_http(tenant, query="?agent=sorter") as tools:
        assert (await tools.call("guidance"))["settings"] == {"model": "claude-haiku-4-5"}
        assert "has no skill" in await tools.refusal("use_skill", name=SKILL, project=SHOP)
    async with over_http(tenant, tenant.token("AGENT", agent="ada"), f"?project={SHOP}") as tools:
        told = await tools.call("guidance")
        assert (told["version"], told["rules"], list(told["skills"])) == (2, ["Use pnpm."], [SKILL])
        assert (await tools.call("guidance", project="/src/other"))["rules"] == []

        asked = await tools.call("use_skill", name=SKILL)
        assert (asked["verdict"], "skill" in asked) == ("pending", False)
        again = {"name": SKILL, "key": asked["key"], "wait": 30}
        given, _ = await asyncio.gather(tools.call("use_skill", **again), asyncio.to_thread(owner.decide))
        assert "git tag v2" in given["skill"]
        assert "has been used" in await tools.refusal("use_skill", **again)

        key = (await tools.call("use_skill", name=SKILL))["key"]
        owner.decide(approve=False, reason="Not today.")
        denied = await tools.call("use_skill", name=SKILL, key=key)
        assert (denied["verdict"], denied["owner_said"], "skill" in denied) == ("denied", "Not today.", False)
    tenant.settle()
    traces = tenant.mind('traces(filter: {agent: "ada"}) { nodes { name } }')["traces"]["nodes"]
    assert sum(it["name"].startswith("Use the skill") for it in traces) == 1
