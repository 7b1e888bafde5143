"""Overrides over GraphQL: who may send and hear them, and what becomes of them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from mindscape.application.control.overrides import acknowledge_override, is_paused, send_override
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.overrides import Order, OverrideKind
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from tests.support.acting import Pair
from tests.support.overrides import send, standing

HEAR = "subscription { overrides { paused overrides { id kind value status } } }"
SECRET = "ghp_" + "a1" * 18


@pytest.fixture
def mail(tenant):
    takes = ["approve", "skip", "edit", "pause", "resume"]
    assert tenant.command("registerOrganism", name="mail", overrides=takes)["errors"] == []
    return tenant.token("AGENT", agent="mail")


def reply(tenant, token, verb, **input):
    field = f"{verb}Override(input: $i) {{ position errors {{ code }} }}"
    mutation = f"mutation($i: {verb.title()}OverrideInput!) {{ {field} }}"
    return tenant.ask(mutation, token=token, i=input)[f"{verb}Override"]


def first_word(tenant, token):
    with tenant.socket(token) as socket:
        news = socket.subscribe(HEAR).next()
    return news["paused"], [each["id"] for each in news["overrides"]]


def test_what_is_owed_comes_first_then_what_is_new_and_the_past_shows_each_stage(tenant, mail):
    early = send(tenant, "mail", "SKIP")
    with tenant.socket(mail) as socket:
        assert [each["id"] for each in socket.subscribe(HEAR).next()["overrides"]] == [early]
        edit = send(tenant, "mail", "EDIT", value={"to": "ann"}, note=f"Use {SECRET}")
        assert socket.next()["overrides"] == [
            {"id": edit, "kind": "EDIT", "value": {"to": "ann"}, "status": "SENT"}
        ]
    assert reply(tenant, mail, "answer", id=edit, done=True)["errors"] == [{"code": "BAD_INPUT"}]
    taken = reply(tenant, mail, "acknowledge", id=edit)["position"]
    assert first_word(tenant, mail) == (False, [early])
    done = reply(tenant, mail, "answer", id=edit, done=True, result="Readdressed.", before=1, after=2)[
        "position"
    ]
    assert reply(tenant, mail, "answer", id=edit, done=False) == {"position": done, "errors": []}
    stages = [standing(tenant, edit, position=position)["status"] for position in (1, taken - 1, taken, done)]
    assert stages == [None, "SENT", "ACKNOWLEDGED", "DONE"]
    assert standing(tenant, edit) == {"status": "DONE", "result": "Readdressed.", "before": 1, "after": 2}
    assert SECRET not in str(tenant.mind("events { nodes { payload label body } }"))
    later = (datetime.now(UTC) + timedelta(minutes=6)).isoformat()
    assert standing(tenant, early, at=later)["status"] == "EXPIRED"


def test_of_racing_acknowledgements_one_wins_and_only_it_may_ask_again(tenant, mail):
    id = send(tenant, "mail", "SKIP")

    def winners():
        with ThreadPoolExecutor(8) as threads:
            tries = threads.map(lambda key: reply(tenant, mail, "acknowledge", id=id, key=key), "abcdefgh")
        return [place for place, receipt in enumerate(tries) if not receipt["errors"]]

    [winner] = winners()
    assert winners() == [winner]


def test_a_stale_override_is_neither_owed_nor_taken_but_a_pause_outlasts_days_and_a_restart(installation):
    workspace, sent = installation.workspace(), datetime.now(UTC)
    owner = Principal("owner", Role.OWNER, workspace.name)
    skip, taken, pause = (
        send_override(
            workspace, Order(organism="mail", kind=OverrideKind(kind)), ["skip", "pause"], owner, sent
        )[0]
        for kind in ("skip", "skip", "pause")
    )
    acknowledge_override(workspace, "mail", taken, "mine", Cause("mail", sent))
    restarted, later = Workspace(workspace.name, workspace.store), sent + timedelta(days=3)
    assert [each.sent.id for each in restarted.steering().owed(["mail"], to_micros(later))] == [pause]
    assert (is_paused(restarted, "mail"), is_paused(restarted, "other")) == (True, False)
    for id in (skip, taken):
        with pytest.raises(Refused, match="expired"):
            acknowledge_override(restarted, "mail", id, "mine", Cause("mail", later))


def test_a_pause_comes_until_it_is_answered_and_a_resume_supersedes_one_that_is_not(tenant, mail):
    pause = send(tenant, "mail", "PAUSE")
    held = reply(tenant, mail, "acknowledge", id=pause)["position"]
    assert first_word(tenant, mail) == (True, [pause])
    resume = send(tenant, "mail", "RESUME")
    assert first_word(tenant, mail) == (False, [resume])
    over = tenant.settle()
    assert standing(tenant, pause)["status"] == "SUPERSEDED"
    paused = [
        tenant.mind('organism(id: "mail") { paused }', position=each)["organism"] for each in (held, over)
    ]
    assert paused == [{"paused": True}, {"paused": False}]


def test_a_paused_agents_actions_wait_for_the_owner_though_it_registered_nothing(tenant):
    ada = Pair(tenant)
    ada.set_tier("T4")
    hoarded = ada.ask()
    assert hoarded["verdict"] == "ALLOWED"
    pause = send(tenant, "ada", "PAUSE")
    held = ada.ask()
    assert (held["verdict"], held["reasons"][0]["ground"]) == ("PENDING", "PAUSE")
    assert "paused" in ada.begin(hoarded)["errors"][0]["message"]
    assert ada.begin(ada.decide(held)["action"])["errors"] == []
    tenant.settle()
    assert "its other work goes on" in standing(tenant, pause)["result"]
    send(tenant, "ada", "RESUME")
    assert ada.ask()["verdict"] == "ALLOWED"


def test_a_pause_and_a_resume_do_not_wait_for_projections(installation):
    workspace = installation.workspace()
    for kind, paused in (("PAUSE", True), ("RESUME", False)):
        sending = (
            f'mutation {{ sendOverride(input: {{organism: "ada", kind: {kind}}}) {{ errors {{ code }} }} }}'
        )
        assert installation.ask(workspace, sending) == {"sendOverride": {"errors": []}}
        assert is_paused(workspace, "ada") is paused


def test_asking_whether_one_is_paused_reads_no_event_twice(installation):
    workspace = installation.workspace()
    owner = Principal("owner", Role.OWNER, workspace.name)
    send_override(workspace, Order(organism="ada", kind=OverrideKind.PAUSE), [], owner, datetime.now(UTC))
    with patch.object(workspace.mapper, "to_domain_event", wraps=workspace.mapper.to_domain_event) as read:
        assert [is_paused(workspace, "ada") for _ in range(3)] == [True] * 3
    assert read.call_count == 2


def test_a_bad_override_is_refused_with_its_cause_and_records_nothing(tenant, mail):
    head = tenant.settle()
    for given, field, words in [
        ({"kind": "RETRY"}, "kind", "does not take retry. It takes approve, skip, edit, pause, resume."),
        ({"kind": "RESUME"}, "kind", "is not paused"),
        ({"kind": "PAUSE", "organism": "mial"}, "organism", "No organism named 'mial'"),
        ({"kind": "PAUSE", "organism": "mindscape"}, "organism", "takes no overrides"),
        ({"kind": "SKIP", "organism": "mindscape.health"}, "kind", "It takes pause, resume."),
        ({"kind": "PAUSE", "expiresInSeconds": 5}, "expiresInSeconds", "until it is resumed"),
        ({"kind": "SKIP", "expiresInSeconds": 10**6}, "expiresInSeconds", "1 to 86400"),
        ({"kind": "SKIP", "note": "x" * 2001}, "note", "at most 2,000"),
        ({"kind": "EDIT"}, "value", "needs the new value"),
        ({"kind": "EDIT", "value": {"key": SECRET}}, "value", "secret"),
    ]:
        [error] = tenant.command("sendOverride", **{"organism": "mail"} | given)["errors"]
        assert (error["field"], words in error["message"]) == (field, True), error
    assert tenant.settle() == head


def test_an_approver_only_decides_and_an_agent_neither_resumes_itself_nor_hears_another(tenant, mail):
    def code(token, operation):
        with tenant.socket(token) as socket:
            errors = socket.subscribe(operation).receive()["payload"].get("errors")
        return errors and errors[0]["extensions"]["code"]

    approver, other, unbound = (
        tenant.token("APPROVER"),
        tenant.token("AGENT", "b", agent="b"),
        tenant.token("AGENT", "c"),
    )
    sending = 'mutation { sendOverride(input: {organism: "mail", kind: %s}) { id } }'
    allowed = [kind.name for kind in OverrideKind if not code(approver, sending % kind.name)]
    assert allowed == ["APPROVE", "REJECT"]
    assert code(mail, sending % "RESUME") == "FORBIDDEN"
    assert code(other, 'subscription { overrides(organism: "mail") { paused } }') == "FORBIDDEN"
    assert code(unbound, 'subscription { overrides(organism: "mindscape.queue") { paused } }') == "FORBIDDEN"
    id = send(tenant, "mail", "SKIP")
    assert reply(tenant, other, "acknowledge", id=id)["errors"] == [{"code": "NOT_FOUND"}]
    with tenant.socket(mail) as socket:
        socket.subscribe(HEAR).next()
        tenant.command("revokeToken", name="AGENT")
        send(tenant, "mail", "SKIP")
        assert "revoked" in str(socket.receive())
