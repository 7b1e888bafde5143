"""What was understood of one message, as the log keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from msgspec import Struct

from mindscape.domain.events import OBSERVED, SYSTEM, Event, Payload, stream_id
from mindscape.domain.memory.graph.confidence import Factors
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.readings import EntityKind

MOST_FINDINGS = 4096
"""Of mentions in one message, and of facts."""


class Tier(StrEnum):
    L0 = "l0"
    L1 = "l1"
    L2 = "l2"


class Join(StrEnum):
    """How a mention came to its entity."""

    NEW = "new"
    AMBIGUOUS = "ambiguous"
    NAME = "name"
    ALIAS = "alias"
    SPELLING = "spelling"
    FIRST_NAME = "first_name"
    FULL_NAME = "full_name"
    NAMESAKE = "namesake"
    CONVERSATION = "conversation"


class Skip(StrEnum):
    WEAK = "weak"
    ECHO = "echo"
    SYSTEM = "system"
    DISMISSED = "dismissed"
    RETRACTED = "retracted"
    UNFOUNDED = "unfounded"
    UNWANTED = "unwanted"
    FOREIGN = "foreign"


class Mentioned(Struct, frozen=True, omit_defaults=True):
    entity: str
    named: str
    """The id that its name alone would give. It is kept so that any merge can be undone."""
    kind: EntityKind
    join: Join
    length: int
    """Of its name. An entity goes by its fullest."""
    start: int
    end: int
    method: str
    factors: Factors
    loose: str | None = None
    first: str | None = None
    aliases: tuple[str, ...] = ()
    on: date | None = None
    skipped: Skip | None = None
    promotes: bool = False
    """Each confident mention says so, as any may be the first in time, or the only one left."""


class Stated(Struct, frozen=True, omit_defaults=True):
    subject: int
    relation: str
    object: int
    """Subject and object are places among the mentions."""
    start: int
    end: int
    method: str
    factors: Factors
    since_us: int | None = None
    leeway_us: int = 0
    """How much later than that it may have begun: "last year" names a whole year by its first day."""
    denied: bool = False
    skipped: Skip | None = None


class Done(Struct, frozen=True, omit_defaults=True):
    """A doing, by its `Gist`."""

    doer: str
    whole: int
    core: int
    days_ago: int = 0
    ceased: bool = False


class MessageUnderstood(Payload, frozen=True):
    """Its source is the message, and its body the `Words`. A later round replaces the earlier."""

    topic = "message.understood"

    message: int
    scope: str
    round: int = 0
    mentions: tuple[Mentioned, ...] = ()
    facts: tuple[Stated, ...] = ()
    sentences: tuple[int, ...] = ()
    """Keyed digests of those that were new to the scope."""
    doings: tuple[Done, ...] = ()
    overheard: bool = False
    """A voice in a recording said it, other than the wearer's."""


@dataclass(frozen=True)
class Words:
    """A line for each mention, with its name and aliases between tabs; then one for each fact's relation."""

    names: Sequence[Sequence[str]]
    relations: Sequence[str]

    def encode(self) -> str:
        return "\n".join([*("\t".join(names) for names in self.names), *self.relations])

    @classmethod
    def decode(cls, body: str, mentions: int) -> "Words":
        lines = body.split("\n")
        return cls([line.split("\t") for line in lines[:mentions]], lines[mentions:])


@dataclass(frozen=True)
class Understood:
    payload: MessageUnderstood
    words: Words

    def event(self, episode: Episode) -> Event[MessageUnderstood]:
        payload = self.payload
        id = stream_id(payload.topic, episode.ids.scope, f"{episode.ids.key}\0{payload.round}")
        return Event(
            id, OBSERVED, payload, episode.at, SYSTEM, (episode.position,), None, self.words.encode()
        )
