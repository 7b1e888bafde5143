"""Which messages are an Omi's words, and when they were said. The words are only in the messages."""

from uuid import UUID

from msgspec import Struct

from mindscape.domain.events import Payload, stream_id
from mindscape.domain.instants import SECOND

_PAGE = 600 * SECOND
_SLACK = 45 * SECOND
"""A fragment's time is told from its arrival, which a retry delays."""


class Fragment(Struct, frozen=True, omit_defaults=True):
    """An utterance as it was heard live, until its finished conversation takes its place."""

    key: str
    talk: int
    """When its conversation began, which names it. Times are microseconds."""
    at: int
    start: float
    end: float
    """In seconds, on a clock of Omi's that may start again at any time."""
    slot: str | None = None
    """Stands for the id that Omi gave it."""
    transcribed: bool = False
    """By speech, from the audio. It has no place on Omi's clock."""

    def seconds(self, began: int) -> tuple[float, float]:
        """Where it lies in a conversation that began then."""
        start = (self.at - began) / SECOND
        return (start, start + 1) if self.transcribed else (self.start, self.end)


class FragmentsHeard(Payload, frozen=True):
    """It is written before its messages, so that a retry after a crash puts them in the same place."""

    topic = "omi.heard"

    channel: str
    arrived: int
    fragments: tuple[Fragment, ...]


class Part(Struct, frozen=True, omit_defaults=True):
    """A message of a finished conversation. What Omi wrote about it has no times."""

    key: str
    start: float | None = None
    end: float | None = None


class ConversationFinished(Payload, frozen=True):
    """The latest for each conversation stands."""

    topic = "omi.finished"

    place: str
    began: int
    ended: int
    arrived: int
    """The first time."""
    parts: tuple[Part, ...] = ()

    def covers(self, at: int) -> bool:
        return self.began - _SLACK <= at <= self.ended + _SLACK


class DeliveryHeld(Payload, frozen=True):
    """It came during a pause. Its body is erased once it has been taken up."""

    topic = "omi.held"

    channel: str
    finished: bool = False


def words_of(key: str) -> str:
    """The part of a key that stands for what was said."""
    return key.partition(".")[0]


def page_id(place: str, at: int) -> UUID:
    """Fragments are filed by the ten minutes in which they came, so that finding them reads little."""
    return stream_id(FragmentsHeard.topic, place, str(at // _PAGE))


def page_ids(place: str, since: int, until: int) -> set[UUID]:
    return {page_id(place, at) for at in range(since, until + _PAGE, _PAGE)}


def finished_id(place: str, conversation: str) -> UUID:
    return stream_id(ConversationFinished.topic, place, conversation)
