from datetime import timedelta
from itertools import count
from zoneinfo import ZoneInfo

import pytest

from mindscape.application.meditation import deciding
from mindscape.domain.meditation.layers import table
from mindscape.domain.meditation.practice import Occasion
from tests.support.meditation import Days, stage, tool

_UTC = ZoneInfo("UTC")


@pytest.fixture
def days(installation):
    """The workspace was made at midnight. Its first meditations are behind it, and it is early afternoon."""
    days = Days(installation)
    days.memory.command("setTimeZone", timeZone="UTC")
    days.workspace.decide(
        lambda: days.workspace.garden().begin(days.now(), _UTC, days.now().date(), "a" * 32)
    )
    days.workspace.decide(lambda: days.workspace.garden().end(days.now()))
    days.day = 0.05
    days.visit(by_the_clock=True)
    return days


def held(days, day):
    days.day, before = day, days.latest("id")
    days.visit(by_the_clock=True)
    latest = days.latest("id occasion")
    return latest["occasion"] if latest["id"] != before["id"] else None


def test_feedback_and_serious_failures_bring_a_meditation_after_a_rest_and_one_failure_does_not(days):
    assert days.latest()["occasion"] == "NIGHTLY"
    deciding.record_feedback(days.workspace, "shop", False, "Too slow.", None, days.cause)
    assert [held(days, day) for day in (0.0505, 0.052, 0.06)] == [None, "FEEDBACK", None]
    assert days.latest()["findings"][0]["title"] == "You found `shop` unhelpful once"
    days.turn(0.1, stage("Pay", 1), failed=True)
    assert held(days, 0.11) is None
    for _ in range(2):
        days.turn(0.11, stage("Pay", 1), failed=True)
    assert [held(days, day) for day in (0.12, 0.14)] == ["FAILURE", None]


def test_the_night_s_meditation_waits_for_the_night(days):
    assert held(days, 0.7) is None
    day = days.now().date()
    days.workspace.decide(lambda: days.workspace.garden().begin(days.now(), _UTC, day, "b" * 32))
    assert held(days, 0.7) is None
    days.workspace.decide(lambda: days.workspace.garden().end(days.now()))
    assert [held(days, day) for day in (0.7, 0.75, 1.03)] == ["NIGHTLY", "MORNING", "MIDDAY"]


def broken(days):
    for number in range(10):
        days.turn(number / 100, tool("fax", error="The line is dead"))
    deciding.request_meditation(days.workspace, days.cause)


def test_one_that_outlasts_the_day_s_time_is_cut_and_the_next_covers_the_same_ground(installation):
    days, ticks = Days(installation), count()
    broken(days)
    days.visit(now=lambda: days.now() + timedelta(minutes=10 * next(ticks)))
    assert (days.latest()["ending"], days.latest()["findings"]) == ("CUT", [])
    assert days.meditate(1)["findings"]


def test_one_that_fails_or_is_lost_in_a_crash_is_ended_and_loses_nothing(installation, monkeypatch, caplog):
    days = Days(installation)
    broken(days)
    with monkeypatch.context() as patched:
        patched.setitem(table.REVIEWS, "trust", None)
        days.visit()
    assert (days.latest()["ending"], "A meditation failed" in caplog.text) == ("FAILED", True)
    days.workspace.decide(
        lambda: days.workspace.practice().begin("c" * 32, Occasion.ASKED, days.now(), _UTC, 1)
    )
    assert days.latest()["markdown"].endswith("It is under way.\n")
    days.visit()
    assert days.workspace.practice().time_left(days.now().date()) == 60 * 60 * 10**6
    assert days.meditate(0.1)["findings"]
