from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.acting import Pair, refusal

POLL = """query($id: ID!, $wait: Float!) {
  action(id: $id, wait: $wait) { verdict arguments decision { reason } }
}"""
SECRET = "ghp_" + "a1" * 18


def listed(tenant, arguments):
    found = tenant.mind(f"actions({arguments}) {{ totalCount nodes {{ id }} }}", position=tenant.settle())[
        "actions"
    ]
    assert found["totalCount"] == len(found["nodes"])
    return [node["id"] for node in found["nodes"]]


def test_an_approval_covers_those_exact_arguments_once(tenant):
    ada = Pair(tenant)
    action = ada.ask(arguments={"to": "cy", "amount": 5.0, "token": SECRET})
    assert action["arguments"] == {"to": "cy", "amount": 5, "token": "[masked]"}
    assert "still waits" in refusal(ada.begin(action))
    assert "still waits" in refusal(ada.report(action, True))
    assert not ada.decide(action, arguments=action["arguments"])["action"]["edited"]
    assert "other arguments" in refusal(ada.begin(action, {"to": "cy", "amount": 5, "token": SECRET + "x"}))
    with ThreadPoolExecutor(8) as threads:
        begun = list(
            threads.map(lambda _: ada.begin(action, {"token": SECRET, "amount": 5, "to": "cy"}), range(8))
        )
    assert sorted(len(each["errors"]) for each in begun) == [0] + [1] * 7
    assert SECRET not in str(tenant.mind("events { nodes { payload label body } }"))


def test_reporting_an_outcome_uses_the_permission_up(tenant):
    ada = Pair(tenant)
    action = ada.decide(ada.ask())["action"]
    assert ada.report(action, True)["action"]["usedAt"]
    assert "has been used" in refusal(ada.begin(action))


def test_of_racing_decisions_one_wins_and_one_counts(tenant):
    ada = Pair(tenant)
    action = ada.ask()
    with ThreadPoolExecutor(8) as threads:
        receipts = list(threads.map(lambda number: ada.decide(action, number % 2 == 0), range(8)))
    [won] = [each for each in receipts if not each["errors"]]
    assert {each["action"]["verdict"] for each in receipts} == {won["action"]["verdict"]}
    assert sum(ada.trust("good bad").values()) == pytest.approx(3)


def test_a_waiting_agent_hears_the_owners_edits_and_reason(tenant):
    ada = Pair(tenant)
    action = ada.ask(arguments={"to": "cy"})
    assert "secret" in refusal(ada.decide(action, arguments={"to": SECRET}))
    assert "go with an approval" in refusal(ada.decide(action, False, arguments={}))
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(tenant.ask, POLL, token=ada.token, id=action["id"], wait=30)
        ada.decide(action, arguments={"to": "bo"}, reason="Cy is away.")
    heard = {"verdict": "ALLOWED", "arguments": {"to": "bo"}, "decision": {"reason": "Cy is away."}}
    assert waiting.result()["action"] == heard
    assert "other arguments" in refusal(ada.begin(action, {"to": "cy"}))
    assert ada.begin(action, {"to": "bo"})["action"]["requestedArguments"] == {"to": "cy"}


def test_a_request_expires_by_time_alone_or_when_it_is_withdrawn(tenant):
    ada = Pair(tenant)
    withdrawn, patient = ada.ask(), ada.ask()
    tenant.ask(
        "mutation($id: ID!) { withdrawAction(id: $id) { position } }", token=ada.token, id=withdrawn["id"]
    )
    brief = ada.ask(expiresInSeconds=1)
    with tenant.socket() as socket:
        socket.subscribe("subscription { mind { actions(verdicts: [EXPIRED]) { totalCount } } }")
        socket.until(lambda mind: mind["actions"]["totalCount"] == 2)
    assert tenant.ask(POLL, id=brief["id"], wait=30)["action"]["verdict"] == "EXPIRED"
    assert "expired" in refusal(ada.decide(brief))
    assert "withdrew" in refusal(ada.decide(withdrawn))
    assert listed(tenant, "verdicts: [PENDING]") == [patient["id"]]
    assert ada.trust("good bad") == {"good": 0, "bad": 0}


def test_a_key_gives_the_same_action_again_and_no_second_permission(tenant):
    ada = Pair(tenant)
    action = ada.ask(key="k", arguments=[1])
    ada.begin(ada.decide(action)["action"])
    again = ada.ask(key="k", arguments=[1])
    assert (again["id"], "has been used" in refusal(ada.begin(again))) == (action["id"], True)
    assert "another request" in refusal(ada.request(key="k", arguments=[2]))
    assert "another request" in refusal(ada.request(key="k", arguments=[1], costUsd="5"))
    assert Pair(tenant, "bo").ask(key="k", arguments=[1])["id"] != action["id"]


def test_an_agent_knows_only_its_own_actions_and_trust(tenant):
    ada, bo = Pair(tenant), Pair(tenant, "bo")
    action = ada.decide(ada.ask())["action"]
    stolen = bo.begin(action)
    assert (refusal(stolen), stolen["action"]) == ("No action has that id.", None)
    assert tenant.ask(POLL, token=bo.token, id=action["id"], wait=0) == {"action": None}
    assert "only for 'bo'" in refusal(bo.request(agent="ada"))
    trust = '{ mind { trust(agent: "ada", action: "email.send") { %s } } }'
    assert tenant.ask(trust % "tier", token=ada.token) == {"mind": {"trust": {"tier": "T2"}}}
    for query, token in [(trust % "tier", bo.token), (trust % "history { totalCount }", ada.token)]:
        assert tenant.error(query, token=token)["extensions"]["code"] == "FORBIDDEN"


def test_an_agent_reads_its_tier_as_the_policy_limits_it(tenant):
    tenant.command("applyPolicy", text="tiers: [{start: T4, ceiling: T4}, {action: pay, ceiling: T1}]")
    token = tenant.token("AGENT", agent="ada")
    tenant.settle()
    query = 'query($action: String!) { mind { trust(agent: "ada", action: $action) { tier } } }'
    tiers = [
        tenant.ask(query, token=token, action=action)["mind"]["trust"]["tier"] for action in ("read", "pay")
    ]
    assert tiers == ["T4", "T1"]


def test_a_review_in_bulk_takes_what_it_can_and_empties_the_list(tenant):
    ada = Pair(tenant)
    pending, asked = ada.ask(), []
    for tier in ("T0", "T1", "T3", "T4"):
        ada.set_tier(tier)
        asked.append(ada.ask())
    assert listed(tenant, "unreviewed: true") == [each["id"] for each in asked[2::-1]]
    [first] = tenant.mind("events(first: 1) { nodes { streamId } }")["events"]["nodes"]
    receipt = ada.review([pending, {"id": "nonsense"}, {"id": first["streamId"]}, *asked])
    assert [error["field"] for error in receipt["errors"]] == ["ids.0", "ids.1", "ids.2"]
    assert listed(tenant, "unreviewed: true") == []
    assert ada.trust("good")["good"] == pytest.approx(12)


def test_a_bad_request_names_its_field_and_records_nothing(tenant):
    ada = Pair(tenant)
    bad = {"action": " ", "reason": "x" * 10_001, "expiresInSeconds": 0, "costUsd": "-1", "traceId": "xyz"}
    for field, value in bad.items():
        assert [error["field"] for error in ada.request(**{field: value})["errors"]] == [field]
    assert (
        tenant.mind('events(topics: ["action.requested"]) { totalCount }', position=tenant.settle())[
            "events"
        ]["totalCount"]
        == 0
    )
    assert ada.ask(arguments={"a\0": "\ud800"})["arguments"] == {"a␀": "\ufffd"}
