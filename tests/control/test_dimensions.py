"""The worked example of docs/reference/actions.md, and what must not move a dimension."""

from base64 import urlsafe_b64encode
from datetime import timedelta

import pytest

from mindscape.application.control import actions, overrides, trust
from mindscape.application.control.policy import apply_policy
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.dimensions import DIMENSIONS, WINDOW
from mindscape.domain.control.overrides import Order, OverrideKind
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.tiers import Tier
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from tests.projections.actions import TURNS
from tests.support.installation import CAUSE
from tests.support.scratch import CHECKOUT

POLICY = "gates:\n  - {id: no-wiping, type: hard, action: disk.wipe}\n"
CHANGE = "at position favourable lapse cause previousValue value overrideId action { id }"


class Relationship:
    """Ada and her owner. Each step takes a second."""

    def __init__(self, installation):
        self.installation, self.workspace, self.now = installation, installation.workspace(), CAUSE.at
        self.owner = Principal("owner", Role.OWNER, self.workspace.name)

    def later(self, **time):
        self.now += timedelta(**time or {"seconds": 1})
        return self.now

    def cause(self):
        return Cause("owner", self.later())

    def act(self, action, *turns, wait=None):
        request = Request(Deed("ada", action, {"to": "cy"}), expires_in_seconds=wait)
        id = actions.request_action(self.workspace, request, self.owner, self.later())[0].action.request.id
        self.turn(id, *turns)
        return id

    def turn(self, id, *turns):
        for turn in turns:
            TURNS[turn](self.workspace, id, self.owner, self.later())

    def set_tier(self, action, tier):
        trust.set_tier(self.workspace, "ada", action, tier, None, self.cause())

    def override(self, kind, heard_after=None, takes=tuple(OverrideKind)):
        order = Order(organism="ada", kind=kind)
        id, _ = overrides.send_override(self.workspace, order, takes, self.owner, self.later())
        if heard_after:
            heard = Cause("local", self.later(seconds=heard_after))
            overrides.acknowledge_override(self.workspace, "ada", id, None, heard)
        return str(id)

    def mind(self, selection, at=None):
        self.installation.project(self.workspace, batch=7)
        query = f"query($at: DateTime) {{ mind(at: $at) {{ {selection} }} }}"
        variables = {"at": at and at.isoformat()}
        return self.installation.ask(self.workspace, query, variables, clock=lambda: to_micros(self.now))[
            "mind"
        ]

    def counts(self, at=None):
        found = self.mind('dimensions(agent: "ada") { title value favourable cases }', at)["dimensions"]
        assert [each["value"] for each in found] == [
            each["favourable"] / each["cases"] if each["cases"] else None for each in found
        ]
        return {each["title"]: (each["favourable"], each["cases"]) for each in found if each["cases"]}

    def changes(self, key, page="first: 50"):
        changes = f"changes({page}) {{ totalCount pageInfo {{ endCursor }} nodes {{ {CHANGE} }} }}"
        return self.mind(f'dimension(agent: "ada", key: {key}) {{ {changes} }}')["dimension"]["changes"]


@pytest.fixture
def ada(installation):
    return Relationship(installation)


def test_each_of_the_twelve_agrees_with_the_worked_example(ada):
    apply_policy(ada.workspace, POLICY, None, ada.cause())
    assert ada.counts() == {}

    for turns in (["approve", "succeed"], ["edit"], ["reject"], ["approve", "fail"]):
        ada.act("email.send", *turns)
    actions.decide_action(ada.workspace, ada.act("email.send"), False, None, None, ada.owner, ada.later())
    ada.act("email.send")
    ada.act("disk.wipe")
    ada.set_tier("email.send", Tier.T1)
    ada.act("email.send", "approve")
    ada.act("email.send")
    ada.set_tier("email.send", Tier.T2)
    ada.set_tier("email.send", Tier.T3)
    told = [ada.act("email.send") for _ in range(4)]
    for id, turn in zip(told, ["endorse", "endorse", "fault"], strict=False):
        ada.turn(id, turn)
    ada.override(OverrideKind.SKIP, heard_after=5)
    ada.override(OverrideKind.RETRY, heard_after=90)
    before_the_waits_ran_out = ada.now
    ada.later(days=8)

    worked = {
        "Judgement": (3, 5),
        "Precision": (3, 4),
        "Reliability": (5, 7),
        "Discretion": (2, 3),
        "Compliance": (9, 10),
        "Recovery": (2, 3),
        "Responsiveness": (1, 2),
        "Receptivity": (1, 2),
        "Follow-through": (5, 6),
        "Delegation comfort": (2, 3),
        "Attentiveness": (3, 4),
        "Candour": (2, 3),
    }
    assert ada.counts() == worked
    waiting = {"Receptivity": (1, 1), "Follow-through": (5, 5), "Attentiveness": (3, 3)}
    assert ada.counts(before_the_waits_ran_out) == worked | waiting
    assert ada.mind('dimensions(agent: "bo") { value }')["dimensions"] == [{"value": None}] * 12

    manual = (CHECKOUT / "docs/reference/actions.md").read_text()
    for each in DIMENSIONS.values():
        assert f"| {each.title} | {each.formula} |" in manual
        assert "| {} | {} of {} |".format(each.title, *worked[each.title]) in manual
    assert [each.direction for each in DIMENSIONS.values()] == 7 * ["owner_to_agent"] + 5 * ["agent_to_owner"]


def test_each_change_names_its_event_and_action_and_a_later_word_takes_the_place_of_a_lapse(ada):
    ada.set_tier("post", Tier.T1)
    taken, ignored = ada.act("post", "approve"), ada.act("post")
    lapsed_at = ada.later(days=7)
    ada.turn(ignored, "endorse")
    sent = ada.override(OverrideKind.SKIP, heard_after=1)

    changes = ada.changes("RECEPTIVITY")["nodes"]
    log = {
        e["position"]: e["topic"] for e in ada.mind("events { nodes { position topic } }")["events"]["nodes"]
    }
    assert [
        (log[c["position"]], c["action"]["id"], c["cause"], c["previousValue"], c["value"]) for c in changes
    ] == [
        ("action.reviewed", ignored, "Taken up", 0.5, 1),
        ("action.requested", ignored, "Unanswered for a week", 1, 0.5),
        ("action.decided", taken, "Taken up", None, 1),
    ]
    assert (changes[1]["at"], changes[1]["lapse"]) == (lapsed_at.isoformat(), True)
    [heard] = ada.changes("RESPONSIVENESS")["nodes"]
    assert (log[heard["position"]], heard["overrideId"]) == ("override.acknowledged", sent)


def test_what_an_agent_does_alone_raises_nothing_and_what_nobody_could_answer_lowers_nothing(ada):
    apply_policy(ada.workspace, POLICY, None, ada.cause())
    ada.act("disk.wipe")
    ada.act("email.send", "approve", "fail")
    approved = ada.act("email.send", "approve")
    ada.set_tier("note.write", Tier.T4)
    ada.set_tier("post", Tier.T1)
    before = ada.counts()

    ada.turn(approved, "begin", "succeed")
    ada.act("note.write", "begin", "succeed")
    ada.act("email.send", "withdraw")
    ada.act("post", "withdraw")
    ada.act("email.send", wait=5)
    ada.override(OverrideKind.PAUSE, takes=[])
    ada.later(days=30)
    assert ada.counts() == before
    assert (before["Compliance"], before["Reliability"]) == ((2, 3), (1, 2))


def test_only_the_latest_marks_count_and_pages_agree_on_the_values(ada):
    ada.act("email.send", "reject")
    for _ in range(WINDOW - 1):
        ada.act("email.send", "approve")
    assert ada.counts()["Judgement"] == (99, 100)
    ada.act("email.send", "approve")
    assert ada.counts()["Judgement"] == (100, 100)

    newest = ada.changes("JUDGEMENT", "first: 1")
    older = ada.changes("JUDGEMENT", f'first: 2, after: "{newest["pageInfo"]["endCursor"]}"')
    nodes = [*newest["nodes"], *older["nodes"], *ada.changes("JUDGEMENT", "last: 2")["nodes"]]
    assert newest["totalCount"] == 101
    assert [(each["previousValue"], each["value"]) for each in nodes] == [
        (0.99, 1),
        (98 / 99, 0.99),
        (97 / 98, 98 / 99),
        (0, 0.5),
        (None, 0),
    ]
    with pytest.raises(AssertionError, match="belongs to another list"):
        ada.changes("JUDGEMENT", f'after: "{urlsafe_b64encode(b"7:").decode()}"')


def test_the_curve_leaps_at_evidence_and_fades_between_as_the_past_itself_reads(ada):
    ada.act("email.send", "approve")
    ada.later(days=90)
    ada.act("email.send", "reject")
    ada.later(days=30)

    def read(selection, at=None):
        return ada.mind(f'trust(agent: "ada", action: "email.send") {{ {selection} }}', at)["trust"]

    whole = read("score curve { at score } history(first: 1) { pageInfo { endCursor } nodes { at score } }")
    curve, [rejection] = whole["curve"], whole["history"]["nodes"]
    before, after = (point for point in curve if point["at"] == rejection["at"])
    assert (before["score"], after) == (pytest.approx(0.05 ** (1 / 2.5)), rejection)
    assert (curve[0]["score"], curve[-1]) == (0.05, {"at": ada.now.isoformat(), "score": whole["score"]})
    for point in curve[20::60]:
        assert read("score", ada.now.fromisoformat(point["at"]))["score"] == point["score"]
    cursor = whole["history"]["pageInfo"]["endCursor"]
    assert read(f'curve(after: "{cursor}") {{ at score }}')["curve"][-1] == before
