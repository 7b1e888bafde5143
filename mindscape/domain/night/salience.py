"""How a memory fades, and the events that archive and renew it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.instants import DAY, MINUTE, to_micros
from mindscape.domain.night.deeds import Count, Deed, Item

HALF_LIFE_DAYS = 30
HALVINGS = 3
"""A memory has faded once it is down to an eighth."""

GRAIN = 60 * MINUTE
"""Salience loses less than a thousandth in this time, so a use within it is not worth an event."""

_BATCH = 1000

T = TypeVar("T")


@dataclass(frozen=True)
class Vitality:
    """How a message or an entity stands."""

    used_us: int
    unused_since_us: int | None = None
    """The night that last archived it had seen no use after this."""
    evergreen: bool = False

    def salience(self, now: int, half_life_days: int = HALF_LIFE_DAYS) -> float:
        days = 0 if self.evergreen else max(0, now - self.used_us) / DAY
        return float(0.5 ** (days / half_life_days))

    @property
    def archived(self) -> bool:
        """Any later use undoes it, even one that the night knew nothing of."""
        return self.unused_since_us is not None and self.has_faded(self.unused_since_us)

    def has_faded(self, unused_since_us: int) -> bool:
        return not self.evergreen and self.used_us <= unused_since_us

    def is_stale(self, now: int) -> bool:
        return now - self.used_us >= GRAIN


def fading_line(day: date, zone: ZoneInfo, half_life_days: int = HALF_LIFE_DAYS) -> int:
    """What was last used by this instant has faded. It is the same all day, however many nights are run."""
    return to_micros(datetime.combine(day, time(), zone)) - HALVINGS * half_life_days * DAY


class MessagesArchived(Deed, frozen=True):
    topic = "messages.archived"

    scope: str
    unused_since_us: int
    messages: tuple[int, ...]

    def items(self) -> Iterable[Item]:
        return (Item(Count.MESSAGES_ARCHIVED, self.scope, message=each) for each in self.messages)


class EntitiesArchived(Deed, frozen=True):
    topic = "entities.archived"

    scope: str
    unused_since_us: int
    entities: tuple[str, ...]

    def items(self) -> Iterable[Item]:
        return (Item(Count.ENTITIES_ARCHIVED, self.scope, entity=each) for each in self.entities)


class MessagesRenewed(Payload, frozen=True):
    """They were used. It has no sources, so that erasing one of them leaves the others their use."""

    topic = "messages.renewed"

    scope: str
    messages: tuple[int, ...]


def renewals(scope: str, messages: Iterable[int], cause: Cause, id: UUID) -> list[Event[MessagesRenewed]]:
    """None for no messages."""
    renewed = MessagesRenewed(scope, tuple(sorted(set(messages))))
    return [Event(id, OBSERVED, renewed, cause.at, cause.actor)] if renewed.messages else []


@dataclass(frozen=True)
class Archiving:
    """One night's, in one scope."""

    day: date
    scope: str
    line: int
    cause: Cause

    def messages(self, positions: Sequence[int]) -> Iterator[Event[Deed]]:
        for some in _batches(positions):
            yield self._event(MessagesArchived(self.day, self.scope, self.line, some), some)

    def entities(self, ids: Sequence[str]) -> Iterator[Event[Deed]]:
        for some in _batches(ids):
            yield self._event(EntitiesArchived(self.day, self.scope, self.line, some), some)

    def _event(self, deed: Deed, named: Sequence[int | str]) -> Event[Deed]:
        id = stream_id(deed.topic, f"{self.scope} {self.line}", " ".join(map(str, named)))
        return Event(id, OBSERVED, deed, self.cause.at, self.cause.actor)


def _batches(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    return (tuple(items[start : start + _BATCH]) for start in range(0, len(items), _BATCH))
