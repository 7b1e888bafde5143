import asyncio

import pytest

from tests.support.acting import Pair
from tests.support.tools import over_http

pytestmark = pytest.mark.anyio

MAIL = {"to": "cy@example.com", "password": "tulip"}
ASK = {"action": "email.send", "arguments": MAIL, "reason": "The invoice is due."}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.mark.parametrize("token", ["the agent's", "the owner's"])
async def test_a_model_asks_waits_begins_on_the_edit_and_reports(tenant, token):
    pair = Pair(tenant)
    async with over_http(tenant, pair.token if token == "the agent's" else None, "?agent=ada") as tools:
        asked = await tools.call("request_action", **ASK, key="k", cost_usd=0.1, expires_in_seconds=600)
        id = asked["id"]
        assert (asked["verdict"], "`check_action`" in asked["next"]) == ("pending", True)
        assert asked["reasons"] == ["ada is at T2 for email.send: it asks first."]
        assert await tools.call("request_action", **ASK, key="k") == asked
        assert await tools.call("check_action", id=id, wait=0) == asked
        assert "Do not act. It still waits" in await tools.refusal("begin_action", id=id, arguments=MAIL)
        edit = {"to": "bo@example.com", "password": "[masked]"}
        decided, _ = await asyncio.gather(
            tools.call("check_action", id=id),
            asyncio.to_thread(pair.decide, asked, arguments=edit, reason="Bo pays."),
        )
        assert "[masked] as it is" in decided.pop("next")
        assert decided == {"id": id, "verdict": "allowed", "owner_said": "Bo pays.", "edited_arguments": edit}
        assert "The owner edited them" in await tools.refusal("begin_action", id=id, arguments=MAIL)
        assert (await tools.call("begin_action", id=id, arguments=edit))["begun"]
        assert "has been used" in await tools.refusal("begin_action", id=id, arguments=edit)
        assert "is used" in (await tools.call("check_action", id=id))["next"]
        await tools.call("report_outcome", id=id, succeeded=False, detail="It bounced.")
        assert (await tools.call("check_action", id=id))["next"] == "Nothing: it is over."
    action = tenant.ask("query($id: ID!) { action(id: $id) { word costUsd outcome { reason } } }", id=id)
    assert action["action"] == {"word": "FAILED", "costUsd": "0.1", "outcome": {"reason": "It bounced."}}


async def test_every_verdict_but_allowed_tells_the_model_not_to_act(tenant):
    pair = Pair(tenant)
    async with over_http(tenant, pair.token) as tools:
        rejected, withdrawn = [await tools.call("request_action", **ASK) for _ in range(2)]
        pair.decide(rejected, False, reason="Not today.")
        answers = [await tools.call("check_action", id=rejected["id"])]
        answers.append(await tools.call("withdraw_action", id=withdrawn["id"]))
        for tier in ("T0", "T1", "T4"):
            pair.set_tier(tier)
            answers.append(await tools.call("request_action", **ASK))
        assert (await tools.call("begin_action", id=answers[-1]["id"], arguments=MAIL))["begun"]
    assert answers[0]["owner_said"] == "Not today."
    assert {each["verdict"]: each["next"].startswith("Do not act") for each in answers} == {
        **dict.fromkeys(("denied", "expired", "withheld", "suggested"), True),
        "allowed": False,
    }


async def test_even_with_the_owners_token_a_model_is_one_agent_and_cannot_decide(tenant):
    pair = Pair(tenant)
    pair.set_tier("T4")
    id = pair.ask(arguments={})["id"]
    async with over_http(tenant, query="?agent=bo") as tools:
        offered = (await tools.client.list_tools()).tools
        listed = [each for each in offered if each.name.endswith(("_action", "_outcome"))]
        assert {each.name: each.annotations.read_only_hint for each in listed} == {
            **dict.fromkeys(("request_action", "begin_action", "report_outcome", "withdraw_action"), False),
            "check_action": True,
        }
        for name, more in [
            ("check_action", {}),
            ("begin_action", {"arguments": {}}),
            ("report_outcome", {"succeeded": False}),
            ("withdraw_action", {}),
        ]:
            assert await tools.refusal(name, id=id, **more) == "No action of yours has that id."
        assert (await tools.call("request_action", **ASK))["reasons"][0].startswith("bo is at T2")
        deep = {}
        for _ in range(100):
            deep = {"in": deep}
        for change, told in [
            ({"agent": "ada"}, "unknown field `agent`"),
            ({"arguments": "cy"}, "Expected `object`"),
            ({"arguments": deep}, "deep"),
            ({"action": " "}, "printable characters"),
        ]:
            assert told in await tools.refusal("request_action", **ASK | change)
    async with over_http(tenant, tenant.token("APPROVER")) as tools:
        assert "may not ask to act" in await tools.refusal("request_action", **ASK)


async def test_taking_a_name_opens_no_action_of_another_token(tenant):
    ada = Pair(tenant, token=tenant.token("AGENT", "worker", agent="ada"))
    action = ada.decide(ada.ask(arguments={}))["action"]
    async with over_http(tenant, tenant.token("AGENT", "unbound"), "?agent=ada") as tools:
        assert "No action" in await tools.refusal("begin_action", id=action["id"], arguments={})
    assert tenant.command("revokeToken", name="worker")["errors"] == []
    heir = Pair(tenant, "bo", token=tenant.token("AGENT", "worker", agent="bo"))
    assert heir.begin(action)["action"] is None
