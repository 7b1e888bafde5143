"""When a meditation is due, and how long it may take. All are in one stream, so that one runs at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from enum import StrEnum
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import msgspec

from mindscape.domain.errors import LimitExceeded
from mindscape.domain.events import SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.instants import DAY, MINUTE, to_micros
from mindscape.domain.meditation.guards import DAILY_TIME, is_audit_due, time_left
from mindscape.domain.meditation.kinds import Layer
from mindscape.domain.night.schedule import NIGHT, instant_of, latest_day, next_instant

PRACTICE_ID = stream_id("meditations", "")

LOST = DAILY_TIME // 3
"""What one costs during which the worker ended, so that a fault is met three times a day at most."""


class Occasion(StrEnum):
    NIGHTLY = "nightly"
    MORNING = "morning"
    MIDDAY = "midday"
    FAILURE = "failure"
    FEEDBACK = "feedback"
    ASKED = "asked"

    @property
    def is_deep(self) -> bool:
        return self in (Occasion.NIGHTLY, Occasion.FEEDBACK, Occasion.ASKED)

    @property
    def looks_back(self) -> int:
        """What is new is read against so much of the past."""
        return (30 if self.is_deep else 7) * DAY


HOURS = {Occasion.NIGHTLY: NIGHT, Occasion.MORNING: time(5, 30), Occasion.MIDDAY: time(12, 30)}


class Ending(StrEnum):
    WHOLE = "whole"
    QUIET = "quiet"
    CUT = "cut"
    FAILED = "failed"


class MeditationRequested(Payload, frozen=True):
    topic = "meditation.requested"


class MeditationBegun(Payload, frozen=True):
    topic = "meditation.begun"

    id: str
    """Also that of its trace."""
    occasion: Occasion
    day: date
    after: int
    upto: int
    """It covers the events between these positions."""
    audits: bool = False


class MeditationEnded(Payload, frozen=True):
    """Its body is the remarks, by layer."""

    topic = "meditation.ended"

    begun: MeditationBegun
    ending: Ending
    micros: int
    findings: tuple[int, ...] = ()
    """Their positions, the weightiest first."""
    since_us: int | None = None
    until_us: int | None = None
    """The time of what it read."""


Remarks = dict[Layer, list[str]]


@dataclass(frozen=True)
class Practice:
    id: UUID = PRACTICE_ID
    version: int = 0
    requested: bool = False
    running: MeditationBegun | None = None
    began_us: int = 0
    """Of the latest."""
    seen: int = 0
    """The position up to which any has begun to read."""
    covered: int = 0
    covered_deeply: int = 0
    """A night's covers all since the last night's, whatever lighter ones lay between."""
    nightly_us: int = 0
    audited_us: int | None = None
    day: date = date.min
    spent: int = 0
    """On that day."""

    def time_left(self, day: date) -> int:
        return time_left(self.spent if day == self.day else 0)

    def due(self, now: datetime, zone: ZoneInfo, since: datetime) -> Occasion | None:
        """After a sleep, the night's makes up for all that were missed."""
        for occasion, hour in HOURS.items():
            due = to_micros(instant_of(latest_day(now, hour, zone), hour, zone))
            if due > max(
                to_micros(since), self.nightly_us if occasion is Occasion.NIGHTLY else self.began_us
            ):
                return occasion
        return None

    def request(self, cause: Cause, zone: ZoneInfo) -> Event[MeditationRequested] | None:
        if not self.time_left(cause.at.astimezone(zone).date()):
            raise LimitExceeded(
                f"It has meditated for {DAILY_TIME // MINUTE} minutes today. Ask again tomorrow."
            )
        return None if self.requested else self._next(MeditationRequested(), cause)

    def begin(
        self, id: str, occasion: Occasion, now: datetime, zone: ZoneInfo, upto: int
    ) -> Event[Any] | None:
        day = now.astimezone(zone).date()
        if self.running or not self.time_left(day):
            return None
        after = self.covered_deeply if occasion is Occasion.NIGHTLY else self.covered
        audits = occasion.is_deep and is_audit_due(self.audited_us, to_micros(now))
        return self._next(MeditationBegun(id, occasion, day, after, upto, audits), Cause(SYSTEM, now))

    def end(self, ended: MeditationEnded, remarks: Remarks, now: datetime) -> Event[MeditationEnded]:
        body = msgspec.json.encode(remarks).decode() if remarks else None
        return replace(self._next(ended, Cause(SYSTEM, now)), body=body)

    def _next(self, payload: Any, cause: Cause) -> Event[Any]:
        return Event(self.id, self.version + 1, payload, cause.at, cause.actor)


def next_hour(now: datetime, zone: ZoneInfo) -> datetime:
    return min(next_instant(now, hour, zone) for hour in HOURS.values())


def evolve_practice(practice: Practice | None, events: Iterable[Event[Any]]) -> Practice:
    practice = practice or Practice()
    for event in events:
        practice = replace(practice, version=event.originator_version, **_changes(practice, event))
    return practice


def _changes(practice: Practice, event: Event[Any]) -> dict[str, Any]:
    at, it = to_micros(event.occurred_at), event.payload
    if isinstance(it, MeditationBegun):
        nightly = at if it.occasion is Occasion.NIGHTLY else practice.nightly_us
        asked = practice.requested and it.occasion is not Occasion.ASKED
        return {"running": it, "began_us": at, "seen": it.upto, "nightly_us": nightly, "requested": asked}
    if not isinstance(it, MeditationEnded):
        return {"requested": True}
    begun = it.begun
    spent = it.micros + (practice.spent if begun.day == practice.day else 0)
    changes: dict[str, Any] = {"running": None, "day": begun.day, "spent": spent}
    if it.ending in (Ending.WHOLE, Ending.QUIET):
        changes["covered"] = begun.upto
        if begun.occasion.is_deep and begun.after <= practice.covered_deeply:
            changes["covered_deeply"] = begun.upto
        if begun.audits:
            changes["audited_us"] = at
    return changes
