"""An occurrence of a calendar's event, and the message that stands for it.

Its key holds its times, so the briefing needs no table of its own, and an erasure takes those too.
"""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from msgspec import Struct

from mindscape.domain.morning.briefing import spoken_day
from mindscape.domain.text import preview

REACH = timedelta(days=366)
"""Back and ahead, for events that happen once."""
NEAR = timedelta(days=14)
"""Ahead, for those that recur."""

_PLACE = "Place: "
_INSTANT = "%Y%m%dT%H%M%SZ"


class Occurrence(Struct, frozen=True):
    series: str
    start: str
    """As `stamp` writes it."""
    end: str
    title: str
    place: str
    details: str


class Agenda(Struct):
    """What a calendar holds within reach."""

    occurrences: list[Occurrence] = []
    singles: list[str] = []
    """The series that happen once, within reach or not."""
    unread: dict[str, str] = {}
    """Where each of these series is, and why it was left out."""
    problem: str | None = None
    """Why none could be read."""


class Slot(NamedTuple):
    start: str
    end: str
    series: str
    """A keyed id."""

    def key(self, version: int) -> str:
        return f"event {self.start} {self.end} {self.series} {version}"

    def span(self, zone: tzinfo) -> tuple[datetime, datetime]:
        return _instant(self.start, zone), _instant(self.end, zone)

    @property
    def is_all_day(self) -> bool:
        return "T" not in self.start


def slot_in(key: str) -> tuple[Slot, int]:
    _, start, end, series, version = key.split()
    return Slot(start, end, series), int(version)


def stamp(when: date) -> str:
    """A day is the same in every zone, so it stays a day. Stamps sort by their days."""
    return when.astimezone(UTC).strftime(_INSTANT) if isinstance(when, datetime) else f"{when:%Y%m%d}"


def _instant(stamped: str, zone: tzinfo) -> datetime:
    if "T" in stamped:
        return datetime.fromisoformat(stamped).astimezone(zone)
    return datetime.combine(date.fromisoformat(stamped), time(), zone)


def worded(it: Occurrence, zone: tzinfo) -> str:
    slot = Slot(it.start, it.end, it.series)
    start, end = slot.span(zone)
    if slot.is_all_day:
        last = end - timedelta(days=1)
        when = f"{_day(start)} to {_day(last)}" if last > start else f"{_day(start)}, all day"
    else:
        until = f"{end:%H:%M}" if end.date() == start.date() else f"{_day(end)}, {end:%H:%M}"
        when = f"{_day(start)}, {start:%H:%M}" + f" to {until}" * (it.end != it.start)
    lines = [preview(it.title, 200) or "(no title)", when]
    if place := preview(it.place.strip(), 200):
        lines.append(_PLACE + place)
    return "\n".join([*lines, "", it.details]).strip()


def _day(at: datetime) -> str:
    return f"{at:%A} {spoken_day(at.date())}"


def told_on(day: date, slot: Slot, text: str, zone: tzinfo) -> tuple[str, str] | None:
    """Its title and its hours as a briefing has them. None if it is not on that day."""
    (start, end), midnight = slot.span(zone), datetime.combine(day, time(), zone)
    tomorrow = midnight + timedelta(days=1)
    if start >= tomorrow or (start < midnight and end <= midnight):
        return None
    if start <= midnight and end >= tomorrow:
        hours = "All day"
    elif start < midnight:
        hours = f"Until {end:%H:%M}"
    elif end > tomorrow:
        hours = f"From {start:%H:%M}"
    else:
        hours = f"{start:%H:%M}" + f" to {end:%H:%M}" * (slot.end != slot.start)
    title, *rest = text.split("\n")
    places = [line.removeprefix(_PLACE) for line in rest[1:2] if line.startswith(_PLACE)]
    return title, ", ".join([hours, *places])
