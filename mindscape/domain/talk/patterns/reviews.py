"""The owner's verdicts on uses, and what the uses of a pattern add up to."""

import re
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from mindscape.domain.errors import NotFound
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.instants import DAY

HALF_LIFE = 7 * DAY


class UseReviewed(Payload, frozen=True):
    """It does not say which pattern: only the track's result does, which ceilings and erasure reach."""

    topic = "pattern.reviewed"

    result: int
    rank: int
    confirmed: bool


@dataclass(frozen=True)
class UseId:
    result: int
    """The position of the track's result."""
    rank: int
    """Of the match within it, from 1."""

    def __str__(self) -> str:
        return f"{self.result}-{self.rank}"

    @property
    def stream(self) -> UUID:
        return stream_id(UseReviewed.topic, str(self))


def no_such_use() -> NotFound:
    return NotFound("No use has that id, or it is erased. `mindscape patterns uses` shows them.", "id")


def use_named(id: str) -> UseId:
    if not (parts := re.fullmatch("([0-9]{1,18})-([1-9])", id)):
        raise no_such_use()
    return UseId(int(parts[1]), int(parts[2]))


def review(use: UseId, last: Event[Any] | None, confirmed: bool, cause: Cause) -> Event[UseReviewed] | None:
    """A later verdict takes the place of an earlier one."""
    if last and last.payload.confirmed == confirmed:
        return None
    version = 1 + (last.originator_version if last else 0)
    return Event(use.stream, version, UseReviewed(use.result, use.rank, confirmed), cause.at, cause.actor)


@dataclass(frozen=True)
class Tally:
    uses: int = 0
    confirmed: int = 0
    rejected: int = 0
    awaiting: int = 0
    heat: float = 0
    """Each use that is not rejected adds 1, which halves with every `HALF_LIFE`."""

    @property
    def reliability(self) -> float:
        """As if it had begun with four confirmations and one rejection."""
        return round((4 + self.confirmed) / (5 + self.confirmed + self.rejected), 3)

    @property
    def consistency(self) -> float:
        """Of one person's uses. It is a half for a stranger."""
        return round((2 + self.uses - self.rejected) / (4 + self.uses + self.rejected), 3)

    @property
    def temperature(self) -> float:
        return round(self.heat / (self.heat + 2), 2)
