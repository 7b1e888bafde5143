from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mindscape.domain.instants import MINUTE, to_micros
from mindscape.domain.prices import SLOT
from mindscape.domain.spans import Tokens
from mindscape.domain.timeline import TimelineLevel, periods_of, read_bucket_id
from tests.support.glimpses import glimpse
from tests.support.otlp import SONNET, instant, span


@pytest.mark.parametrize(
    ("zone", "day", "minutes", "hours"),
    [
        ("Europe/Lisbon", "2026-03-29", 23 * 60, 23),
        ("Europe/Lisbon", "2026-10-25", 25 * 60, 25),
        ("America/Santiago", "2026-09-06", 23 * 60, 23),
        ("Australia/Lord_Howe", "2026-04-05", 24 * 60 + 30, 25),
        ("Asia/Kathmandu", "2026-12-31", 24 * 60, 24),
    ],
)
def test_hours_fill_a_day_however_its_clocks_change(zone, day, minutes, hours):
    zone = ZoneInfo(zone)
    whole = read_bucket_id(day, zone)
    found = periods_of(TimelineLevel.HOUR, range(whole.start, whole.end, SLOT), zone)
    assert (whole.id, whole.end - whole.start, len(found)) == (day, minutes * MINUTE, hours)
    assert [whole.start, *(hour.end for hour in found)] == [*(hour.start for hour in found), whole.end]
    assert [read_bucket_id(hour.id, zone) for hour in found] == found
    assert len({hour.label for hour in found}) == hours
    assert read_bucket_id(day[:7], zone).start == to_micros(datetime(2026, int(day[5:7]), 1, tzinfo=zone))


def test_the_timeline_drills_from_years_to_micro_steps(tenant):
    tenant.testify(
        glimpse(1, "prompt", end=2000, input="Mend the cart"),
        glimpse(2, "llm", parent=1, start=1, end=2, model=SONNET, tokens=Tokens(100_000)),
        glimpse(3, "milestone", parent=1, start=1900, end=1990, name="Tests pass", agent="scout"),
        glimpse(4, "tool", parent=3, start=1901, end=1902, tool="Bash", outcome="error", agent="scout"),
        glimpse(5, "tool", parent=99, start=1995, end=1996, tool="Read"),
    )
    tenant.send(span(2, parent=1, trace=2, start=-90 * 86_400, name="rootless"))

    def buckets(arguments="", fields="id", **when):
        selection = f'timeline({arguments} timeZone: "Asia/Kolkata") {{ totalCount nodes {{ {fields} }} }}'
        found = tenant.mind(selection, **when)["timeline"]
        assert found["totalCount"] == len(found["nodes"])
        return [tuple(node.values()) for node in found["nodes"]]

    assert buckets() == [("2025",), ("2026",)]
    assert buckets('within: "2026"', "id label summary") == [
        ("2026-03", "March 2026", "coder, scout: 1 prompt, 1 model call, 2 tool calls, 1 error, $0.30")
    ]
    assert buckets('within: "2026-03-02"', "id endsAt usage { spans }") == [
        ("2026-03-02T17:00+0530", "2026-03-02T18:00:00+05:30", {"spans": 2}),
        ("2026-03-02T18:00+0530", "2026-03-02T19:00:00+05:30", {"spans": 3}),
    ]
    turn, inner = buckets('within: "2026-03-02T18:00+0530"', "id label usage { spans }")
    assert (turn[1:], inner[1:]) == (("Mend the cart", {"spans": 5}), ("Tests pass", {"spans": 2}))
    assert buckets(f'within: "{turn[0]}"', "label") == [
        (f"Call to {SONNET}",),
        ("Tests pass",),
        ("Bash",),
        ("Read",),
    ]
    assert buckets('within: "2025" level: MILESTONE', "label") == [("rootless",)]
    assert buckets('within: "2026" level: MILESTONE', "endsAt summary", at=instant(5)) == [
        (None, "coder: 1 prompt, 1 model call, $0.30")
    ]
    assert buckets('within: "0001-06"') == buckets('within: "9998"') == []
    for wrong in ('within: "March"', 'within: "9999"', "level: MICRO_STEP", 'within: "2026-03" level: YEAR'):
        error = tenant.error(f"{{ mind {{ timeline({wrong}) {{ totalCount }} }} }}")
        assert error["extensions"]["code"] == "BAD_INPUT"


def test_the_spans_on_either_side_of_an_instant_are_found_across_any_gap(tenant):
    tenant.send(
        span(1, start=0, end=10, name="plan"),
        span(2, parent=1, start=2, end=3, name="search"),
        span(1, trace=2, start=40 * 86_400, end=40 * 86_400 + 1, name="review"),
    )

    def around(seconds, only="", **when):
        moment = tenant.mind("at", at=instant(seconds))["at"]
        before, after = f'lastSpan(until: "{moment}" {only})', f'firstSpan(since: "{moment}" {only})'
        found = tenant.mind(f"{before} {{ name }} {after} {{ name }}", **when)
        return [each and each["name"] for each in found.values()]

    assert around(0) == [None, "plan"]
    assert around(2) == ["plan", "search"]
    assert around(86_400) == ["search", "review"]
    assert around(41 * 86_400) == ["review", None]
    assert around(1, "milestone: true") == around(86_400, "milestone: true") == ["plan", "review"]
    assert around(86_400, at=instant(1)) == ["plan", None]
