"""A turn of a thread. Its words are a remembered message, and its id is also that of its trace."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct

from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import checked_label
from mindscape.domain.spans import Tokens
from mindscape.domain.talk.crisis import CrisisLevel
from mindscape.domain.talk.replies import Ending
from mindscape.domain.talk.selection import Selected
from mindscape.domain.text import storable_value
from mindscape.domain.workspaces import keyed_id

TALK_SCOPE = "talk"
"""Takes what is asked about a selection, and all that is said by a token that may not remember."""


class TurnBegun(Payload, frozen=True):
    thread: str
    turn: str
    message: int
    crisis: CrisisLevel = CrisisLevel.NONE


class TurnAsked(TurnBegun, frozen=True):
    """Its label is a `Setting`, and its body the context bundle."""

    topic = "talk.asked"


class TurnSubmitted(TurnBegun, frozen=True):
    """By an outside agent, which answers it itself."""

    topic = "talk.submitted"


class TurnAnswered(Payload, frozen=True):
    """Its body is the `Reply`. Its sources are all the content that was read for it."""

    topic = "talk.answered"

    thread: str
    turn: str
    ending: Ending = Ending.WHOLE
    model: str | None = None
    """None if no model wrote it."""
    informed_by: tuple[int, ...] = ()
    """The results of tracks that were at hand."""


class CallCharged(Payload, frozen=True):
    """What the daily budget counts."""

    topic = "talk.charged"

    provider: str
    model: str
    tokens: Tokens


class Setting(Struct, frozen=True, omit_defaults=True):
    about: tuple[str, ...] = ()
    scope: str | None = None


@dataclass(frozen=True)
class Place:
    """Where a turn's events belong, and whose they are."""

    thread: str
    turn: str
    message: int

    def event(
        self, payload: Payload, cause: Cause, read: Collection[int] = (), label: Any = None, body: Any = None
    ) -> Event[Any]:
        id, sources = turn_stream(self.thread, self.turn, payload.topic), {self.message, *read}
        words = stored(label), stored(body)
        return Event(id, OBSERVED, payload, cause.at, cause.actor, tuple(sorted(sources)), *words)


def stored(value: Any) -> str | None:
    if value is None:
        return None
    plain = msgspec.json.decode(msgspec.json.encode(storable_value(msgspec.to_builtins(value))))
    return msgspec.json.encode(mask(plain)).decode()


def turn_stream(thread: str, turn: str, topic: str) -> UUID:
    return stream_id("turn", thread, f"{turn} {topic}")


def thread_streams(thread: str) -> tuple[UUID, UUID]:
    """The least and the greatest id of a thread's events, whose first halves are the same."""
    half = stream_id("turn", thread).bytes[:8]
    return UUID(bytes=half + bytes(8)), UUID(bytes=half + b"\xff" * 8)


def thread_named(key: bytes, name: str) -> str:
    """An id stands for itself. Any other name will do too, and always means the same thread."""
    return (
        name if re.fullmatch("[0-9a-f]{32}", name) else keyed_id(key, "thread", checked_label(name, "thread"))
    )


def thread_about(key: bytes, selection: Sequence[Selected]) -> str:
    return keyed_id(key, "selection", "\0".join(sorted(each.key for each in selection)))


def thread_of_agent(key: bytes, actor: str, scope: str, name: str) -> str:
    """Tokens and scopes share none, whatever names they choose."""
    return keyed_id(key, "turns", f"{actor}\0{scope}\0{checked_label(name, 'thread')}")


def conversation_of(thread: str) -> str:
    return f"talk {thread[:16]}"
