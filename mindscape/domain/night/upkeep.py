"""The deeds of Reindex and of the Consistency Check."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec.json import encode

from mindscape.domain.events import OBSERVED, Cause, Event, stream_id
from mindscape.domain.night.deeds import Count, Deed, Item


class Derived(StrEnum):
    EPISODES = "episodes"
    KEYWORDS = "keywords"
    ENTITIES = "entities"
    VECTORS = "vectors"


class MessagesReindexed(Deed, frozen=True):
    topic = "night.reindexed"

    messages: tuple[int, ...]

    def items(self) -> Iterable[Item]:
        return (Item(Count.REINDEXED, message=message) for message in self.messages)


class MessagesRepaired(Deed, frozen=True):
    """What was derived from these messages no longer agreed with the log, and does again."""

    topic = "night.repaired"

    part: Derived
    messages: tuple[int, ...]

    def items(self) -> Iterable[Item]:
        return (Item(Count.REPAIRED, message=message) for message in self.messages)


def observed(deed: MessagesReindexed | MessagesRepaired, round: str, cause: Cause) -> Event[Deed]:
    return Event(stream_id(deed.topic, round, encode(deed).decode()), OBSERVED, deed, cause.at, cause.actor)
