"""The calendar of one time zone, cut into years, months, days and hours. Instants are microseconds."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from mindscape.domain.errors import Refused
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.prices import SLOT
from mindscape.domain.usage import Usage
from mindscape.domain.waterfall import Linked, Row
from mindscape.domain.wording import counted, dollars

S = TypeVar("S", bound=Linked)


class TimelineLevel(StrEnum):
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    HOUR = "hour"
    MILESTONE = "milestone"
    MICRO_STEP = "micro_step"

    @property
    def depth(self) -> int:
        return list(TimelineLevel).index(self)


_ID_FORMS = {
    TimelineLevel.YEAR: "%Y",
    TimelineLevel.MONTH: "%Y-%m",
    TimelineLevel.DAY: "%Y-%m-%d",
    TimelineLevel.HOUR: "%Y-%m-%dT%H:%M%z",
}
_SPAN_ID = re.compile(r"([0-9a-f]{32})/([0-9a-f]{16})")


class Period(NamedTuple):
    level: TimelineLevel
    start: int
    end: int
    zone: ZoneInfo

    @property
    def id(self) -> str:
        return from_micros(self.start).astimezone(self.zone).strftime(_ID_FORMS[self.level])

    @property
    def label(self) -> str:
        local = from_micros(self.start).astimezone(self.zone)
        if self.level is TimelineLevel.HOUR:
            comes_twice = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
            return f"{local:%H:%M %Z}" if comes_twice else f"{local:%H:%M}"
        if self.level is TimelineLevel.DAY:
            return f"{local:%a} {local.day} {local:%b}"
        return f"{local:%B %Y}" if self.level is TimelineLevel.MONTH else f"{local:%Y}"


def period_of(level: TimelineLevel, instant: int, zone: ZoneInfo) -> Period:
    if level is TimelineLevel.HOUR:
        return _hour_of(instant, zone)
    first = from_micros(instant).astimezone(zone).date()
    if level is TimelineLevel.DAY:
        following = first + timedelta(days=1)
    elif level is TimelineLevel.MONTH:
        first = first.replace(day=1)
        following = (first + timedelta(days=31)).replace(day=1)
    else:
        first, following = date(first.year, 1, 1), date(first.year + 1, 1, 1)
    start, end = (to_micros(datetime.combine(day, time(), zone)) for day in (first, following))
    return Period(level, start, end, zone)


def _hour_of(instant: int, zone: ZoneInfo) -> Period:
    """By quarter-hours: an hour may begin at half past in UTC, come twice, or be cut short."""

    def hour(slot: int) -> tuple[int, timedelta | None]:
        local = from_micros(slot).astimezone(zone)
        return local.hour, local.utcoffset()

    start = end = instant - instant % SLOT
    own = hour(start)
    while hour(start - SLOT) == own:
        start -= SLOT
    while hour(end) == own:
        end += SLOT
    return Period(TimelineLevel.HOUR, start, end, zone)


def periods_of(level: TimelineLevel, slots: Iterable[int], zone: ZoneInfo) -> list[Period]:
    """Those that hold any of these quarter-hours, in order."""
    found: list[Period] = []
    for slot in sorted(slots):
        if not found or slot >= found[-1].end:
            found.append(period_of(level, slot, zone))
    return found


def read_bucket_id(id: str, zone: ZoneInfo) -> Period | tuple[str, str]:
    """A period, or a milestone's trace id and span id."""
    if span := _SPAN_ID.fullmatch(id.lower()):
        return span[1], span[2]
    for level, form in _ID_FORMS.items():
        try:
            read = datetime.strptime(id, form)  # noqa: DTZ007
            return period_of(level, to_micros(read.replace(tzinfo=read.tzinfo or zone)), zone)
        except (ValueError, OverflowError):
            continue
    raise Refused(
        f"{id[:80]!r} names no bucket. Pass one's `id`, such as 2026, 2026-03, 2026-03-01, "
        "2026-03-01T14:00+0100, or TRACE/SPAN.",
        field="within",
    )


def steps_below(rows: Sequence[Row[S]], span_id: str) -> list[Row[S]]:
    """Of a waterfall. Spans whose parent is missing go with the trace's lead, so that all can be reached."""
    place = next((index for index, row in enumerate(rows) if row.span.span_id == span_id), None)
    if place is None:
        return []
    later = (index for index in range(place + 1, len(rows)) if rows[index].depth <= rows[place].depth)
    below = list(rows[place + 1 : next(later, len(rows))])
    if place == next((index for index, row in enumerate(rows) if row.span.parent_id is None), 0):
        adrift = False
        for index, row in enumerate(rows):
            adrift = (row.detached and index != place) if row.depth == 0 else adrift
            if adrift:
                below.append(row)
    return below


def summary_of(usage: Usage, organisms: Sequence[str]) -> str:
    """`organisms` are the busiest first."""
    counts = ((usage.prompts, "prompt"), (usage.llm_calls, "model call"), (usage.tool_calls, "tool call"))
    said = [counted(*count) for count in counts if count[0]] or [counted(usage.spans, "step")]
    said += [counted(usage.errors, "error")] if usage.errors else []
    said += [dollars(usage.priced)] if usage.priced else []
    who = ", ".join(organisms[:2]) + (f" and {len(organisms) - 2} more" if organisms[2:] else "")
    return f"{who}: {', '.join(said)}" if who else ", ".join(said)
