"""The owner's choices of what a workspace keeps: whose conversations, and spans' bodies for how long."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.errors import Refused
from mindscape.domain.events import OBSERVED, SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration
from mindscape.domain.text import checked_name

KEEPING_ID = stream_id("keeping", "")

_MOST_DAYS = 36_500

LISTENER = Registration(
    name="mindscape.listener",
    label="Conversation Listener",
    description="Remembers what is said in coding agents' runs, and in the services that are switched on.",
    zone=Zone.LISTENING,
    creature="jellyfish",
    connections=["mindscape.queue"],
    overrides=OWN_OVERRIDES["mindscape.listener"],
    key="1",
)
RETENTION = Registration(
    name="mindscape.retention",
    label="Retention",
    description="Drops the bodies of spans that have outlived the retention period.",
    zone=Zone.ACTING,
    creature="luna-moth",
    overrides=OWN_OVERRIDES["mindscape.retention"],
    key="1",
)


class ServiceSwitched(Payload, frozen=True):
    topic = "service.switched"

    service: str
    after: int | None = None
    """Its conversations are remembered from the spans after this position. None switches that off."""


class RetentionSet(Payload, frozen=True):
    topic = "retention.set"

    days: int | None = None


class BodiesDropped(Payload, frozen=True):
    """These spans and notes have outlived the retention period, and keep only their labels."""

    topic = "content.expired"

    positions: tuple[int, ...]


@dataclass(frozen=True)
class Listening:
    after: int
    version: int
    """Of the decision, which tells one spell of listening from the next."""
    since: datetime


@dataclass(frozen=True)
class Keeping:
    id: UUID = KEEPING_ID
    version: int = 0
    services: Mapping[str, Listening] = field(default_factory=dict)
    retention_days: int | None = None

    def switch(
        self, service: str, on: bool, past: bool, head: int, cause: Cause
    ) -> Event[ServiceSwitched] | None:
        """None if that holds already."""
        service = checked_name(service, "service")
        if service == SYSTEM:
            raise Refused("Mindscape does not remember its own work.", field="service")
        if past and not on:
            raise Refused("Switching off forgets nothing. Erase what should go.", field="past")
        known = self.services.get(service)
        if on == (known is not None) and not (known and past and known.after):
            return None
        switched = ServiceSwitched(service, (0 if past else head) if on else None)
        return Event(self.id, self.version + 1, switched, cause.at, cause.actor)

    def retain(self, days: int | None, cause: Cause) -> Event[RetentionSet] | None:
        if days is not None and not 1 <= days <= _MOST_DAYS:
            raise Refused(f"Give 1 to {_MOST_DAYS:,} days, or none to keep everything.", field="days")
        if days == self.retention_days:
            return None
        return Event(self.id, self.version + 1, RetentionSet(days), cause.at, cause.actor)


def evolve_keeping(keeping: Keeping | None, events: Iterable[Event[Any]]) -> Keeping:
    keeping = keeping or Keeping()
    version, services, days = keeping.version, dict(keeping.services), keeping.retention_days
    for event in events:
        version = event.originator_version
        match event.payload:
            case ServiceSwitched(service, None):
                del services[service]
            case ServiceSwitched(service, int(after)):
                services[service] = Listening(after, version, event.occurred_at)
            case RetentionSet(chosen):
                days = chosen
    return Keeping(version=version, services=services, retention_days=days)


def drop_bodies(positions: Sequence[int], cause: Cause) -> Event[BodiesDropped]:
    dropped = BodiesDropped(tuple(positions))
    return Event(stream_id(dropped.topic, str(dropped.positions)), OBSERVED, dropped, cause.at, cause.actor)
