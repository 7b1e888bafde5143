"""The owner's decisions to let a projection pass over an event that it cannot fold."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id

SKIPS_ID = stream_id("skips", "")


class EventSkipped(Payload, frozen=True):
    topic = "projection.event_skipped"

    projection: str
    position: int


@dataclass(frozen=True)
class Skips:
    id: UUID = SKIPS_ID
    version: int = 0
    skipped: frozenset[tuple[str, int]] = frozenset()

    def skip(self, projection: str, halted_at: int | None, cause: Cause) -> Event[EventSkipped]:
        # An event that was folded cannot be skipped: a rebuild would then differ from the live tables.
        if halted_at is None or (projection, halted_at) in self.skipped:
            raise Refused(f"The {projection} projection is not halted.", field="projection")
        skipped = EventSkipped(projection, halted_at)
        return Event(self.id, self.version + 1, skipped, cause.at, cause.actor, sources=(halted_at,))


def evolve_skips(skips: Skips | None, events: Iterable[Event[Any]]) -> Skips:
    skips = skips or Skips()
    for event in events:
        entry = (event.payload.projection, event.payload.position)
        skips = Skips(version=event.originator_version, skipped=skips.skipped | {entry})
    return skips
