"""When a briefing is due."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from mindscape.domain.errors import Refused
from mindscape.domain.events import SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.night.schedule import NIGHT, instant_of

MORNINGS_ID = stream_id("mornings", "")

USUAL_HOUR = time(7)


class BriefingHourSet(Payload, frozen=True):
    topic = "briefing.hour_set"

    hour: time


class BriefingAssembled(Payload, frozen=True):
    topic = "briefing.assembled"

    day: date
    trace_id: str
    lines: dict[str, int]
    """How many each section found, by its name."""
    due: bool = True
    """False if it was only asked for, which leaves the day's own still to come."""


def checked_hour(text: str) -> time:
    if not (found := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])", text.strip())):
        raise Refused(f"{text[:80]!r} is not a time of day such as 07:30.", field="hour")
    if (hour := time(int(found[1]), int(found[2]))) < NIGHT:
        raise Refused(f"The briefing follows the night, so choose {NIGHT:%H:%M} or later.", field="hour")
    return hour


@dataclass(frozen=True)
class Mornings:
    id: UUID = MORNINGS_ID
    version: int = 0
    hour: time = USUAL_HOUR
    answered: date = date.min

    def due(self, now: datetime, zone: ZoneInfo, since: datetime) -> date | None:
        """Only today's: one that was slept through is stale. `since` is when the workspace was made."""
        day = now.astimezone(zone).date()
        return day if day > self.answered and since < instant_of(day, self.hour, zone) <= now else None

    def set_hour(self, text: str, cause: Cause) -> Event[BriefingHourSet] | None:
        if (hour := checked_hour(text)) == self.hour:
            return None
        return Event(self.id, self.version + 1, BriefingHourSet(hour), cause.at, cause.actor)

    def assemble(
        self, day: date, trace_id: str, lines: Mapping[str, int], due: bool, now: datetime
    ) -> Event[BriefingAssembled] | None:
        if due and day <= self.answered:
            return None
        return Event(
            self.id, self.version + 1, BriefingAssembled(day, trace_id, dict(lines), due), now, SYSTEM
        )


def evolve_mornings(mornings: Mornings | None, events: Iterable[Event[Any]]) -> Mornings:
    mornings = mornings or Mornings()
    for event in events:
        mornings = replace(mornings, version=event.originator_version)
        match event.payload:
            case BriefingHourSet(hour):
                mornings = replace(mornings, hour=hour)
            case BriefingAssembled(day=day, due=True):
                mornings = replace(mornings, answered=day)
    return mornings
