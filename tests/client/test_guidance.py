import asyncio
from pathlib import Path

import pytest

from mindscape_client import AlreadyUsed, Edited, Expired, Guidance, Organism, Refused, Rejected
from tests.client.arrivals import spans_of
from tests.meditation.guided import OPUS, SKILL, guide
from tests.support.meditation import SHOP


def test_an_agent_reads_its_guidance_and_keeps_the_last_while_the_server_is_away(
    tenant, connect, relay, warnings
):
    guide(tenant, "gardener")
    sorter = Organism("sorter", client=connect(relay.url, tenant.token("AGENT", agent="sorter")))
    guidance = sorter.guidance()
    assert (guidance.version, guidance.settings) == (1, {"model": "claude-haiku-4-5"})
    assert (guidance.setting("model", OPUS), guidance.setting("route.x")) == ("claude-haiku-4-5", None)

    gardener = Organism("gardener", client=connect())
    here = asyncio.run(gardener.aguidance(Path(SHOP)))
    assert (here.rules, list(here.skills)) == (("Use pnpm.",), [SKILL])
    assert "- Use pnpm." in here.text
    assert gardener.guidance() == Guidance(version=2)
    assert warnings() == []

    relay.__exit__(None, None, None)
    assert (sorter.guidance(timeout=1), sorter.guidance(SHOP, timeout=1)) == (guidance, Guidance())
    assert (sorter.guidance(7), "The last guidance still holds." in warnings()[0]) == (Guidance(), True)
    with pytest.raises(Refused, match="only if it is an agent's"):
        connect(token=tenant.token("VIEWER", ceiling="PRIVATE")).query('{ guidance(agent: "x") { text } }')


def test_a_setting_is_a_number_if_its_default_is_one():
    setting = Guidance(settings={"timeout.a": "12", "model": "small"}).setting
    assert [setting("timeout.a", 30), setting("timeout.a", "30"), setting("model", 1.5)] == [12, "12", 1.5]


def test_a_skill_is_given_only_through_the_gate_and_its_use_is_traced(tenant, connect, owner):
    guide(tenant, "gardener")
    gardener = Organism("gardener", client=connect(token=tenant.token("AGENT", agent="gardener")))
    with gardener.run("night"), gardener.milestone("Ship"), owner.deciding():
        assert "git tag v2" in gardener.use_skill(SKILL, SHOP, reason="It is Friday.", key="k")
    spans = spans_of(tenant, gardener)
    [use] = [span for name, span in spans.items() if name.startswith("Use the skill")]
    assert (use["parent"], use["run"], spans[use["parent"]]["parent"]) == (f"skill.{SKILL}", "night", "Ship")
    assert [(it["reason"], it["runId"]) for it in owner.actions()] == [("It is Friday.", "night")]

    with pytest.raises(AlreadyUsed):
        gardener.use_skill(SKILL, SHOP, key="k")
    with pytest.raises(Edited), owner.deciding(arguments={"skill": "another"}):
        gardener.use_skill(SKILL, SHOP)
    with pytest.raises(Expired, match="was withdrawn"):
        gardener.use_skill(SKILL, SHOP, timeout=0)
    with pytest.raises(Rejected, match="Not today"), owner.deciding(approve=False, reason="Not today."):
        gardener.use_skill(SKILL, SHOP)
    with pytest.raises(Refused, match="Give the project"):
        gardener.use_skill(SKILL)
    with pytest.raises(TypeError, match="no option named 'cost_usd'"):
        gardener.use_skill(SKILL, SHOP, cost_usd=1)
    owner.set_tier("T4", f"skill.{SKILL}")
    assert asyncio.run(gardener.ause_skill(SKILL, SHOP)).startswith(f"---\nname: {SKILL}\n")
