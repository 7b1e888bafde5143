"""The owner's word on a promise or a habit."""

from datetime import date
from enum import StrEnum
from typing import Any
from uuid import UUID

from mindscape.domain.events import Cause, Event, Payload, stream_id


class Settlement(StrEnum):
    OPEN = "open"
    DONE = "done"
    DROPPED = "dropped"


class PromiseMarked(Payload, frozen=True):
    """It holds until the promise is made again."""

    topic = "promise.marked"

    entity: str
    message: int
    """The latest that made it."""
    settlement: Settlement

    @property
    def stream(self) -> UUID:
        return stream_id(self.topic, self.entity)


class HabitMarked(Payload, frozen=True):
    """It outranks what messages say of that day."""

    topic = "habit.marked"

    entity: str
    day: date
    done: bool

    @property
    def stream(self) -> UUID:
        return stream_id(self.topic, self.entity, self.day.isoformat())


Mark = PromiseMarked | HabitMarked


def marking(mark: Mark, last: Event[Any] | None, cause: Cause) -> list[Event[Any]]:
    """`last` is the latest event of the mark's stream."""
    if last and last.payload == mark:
        return []
    return [Event(mark.stream, last.originator_version + 1 if last else 1, mark, cause.at, cause.actor)]
