"""What Consolidation records. Scopes, entities and communities are keyed ids."""

from collections.abc import Iterable
from enum import StrEnum
from typing import ClassVar, NamedTuple

from mindscape.domain.events import Payload
from mindscape.domain.night.deeds import Count, Deed, Item


class Rule(StrEnum):
    NICKNAME = "nickname"
    NAMESAKE = "namesake"
    INITIALS = "initials"


class DuplicateMerged(Deed, frozen=True):
    """Its label is the reason, and its sources are the messages that show it. It is erased with them."""

    topic = "duplicate.merged"

    scope: str
    entity: str
    other: str
    rule: Rule

    def items(self) -> Iterable[Item]:
        return [Item(Count.MERGED, self.scope, entity=self.entity, other=self.other)]


class EntitiesPromoted(Deed, frozen=True):
    topic = "entities.promoted"

    scope: str
    entities: tuple[str, ...]

    def items(self) -> Iterable[Item]:
        return [Item(Count.PROMOTED, self.scope, entity=entity) for entity in self.entities]


class Seat(NamedTuple):
    """An entity's place in a community. It is seen only through a message that ties it to another member."""

    entity: str
    message: int


class CommunityDeed(Deed, frozen=True):
    count: ClassVar[Count]

    scope: str
    community: str
    joined: tuple[Seat, ...] = ()
    left: tuple[Seat, ...] = ()

    def items(self) -> Iterable[Item]:
        return [Item(self.count, self.scope, entity=self.community)]


class CommunityFormed(CommunityDeed, frozen=True):
    topic = "community.formed"
    count = Count.COMMUNITIES_FORMED


class CommunityChanged(CommunityDeed, frozen=True):
    topic = "community.changed"
    count = Count.COMMUNITIES_CHANGED


class CommunityDissolved(CommunityDeed, frozen=True):
    topic = "community.dissolved"
    count = Count.COMMUNITIES_DISSOLVED


class MemoryConsolidated(Payload, frozen=True):
    """Every scope is done, for the log up to that position and what was said by this event's time."""

    topic = "memory.consolidated"

    upto: int


COMMUNITY_DEEDS = (CommunityFormed, CommunityChanged, CommunityDissolved)
CONSOLIDATION_PAYLOADS = (DuplicateMerged, EntitiesPromoted, *COMMUNITY_DEEDS, MemoryConsolidated)
