"""How many of a feed's items came how far, and which have been judged."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any
from uuid import UUID

from mindscape.domain.events import Event, Payload, stream_id

_MOST_SEEN = 20_000
MOST_LOOKS = 20


class Drop(StrEnum):
    EMPTY = "empty"
    OFF_TOPIC = "off_topic"
    KNOWN = "known"
    COPY = "copy"


REASONS = {
    Drop.EMPTY: "It has no text.",
    Drop.OFF_TOPIC: "It is near no topic, and near nothing that memory is about.",
    Drop.KNOWN: "Memory has much the same already.",
    Drop.COPY: "Much the same was kept from a feed.",
}


class FeedSifted(Payload, frozen=True):
    """A look that found unseen items."""

    topic = "feed.sifted"

    key: str
    fetched: int
    seen: tuple[str, ...]
    """Keyed digests of the items that were judged."""
    dropped: dict[Drop, int]
    kept: int
    trace_id: str
    by_meaning: bool = True


@dataclass(frozen=True)
class Funnel:
    fetched: int = 0
    unseen: int = 0
    kept: int = 0
    dropped: Counter[Drop] = field(default_factory=Counter)

    @property
    def relevant(self) -> int:
        return self.unseen - self.dropped[Drop.EMPTY] - self.dropped[Drop.OFF_TOPIC]

    @property
    def new(self) -> int:
        return self.relevant - self.dropped[Drop.KNOWN] - self.dropped[Drop.COPY]

    def plus(self, it: FeedSifted) -> "Funnel":
        dropped = self.dropped + Counter(it.dropped)
        return Funnel(self.fetched + it.fetched, self.unseen + len(it.seen), self.kept + it.kept, dropped)

    def __str__(self) -> str:
        stages = ("fetched", "unseen", "relevant", "new", "kept")
        return " → ".join(f"{getattr(self, stage):,} {stage}" for stage in stages)


@dataclass(frozen=True)
class Siftings:
    id: UUID
    version: int = 0
    total: Funnel = field(default_factory=Funnel)
    latest: tuple[Event[FeedSifted], ...] = ()
    seen: Mapping[str, None] = field(default_factory=dict)
    """In the order in which they were judged."""


def siftings_id(key: str) -> UUID:
    return stream_id("feed", key)


def evolve_siftings(id: UUID, before: Siftings | None, events: Iterable[Event[Any]]) -> Siftings:
    before = before or Siftings(id)
    if not (added := list(events)):
        return before
    total, seen = before.total, list(before.seen)
    for event in added:
        total = total.plus(event.payload)
        seen += event.payload.seen
    latest = (*before.latest, *added)[-MOST_LOOKS:]
    return Siftings(id, added[-1].originator_version, total, latest, dict.fromkeys(seen[-_MOST_SEEN:]))
