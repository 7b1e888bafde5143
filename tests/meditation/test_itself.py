"""Changes to Mindscape's own organisms, and to trust."""

import json
from types import SimpleNamespace
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest

from mindscape.application.control import actions
from mindscape.application.meditation import deciding
from mindscape.application.night.decay import TemporalDecay
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.errors import Refused
from mindscape.domain.meditation.history import Extracted, Fault, History, Spoken
from mindscape.domain.meditation.judgement import Citation, Judgement, Remark, borne_out
from mindscape.domain.meditation.layers import knowledge
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.night import cast
from mindscape.domain.night.salience import renewals
from tests.support.chat import says
from tests.support.language import reply
from tests.support.meditation import Days, by_topic
from tests.support.memory import said
from tests.support.nights import run_night
from tests.support.talk import say

ASSISTANT = "mindscape.assistant"


def entities(days):
    return {
        it["name"]: it
        for it in days.memory.mind("entities(first: 100) { nodes { id name kind } }")["entities"]["nodes"]
    }


def tell(days, *texts, **options):
    days.memory.remember(*(said(text, text, "Ana", at=days.now(), **options) for text in texts))
    days.memory.work()


def hide(days, wanted):
    for it in filter(wanted, entities(days).values()):
        assert days.memory.command("correctEntity", id=it["id"], wrong=True)["errors"] == []


def test_a_kind_that_the_owner_keeps_hiding_is_dropped_with_consent_until_that_is_reverted(installation):
    days = Days(installation)
    tell(days, *(f"I feel {feeling}." for feeling in ("happy", "sad", "anxious", "angry", "lonely")))
    hide(days, lambda it: it["kind"] == "EMOTION")
    [proposal] = days.meditate(1)["proposed"]
    assert (proposal["kind"], proposal["status"]) == ("ENTITY_SCHEMA", "OPEN")
    days.approve(proposal["id"])
    tell(days, "I feel proud.")
    assert "pride" not in entities(days)
    days.revert(proposal["id"])
    tell(days, "I feel excited.")
    assert "excitement" in entities(days)


def test_the_bar_for_findings_rises_by_itself_and_the_lane_goes_by_it(installation):
    days = Days(installation)
    tell(days, *(f"Was it in {name}?" for name in ("Lisbon", "Madrid", "Paris", "Berlin", "Vienna")))
    tell(days, "I live in Porto.")
    hide(days, lambda it: it["name"] not in ("Porto", "Ana"))
    [proposal] = days.meditate(1)["proposed"]
    assert (proposal["name"], proposal["status"]) == ("confidence.keep", "APPLIED")
    tell(days, "Was it in Dublin?", "I moved to Ghent.")
    assert ("Dublin" in entities(days), "Ghent" in entities(days)) == (False, True)


def test_no_bar_is_proposed_that_would_lose_more_right_entities_than_wrong():
    every = [
        Extracted(1, 0, EntityKind.TOPIC, 62, Fault.WRONG if number < 5 else None) for number in range(20)
    ]
    [found] = knowledge.wrong_entities(History(now=0, after=0, keyed=str, extracted=every))
    assert (found.title, found.suggestion) == ("You hid 5 of 20 new entities as wrong", None)


def test_memories_that_come_back_from_the_archive_lengthen_the_half_life(installation):
    days = Days(installation)
    tell(days, *(f"Note number {number}." for number in range(10)))
    days.day = 100
    run_night(installation, days.workspace, TemporalDecay(), at=days.now())
    old = [days.memory.position(f"Note number {number}.") for number in range(10)]
    scope = installation.sql("SELECT scope FROM mindscape.levels WHERE workspace = %s", days.workspace.name)[
        0
    ][0]
    days.day = 101
    days.workspace.observe(renewals(scope, old, days.cause, uuid4()))
    [proposal] = days.meditate(102)["proposed"]
    days.approve(proposal["id"])
    days.day = 146
    assert days.mind("episodes(first: 1) { nodes { salience } }")["episodes"]["nodes"] == [{"salience": 0.5}]
    days.day = 200
    run_night(installation, days.workspace, TemporalDecay(), at=days.now())
    assert days.mind("archive { messages }")["archive"]["messages"] == 0


def test_a_backup_that_waits_long_comes_first_from_then_on(installation):
    days, order = Days(installation), []
    garden = days.workspace.garden
    for day in range(3):
        for minutes, decide in (
            (0, lambda at: garden().request(days.cause)),
            (0, lambda at, day=day: garden().begin(at, ZoneInfo("UTC"), None, f"{day}" * 32)),
            (30, lambda at: garden().begin_step(cast.BACKUP.name, at)),
            (31, lambda at: garden().end(at)),
        ):
            days.day = day + minutes / 1440
            days.workspace.decide(lambda decide=decide: decide(days.now()))
    assert [it["kind"] for it in days.meditate(3)["proposed"]] == ["STAGE_ORDER"]
    steps = [
        SimpleNamespace(organism=it, title=it.label, run=lambda *_, it=it: order.append(it))
        for it in (cast.DECAY, cast.BACKUP)
    ]
    run_night(installation, days.workspace, *steps)
    assert order == [cast.BACKUP, cast.DECAY]


def test_trust_goes_through_promotion_and_expired_and_rejected_requests_are_found(installation):
    days = Days(installation)

    def ask(action, approve=None, reason=None):
        owner, request = days.memory.owner, Request(Deed("ada", action, {}), expires_in_seconds=60)
        id = actions.request_action(days.workspace, request, owner, days.now())[0].action.request.id
        if approve is not None:
            actions.decide_action(days.workspace, id, approve, None, reason, owner, days.now())

    for number in range(11):
        ask("email.send", True)
        if number < 7:
            ask("disk.wipe")
    for reason in ("Never post at night", "Not at night, I said", None):
        ask("blog.post", False, reason)
    report = days.meditate(1)
    assert set(by_topic(report)) == {"promotion", "unanswered", "overruled", "lesson"}
    promotion = next(it for it in report["proposed"] if it["kind"] == "TRUST")
    tier = 'trust(agent: "ada", action: "email.send") { tier shift }'
    assert (promotion["gate"], days.mind(tier)["trust"]["tier"]) == ("PROMOTION", "T2")
    days.approve(promotion["id"])
    assert days.mind(tier)["trust"] == {"tier": "T3", "shift": "PROMOTED"}
    days.revert(promotion["id"])
    assert days.mind(tier)["trust"]["tier"] == "T2"


def test_soul_md_changes_only_with_consent_to_the_very_diff(installation):
    days = Days(installation)
    for words in ("Too short.", "I want more detail", "That was too terse"):
        deciding.record_feedback(days.workspace, ASSISTANT, False, words, None, days.cause)
    proposal = next(it for it in days.meditate(1)["proposed"] if it["kind"] == "SOUL")
    first = days.mind("persona { soul }")["persona"]["soul"]
    assert "\n-- I am brief and warm. I give the answer first" in proposal["diff"]
    for consent in (None, "0" * 16):
        with pytest.raises(Refused, match="consent to its diff"):
            days.approve(proposal["id"], consent=consent)
    days.approve(proposal["id"], consent=proposal["digest"])
    assert days.mind("persona { soul }")["persona"]["soul"] == proposal["value"] != first
    days.revert(proposal["id"])
    assert days.mind("persona { soul }")["persona"]["soul"] == first


def test_a_model_s_remark_stands_only_if_each_citation_holds():
    shown = [Spoken(7, 0, "Well, obviously you\nshould know that.", False)]
    citations = (
        [Citation(7, "obviously you should")],
        [Citation(7, "obviously you should"), Citation(8, "obviously you should")],
        [Citation(7, "you are a fool")],
        [Citation(7, "o")],
        [],
    )
    kept = [len([*borne_out(Judgement([Remark("tone", "Curt.", it)]), shown)]) for it in citations]
    assert kept == [1, 0, 0, 0, 0]


def test_drift_is_found_a_model_s_judgement_is_checked_and_a_style_reaches_the_next_reply(tenant, chat):
    for _ in range(3):
        chat.plays(says("Great question! It is five."))
        say(tenant, "What is two and three?")
    event = tenant.mind('events(topics: ["talk.answered"]) { nodes { position } }')["events"]["nodes"][0][
        "position"
    ]
    remarks = [
        {
            "about": "tone",
            "remark": f"It gushes {cited}.",
            "citations": [{"event": cited, "quote": "Great question!"}],
        }
        for cited in (event, 1)
    ]
    chat.judgement = reply({"remarks": remarks})[1]
    report = tenant.cli("meditate").stdout
    assert "### Uncomfortable: 3 of 3 replies flattered you" in report
    assert (f"It gushes {event}." in report, "It gushes 1." in report, "1 more" in report) == (
        True,
        False,
        True,
    )
    assert tenant.command("decideProposal", id="1", approve=True)["errors"] == []
    chat.plays(says("Five."))
    say(tenant, "And again?")
    assert any("Never praise a question" in json.dumps(it["system"]) for it in chat.requests)
