"""Unfolds an iCalendar text: `python -m` this, with the day and the time zone, and the text as input.

It is a process of its own, since a rule that never matches keeps the library busy for minutes, and only a
signal can stop that. The library also keeps each calendar's time zones for all that it reads later.
"""

import codecs
import re
import signal
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import msgspec
import recurring_ical_events

from mindscape.domain.errors import Refused
from mindscape.domain.senses.calendar import NEAR, REACH, Agenda, Occurrence, stamp
from mindscape.domain.text import storable

_SECONDS_EACH = 2
_MOST_EACH = 60
_LONGEST_DETAILS = 1000
_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
_YEARS = range(1000, 9000)


def agenda_of(data: bytes, today: date, zone: ZoneInfo) -> Agenda:
    agenda, number, midnight = Agenda(), 0, datetime.combine(today, time(), zone)
    for calendar in _calendars(data):
        series: defaultdict[str, list[tuple[int, Any]]] = defaultdict(list)
        for event in calendar.walk("VEVENT"):
            number += 1
            series[_text(event, "UID") or f"{_text(event, 'SUMMARY')} {_text(event, 'DTSTART')}"].append(
                (number, event)
            )
        for uid, numbered in series.items():
            events = [event for _, event in numbered]
            recurs = any(name in it for it in events for name in ("RRULE", "RDATE", "RECURRENCE-ID"))
            try:
                with _bounded():
                    found = _unfolded(calendar, events, recurs, midnight)
                    agenda.occurrences += [_occurrence(uid, it, zone) for it in found]
                agenda.singles += [] if recurs else [uid]
            except Exception as error:  # The libraries raise all kinds, and quote the event in them.
                why = error if isinstance(error, Refused) else "has times or a rule that cannot be read"
                agenda.unread[uid] = f"Event {numbered[0][0]:,} of the file {why}."
    return agenda


def _calendars(data: bytes) -> list[Any]:
    if not data.strip():
        raise Refused("The calendar is empty.")
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data = data.decode("utf-16").encode()
        # Unfolded first, since a fold may part the bytes of one character.
        text = re.sub(rb"\n[ \t]", b"", re.sub(rb"\r+\n?", b"\n", data)).decode("utf-8-sig").strip()
    except UnicodeError:
        raise Refused("The calendar is not text in UTF-8. Export it again, or save it as that.") from None
    text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
    if not text.upper().startswith("BEGIN:VCALENDAR"):
        raise Refused(
            "That is no iCalendar: it does not begin with BEGIN:VCALENDAR. "
            "Give an .ics file, or the calendar's address in iCal format, not its web page."
        )
    if not text.upper().endswith("END:VCALENDAR"):
        raise Refused("The calendar is cut off: it does not end with END:VCALENDAR.")
    if (lines := re.findall(r"(?im)^(BEGIN|END):", text.upper())).count("BEGIN") != lines.count("END"):
        raise Refused("The calendar is damaged: its BEGIN and END lines do not pair up.")
    try:
        return list(icalendar.Calendar.from_ical(text.encode(), multiple=True))
    except Exception:
        raise Refused("The calendar is damaged outside its events. Export it again.") from None


@contextmanager
def _bounded() -> Iterator[None]:
    """By processor time, so that a busy machine loses no event."""

    def give_up(*_: object) -> None:
        raise Refused("has a rule that takes too long to work out")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_EACH, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _unfolded(calendar: Any, events: list[Any], recurs: bool, midnight: datetime) -> list[Any]:
    whole = [it for it in events if "RECURRENCE-ID" not in it]
    latest = max(whole, key=lambda it: int(it.get("SEQUENCE", 0)), default=None)
    if _text(calendar, "METHOD").upper() == "CANCEL" or (latest is not None and _is_cancelled(latest)):
        return []
    alone = icalendar.Calendar({name: calendar[name] for name in ("X-WR-TIMEZONE",) if name in calendar})
    for event in events:
        _check(event)
        alone.add_component(event)
    query = recurring_ical_events.of(alone)

    def between(start: datetime, end: datetime) -> list[Any]:
        found = (it for it in query.between(start, end) if not _is_cancelled(it))
        return sorted(found, key=lambda it: stamp(_placed(it.start, midnight.tzinfo)))

    if not recurs:
        return between(midnight - REACH, midnight + REACH)
    return between(midnight, midnight + NEAR)[:_MOST_EACH] or between(midnight, midnight + REACH)[:1]


def _check(event: Any) -> None:
    if broken := next((name for name, _ in event.errors if name in _TIMES), None):
        raise Refused(f"has a {broken} that cannot be read")
    if "DTSTART" not in event:
        raise Refused("has no DTSTART")
    for it in (event[name] for name in ("DTSTART", "DTEND") if name in event):
        if "TZID" in it.params and isinstance(it.dt, datetime) and it.dt.tzinfo is None:
            raise Refused("names a time zone that is neither known nor defined")
    if any({"SECONDLY", "MINUTELY"} & set(rule.get("FREQ", ())) for rule in event.rrules):
        raise Refused("recurs by the second or the minute")


def _occurrence(uid: str, event: Any, zone: ZoneInfo) -> Occurrence:
    start, end = _placed(event.start, zone), _placed(event.end, zone)
    if start.year not in _YEARS or end.year not in _YEARS:
        raise Refused("lasts for thousands of years")
    if not isinstance(start, datetime):
        end = max(end, start + timedelta(days=1))
    words = _text(event, "SUMMARY"), _text(event, "LOCATION"), _text(event, "DESCRIPTION")[:_LONGEST_DETAILS]
    return Occurrence(uid, stamp(start), stamp(end), *words)


def _placed(when: date, zone: Any) -> date:
    return when.replace(tzinfo=zone) if isinstance(when, datetime) and when.tzinfo is None else when


def _is_cancelled(event: Any) -> bool:
    return _text(event, "STATUS").upper() == "CANCELLED"


def _text(component: Any, name: str) -> str:
    value = component.get(name, "")
    return storable(str(value[0] if isinstance(value, list) else value)).strip()


if __name__ == "__main__":
    try:
        read = agenda_of(sys.stdin.buffer.read(), date.fromisoformat(sys.argv[1]), ZoneInfo(sys.argv[2]))
    except Refused as refusal:
        read = Agenda(problem=str(refusal))
    sys.stdout.buffer.write(msgspec.json.encode(read))
