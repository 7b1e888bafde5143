"""When a night is due, and how far it has come."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import StrEnum
from typing import Any, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

from mindscape.domain.events import SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.night.schedule import NIGHT, checked_time_zone, instant_of, latest_day

GARDEN_ID = stream_id("garden", "")

MOST_ATTEMPTS = 3
"""A step that takes the worker down with it must not do so for ever."""

P = TypeVar("P", bound=Payload)


class Ending(StrEnum):
    DONE = "done"
    FAILED = "failed"
    PAUSED = "paused"


class TimeZoneSet(Payload, frozen=True):
    topic = "time_zone.set"

    zone: str | None = None
    """None is the machine's."""


class NightRequested(Payload, frozen=True):
    topic = "night.requested"

    as_of_us: int | None = None
    """For the sample and for simulations: the night takes place then, and sees nothing later."""


class NightBegun(Payload, frozen=True):
    topic = "night.begun"

    day: date
    zone: str
    trace_id: str
    due: date | None = None
    """The day whose three o'clock it answers. None if it was only asked for."""
    simulated: bool = False


class NightStepBegun(Payload, frozen=True):
    topic = "night.step_begun"

    organism: str


class NightStepEnded(Payload, frozen=True):
    topic = "night.step_ended"

    organism: str
    ending: Ending


class NightEnded(Payload, frozen=True):
    topic = "night.ended"

    day: date
    trace_id: str


@dataclass(frozen=True)
class Round:
    """One pass over all steps. A day has several if more are asked for."""

    begun: NightBegun
    at: datetime
    attempts: Mapping[str, int] = field(default_factory=dict)
    endings: Mapping[str, Ending] = field(default_factory=dict)

    @property
    def step(self) -> str | None:
        return next((organism for organism in self.attempts if organism not in self.endings), None)


@dataclass(frozen=True)
class Garden:
    id: UUID = GARDEN_ID
    version: int = 0
    time_zone: str | None = None
    answered: date = date.min
    """The last day whose three o'clock has had its night."""
    requested: bool = False
    simulations: tuple[int, ...] = ()
    running: Round | None = None
    last: Round | None = None

    def due(self, now: datetime, zone: ZoneInfo, since: datetime) -> date | None:
        """However many nights were slept through, one is due. `since` is when the workspace was made."""
        day = latest_day(now, NIGHT, zone)
        return day if day > self.answered and instant_of(day, NIGHT, zone) > since else None

    def set_time_zone(self, name: str | None, cause: Cause) -> Event[TimeZoneSet] | None:
        zone = None if name is None else checked_time_zone(name)
        return None if zone == self.time_zone else self._next(TimeZoneSet(zone), cause)

    def request(self, cause: Cause, as_of: datetime | None = None) -> Event[NightRequested] | None:
        if as_of is None and self.requested:
            return None
        return self._next(NightRequested(None if as_of is None else to_micros(as_of)), cause)

    def begin(
        self, now: datetime, zone: ZoneInfo, due: date | None, trace_id: str
    ) -> Event[NightBegun] | None:
        """It belongs to the local day on which it takes place."""
        if self.running or not (self.simulations or self.requested or (due and due > self.answered)):
            return None
        if self.simulations:
            now, due = from_micros(self.simulations[0]), None
        local = now.astimezone(zone)
        begun = NightBegun(local.date(), zone.key, trace_id, due, bool(self.simulations))
        return self._next(begun, Cause(SYSTEM, local))

    def begin_step(self, organism: str, now: datetime) -> Event[NightStepBegun] | None:
        if self.running is None or organism in self.running.endings:
            return None
        return self._next(NightStepBegun(organism), Cause(SYSTEM, now))

    def end_step(self, organism: str, ending: Ending, now: datetime) -> Event[NightStepEnded] | None:
        if self.running is None or organism in self.running.endings:
            return None
        return self._next(NightStepEnded(organism, ending), Cause(SYSTEM, now))

    def end(self, now: datetime) -> Event[NightEnded] | None:
        if self.running is None:
            return None
        return self._next(NightEnded(self.running.begun.day, self.running.begun.trace_id), Cause(SYSTEM, now))

    def _next(self, payload: P, cause: Cause) -> Event[P]:
        return Event(self.id, self.version + 1, payload, cause.at, cause.actor)


def evolve_garden(garden: Garden | None, events: Iterable[Event[Any]]) -> Garden:
    garden = garden or Garden()
    for event in events:
        garden = replace(garden, version=event.originator_version, **_changes(garden, event))
    return garden


def _changes(garden: Garden, event: Event[Any]) -> dict[str, Any]:
    running = garden.running
    match event.payload:
        case TimeZoneSet(zone):
            return {"time_zone": zone}
        case NightRequested(None):
            return {"requested": True}
        case NightRequested(as_of):
            return {"simulations": (*garden.simulations, as_of)}
        case NightBegun(simulated=True) as begun:
            return {"running": Round(begun, event.occurred_at), "simulations": garden.simulations[1:]}
        case NightBegun(due=due) as begun:
            answered = max(due or date.min, garden.answered)
            return {"running": Round(begun, event.occurred_at), "requested": False, "answered": answered}
        case NightStepBegun(organism) if running:
            attempts = {**running.attempts, organism: running.attempts.get(organism, 0) + 1}
            return {"running": replace(running, attempts=attempts)}
        case NightStepEnded(organism, ending) if running:
            return {"running": replace(running, endings={**running.endings, organism: ending})}
        case NightEnded():
            return {"running": None, "last": running}
    return {}
