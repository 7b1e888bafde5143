"""How guarded a message is, and how far a token may see."""

from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from mindscape.domain.events import OBSERVED, SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.memory.messages import Episode


class Sensitivity(StrEnum):
    OPEN = "open"
    PRIVATE = "private"
    SENSITIVE = "sensitive"
    FORBIDDEN = "forbidden"

    @property
    def rank(self) -> int:
        return LEVELS.index(self)


LEVELS = tuple(Sensitivity)


@dataclass(frozen=True)
class Clearance:
    """What one token may read of the content. It is always today's."""

    actor: str = SYSTEM
    ceiling: Sensitivity | None = None
    scope: str | None = None
    """The id of the one scope that it is bound to."""
    unlevelled: bool = False
    """Despite its ceiling, it reads content that holds no message, such as a tool's output."""
    conversation: str | None = None
    """The id of one in which it reads its own messages above its ceiling, unless they are forbidden."""
    for_model: bool = False
    """It is not shown its own unclassified messages outside `conversation`, or the server's own affairs."""

    @property
    def is_full(self) -> bool:
        return self.ceiling is None and self.scope is None


FULL = Clearance()


@dataclass(frozen=True)
class Verdict:
    level: Sensitivity
    grounds: tuple[str, ...] = ()
    """The names of the rules that applied, such as `health`. Never words of the message."""


class MessageClassified(Payload, frozen=True):
    topic = "message.classified"

    message: int
    level: Sensitivity
    grounds: tuple[str, ...] = ()


class MessageReclassified(Payload, frozen=True):
    """The owner's word, which outranks the classifier's whenever that comes."""

    topic = "message.reclassified"

    message: int
    level: Sensitivity


def classified(episode: Episode, verdict: Verdict) -> Event[MessageClassified]:
    payload = MessageClassified(episode.position, verdict.level, verdict.grounds)
    id = stream_id(payload.topic, episode.ids.scope, episode.ids.key)
    return Event(id, OBSERVED, payload, episode.at, SYSTEM, (episode.position,))


def reclassified(message: int, level: Sensitivity, cause: Cause, id: UUID) -> Event[MessageReclassified]:
    return Event(id, OBSERVED, MessageReclassified(message, level), cause.at, cause.actor, (message,))
