from datetime import datetime, timedelta

from tests.support.acting import Pair

ADA = 'organism(id: "ada") { kind state waitingFor }'


def ada_in(tenant, **when):
    return tenant.mind(ADA, position=tenant.settle(), **when)["organism"]


def test_an_agent_waits_from_its_request_until_a_decision_a_withdrawal_or_the_expiry(tenant):
    ada = Pair(tenant)
    first, second = ada.ask(), ada.ask(action="pay", expiresInSeconds=60)
    expiry = datetime.fromisoformat(second["expiresAt"])
    asked = expiry - timedelta(seconds=60)
    both = {"kind": "AGENT", "state": "WAITING", "waitingFor": "email.send and 1 more to be approved"}
    assert ada_in(tenant) == both
    assert ada_in(tenant, at=expiry.isoformat())["waitingFor"] == "email.send to be approved"

    ada.decide(first)
    assert ada_in(tenant)["waitingFor"] == "pay to be approved"
    assert ada_in(tenant, at=expiry.isoformat())["state"] == "IDLE"
    tenant.ask("mutation($id: ID!) { withdrawAction(id: $id) { position } }", id=second["id"])
    assert ada_in(tenant)["state"] == "IDLE"

    assert ada_in(tenant, at=asked.isoformat()) == both
    assert ada_in(tenant, at=(asked - timedelta(minutes=5)).isoformat()) is None


def test_a_subscriber_sees_the_wait_end_although_nothing_is_recorded(tenant):
    with tenant.socket() as socket:
        socket.subscribe("subscription { mind { organisms { name state } } }")
        Pair(tenant).ask(expiresInSeconds=2)
        for state in ("WAITING", "IDLE"):
            wanted = {"name": "ada", "state": state}
            assert socket.until(lambda data, wanted=wanted: wanted in data["organisms"])


def test_answered_actions_come_once_each_by_their_latest_answer_with_their_exact_text(tenant):
    ada = Pair(tenant)
    old, new, withdrawn, _ = (ada.ask(arguments={"id": 2**70 + n}) for n in range(4))
    ada.set_tier("T3")
    told = ada.ask()
    ada.review([told])
    ada.decide(new, False)
    ada.review([told], endorse=False)
    ada.decide(old, arguments={"id": 1})
    tenant.ask("mutation($id: ID!) { withdrawAction(id: $id) { position } }", id=withdrawn["id"])

    texts = "now: argumentsText asked: argumentsText(requested: true) cut: argumentsText(length: 3)"
    found = tenant.mind(
        f"actions(answered: true) {{ totalCount nodes {{ id {texts} }} }}", None, tenant.settle()
    )
    nodes = found["actions"]["nodes"]
    assert [each["id"] for each in nodes] == [old["id"], told["id"], new["id"]]
    assert found["actions"]["totalCount"] == 3
    assert nodes[0] == {"id": old["id"], "now": '{"id":1}', "asked": f'{{"id":{2**70}}}', "cut": '{"i'}
