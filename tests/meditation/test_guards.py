from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.instants import MINUTE
from mindscape.domain.meditation.changes import Changes, Deciding, Enacted, ProposalMade
from mindscape.domain.meditation.findings import MOST_FINDINGS, Evidence, Finding, proof_of, reported, stake
from mindscape.domain.meditation.gauges import Gauge, Measure, Reading
from mindscape.domain.meditation.history import History, Spoken
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.layers import identity
from mindscape.domain.meditation.practice import Ending, MeditationEnded, Occasion, Practice, evolve_practice
from mindscape.domain.talk.persona import USUAL_SOUL
from tests.support.otlp import NOON

ZONE = ZoneInfo("UTC")


def on(day, actor="owner"):
    return Cause(actor, NOON + timedelta(days=day))


class Ledger(Deciding):
    def __init__(self):
        super().__init__(Changes())

    def propose(self, matter, kind=ChangeKind.PARAMETER, **more):
        gauge, fields = (
            Gauge(Measure.COST),
            {"number": 0, "meditation": "m", "finding": 7, "agent": "ada"} | more,
        )
        made = ProposalMade(
            kind=kind, matter=matter, gauge=gauge, baseline=Reading(), harm=Reading(), **fields
        )
        self.take(self.changes.propose(made, on(0)))
        return len(self.changes.proposals)

    def change(self, day, matter, kind=ChangeKind.PARAMETER, actor="owner"):
        number = self.propose(matter, kind)
        self.take(self.changes.apply(number, Enacted(), on(day, actor)))


def sat(practice, day, minutes, occasion=Occasion.ASKED, ending=Ending.WHOLE):
    """None if it may not begin."""
    if (begun := practice.begin("m", occasion, on(day).at, ZONE, 100 + day)) is None:
        return None
    practice = evolve_practice(practice, [begun])
    ended = MeditationEnded(begun.payload, ending, minutes * MINUTE)
    return evolve_practice(practice, [practice.end(ended, {}, on(day).at)])


def test_a_day_has_ninety_minutes():
    practice = sat(sat(Practice(), 0, 60), 0, 29)
    assert practice.time_left(NOON.date()) == MINUTE
    practice = sat(practice, 0, 1)
    assert sat(practice, 0, 1) is None
    with pytest.raises(LimitExceeded, match="90 minutes"):
        practice.request(on(0), ZONE)
    assert sat(practice, 1, 1)


def test_a_week_has_three_changes_and_reverting_one_makes_no_room():
    ledger = Ledger()
    for day, kind in enumerate((ChangeKind.MODEL, ChangeKind.STYLE, ChangeKind.SKILL)):
        ledger.change(day, f"matter {day}", kind)
    ledger.take(ledger.changes.revert(1, on(3)))
    with pytest.raises(Refused, match="3 changes have been made within a week"):
        ledger.change(6.9, "another")
    ledger.change(7, "another")


def test_lessons_neither_count_against_the_cap_nor_meet_it():
    ledger = Ledger()
    for number, kind in enumerate([ChangeKind.LESSON] * 4 + [ChangeKind.MODEL] * 3 + [ChangeKind.LESSON]):
        ledger.change(0, f"matter {number}", kind)
    assert len(ledger.changes.standing) == 8


def test_related_changes_lie_seven_days_apart():
    ledger = Ledger()
    ledger.change(0, "timeout")
    ledger.change(1, "model")
    with pytest.raises(Refused, match="still under observation"):
        ledger.change(6.9, "timeout")
    ledger.change(7, "timeout")


@pytest.mark.parametrize("kind", ChangeKind)
def test_only_settings_change_without_the_owner(kind):
    ledger = Ledger()
    if kind in ("parameter", "stage_order", "model", "tool_routing"):
        ledger.change(0, "matter", kind, SYSTEM)
        assert ledger.changes.standing
    else:
        with pytest.raises(Refused, match="needs the owner"):
            ledger.change(0, "matter", kind, SYSTEM)


@pytest.mark.parametrize("lacking", [{"meditation": ""}, {"finding": 0}])
def test_no_change_is_proposed_without_its_report(lacking):
    with pytest.raises(Refused, match="needs the report"):
        Ledger().propose("matter", **lacking)


def test_a_full_report_still_has_an_uncomfortable_finding_and_none_is_made_up():
    proof = proof_of([Evidence((5,), 0, "")])
    one = Finding(layer=Layer.TRUST, topic="t", agent="a", title="", detail="", proof=proof, stake=9)
    pleasant, hard = (
        [replace(one) for _ in range(MOST_FINDINGS + 1)],
        replace(one, stake=0, uncomfortable=True),
    )
    kept = [it for it in reported([hard, *pleasant], 0) if not it.deferred]
    assert (len(kept), kept[-1]) == (MOST_FINDINGS, hard)
    assert not any(it.uncomfortable for it in reported(pleasant, 0))


def test_identity_is_audited_each_thirty_days_against_the_first_soul():
    def audits(practice, day):
        return practice.begin("m", Occasion.NIGHTLY, on(day).at, ZONE, 1).payload.audits

    assert audits(sat(Practice(), 0, 1, ending=Ending.FAILED), 1)
    assert [audits(sat(Practice(), 0, 1), day) for day in (29, 30)] == [False, True]
    spoken = [Spoken(position, 0, "Great question! It is five.", False) for position in (1, 2, 3)]
    usual, audit = (
        History(now=0, after=0, keyed=str, spoken=spoken, soul="I am brief.", first_soul=first)
        for first in (None, USUAL_SOUL)
    )
    assert ([*identity.drift(usual)], [it.topic for it in identity.drift(audit)]) == ([], ["audit"])
    assert "It no longer promises no flattery" in identity.remarks(audit)[-1]


def test_the_owner_s_word_weighs_three_times():
    assert stake(complaints=2) == stake(cases=6)


def test_it_is_due_at_three_hours_and_the_night_s_makes_up_for_a_sleep_and_covers_the_whole_day():
    def due(practice, day):
        return practice.due(on(day).at.astimezone(UTC), ZONE, NOON)

    practice = Practice()
    assert [due(practice, day) for day in (0.01, 0.03, 5)] == [None, Occasion.MIDDAY, Occasion.NIGHTLY]
    practice = sat(practice, 0.65, 1, Occasion.NIGHTLY)
    assert [due(practice, day) for day in (0.7, 0.75)] == [None, Occasion.MORNING]
    practice = sat(practice, 1, 1, Occasion.MORNING)
    afters = [
        practice.begin("m", it, on(2).at, ZONE, 999).payload.after
        for it in (Occasion.MIDDAY, Occasion.NIGHTLY)
    ]
    assert afters == [101, 100.65]
