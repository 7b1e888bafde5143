"""What a night did. The diary counts the items of these events, and knows nothing else."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from mindscape.domain.events import Payload


class Count(StrEnum):
    """In the order in which the diary tells of them."""

    MERGED = "merged"
    PROMOTED = "promoted"
    COMMUNITIES_FORMED = "communities_formed"
    COMMUNITIES_CHANGED = "communities_changed"
    COMMUNITIES_DISSOLVED = "communities_dissolved"
    MESSAGES_ARCHIVED = "messages_archived"
    ENTITIES_ARCHIVED = "entities_archived"
    HABITS_KEPT = "habits_kept"
    STREAKS_ENDED = "streaks_ended"
    REINDEXED = "reindexed"
    REPAIRED = "repaired"
    BACKUPS = "backups"


class Item(NamedTuple):
    """One thing that is counted, and the memory behind it."""

    kind: Count
    scope: str | None = None
    """Its keyed id."""
    message: int | None = None
    entity: str | None = None
    """Or a community."""
    other: str | None = None
    """What was merged into the entity."""


class Deed(Payload, frozen=True):
    """Every subclass among the topics is folded into the diary."""

    day: date

    def items(self) -> Iterable[Item]:
        raise NotImplementedError
