"""How often a habit is meant to be done, and the streaks that its days make."""

import calendar
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, time, timedelta
from enum import StrEnum

from mindscape.domain.memory.dates import WEEKDAYS

_DAY = timedelta(days=1)
_EVERY_DAY = frozenset(range(7))
_TIMES = {"once": 1, "twice": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_SO_OFTEN = re.compile(r"\b(\w+)(?: times)? (?:a|per) (week|month)\b")
_DAILY = re.compile(
    r"\b(?:daily|nightly|(?:a|per) day|(?:every|each) (?:single )?(?:day|morning|evening|night))\b"
)
_HOURS = {"morning": time(9), "evening": time(20), "night": time(20)}


class Unit(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


@dataclass(frozen=True)
class Rhythm:
    unit: Unit = Unit.DAY
    times: int = 1
    """On how many days of a week or a month."""
    weekdays: frozenset[int] = _EVERY_DAY
    hour: time = time(17)
    """From when it is worth a nudge."""

    def period(self, day: date) -> tuple[date, date]:
        """The first and last day of the latest that has begun by that day."""
        if self.unit is Unit.MONTH:
            return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
        if self.unit is Unit.WEEK:
            monday = day - day.weekday() * _DAY
            return monday, monday + 6 * _DAY
        while day.weekday() not in self.weekdays:
            day -= _DAY
        return day, day

    def before(self, first: date) -> date:
        return self.period(first - _DAY)[0]

    def kept(self, days: Collection[date]) -> set[date]:
        """The first days of the periods in which it was done often enough."""
        periods = ((self.period(day), day) for day in days)
        counts = Counter(first for (first, last), day in periods if day <= last)
        return {first for first, count in counts.items() if count >= self.times}

    def streak(self, days: Collection[date], today: date) -> int:
        """A period that is still under way breaks nothing."""
        kept, (first, last) = self.kept(days), self.period(today)
        first, length = first if first in kept or last < today else self.before(first), 0
        while first in kept:
            first, length = self.before(first), length + 1
        return length

    def best(self, days: Collection[date]) -> int:
        lengths: dict[date, int] = {}
        for first in sorted(self.kept(days)):
            lengths[first] = lengths.get(self.before(first), 0) + 1
        return max(lengths.values(), default=0)

    def is_due(self, days: Collection[date], today: date) -> bool:
        """Whether to leave it today would make the period fall short, or leave just a day to spare."""
        first, last = self.period(today)
        missing = self.times - sum(first <= day <= last for day in days)
        return today not in days and today <= last and 0 < missing >= (last - today).days


def rhythm_of(name: str) -> Rhythm | None:
    """None for a habit that names none, such as "usually cook pasta"."""
    said = name.casefold()
    hour = next((hour for part, hour in _HOURS.items() if part in said), Rhythm.hour)
    if "every other" in said:
        return Rhythm(Unit.WEEK, 3, hour=hour) if re.search("other (?:day|mor|eve|nig)", said) else None
    if found := _SO_OFTEN.search(said):
        times = int(found[1]) if found[1].isdecimal() else _TIMES.get(found[1], 1)
        return Rhythm(Unit(found[2]), max(1, min(times, 7 if found[2] == Unit.WEEK else 28)), hour=hour)
    named = {number for number, day in enumerate(WEEKDAYS) if day in said}
    if weekdays := frozenset(range(5) if "weekday" in said else named):
        return Rhythm(weekdays=weekdays, hour=hour)
    if _DAILY.search(said):
        return Rhythm(hour=hour)
    found = re.search(r"\b(week|month)(?:ly|ends?)?\b", said)
    return Rhythm(Unit(found[1]), hour=hour) if found else None
