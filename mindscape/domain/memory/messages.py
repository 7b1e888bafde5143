"""A message as a caller hands it over, and the episode that it becomes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated
from uuid import UUID

import msgspec
from msgspec import Struct

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.instants import SECOND, to_micros
from mindscape.domain.masking import mask
from mindscape.domain.text import MAX_NAME, storable
from mindscape.domain.vault.pages.places import Place
from mindscape.domain.workspaces import keyed_id

if TYPE_CHECKING:
    from mindscape.domain.memory.sensitivity import Sensitivity

DEFAULT_SCOPE = "default"

MOST_LIVE = 16
"""More messages than this in one command are an import, which waits behind live ones."""

TWIN_WINDOW = 10 * SECOND
"""Equal messages with neither key nor time are one if they arrive within this."""

_LONGEST_NAME = 4 * MAX_NAME
_AT_ONCE = 5000
_YEARS = range(1000, 9000)


class Author(StrEnum):
    PERSON = "person"
    AGENT = "agent"
    SYSTEM = "system"
    STRANGER = "stranger"
    OUTSIDE = "outside"


FOREIGN = (Author.STRANGER, Author.OUTSIDE)
"""Anyone can have written these, under any name. They never speak for the owner."""

OUTSIDE_TEXT = "Outside text"


def attributed(author: str, speaker: str | None) -> str | None:
    """The speaker, as a reader or a model is told. `author` may be in capitals, as GraphQL gives it."""
    if author.lower() not in FOREIGN:
        return speaker
    return f"{OUTSIDE_TEXT} from {speaker}" if speaker else OUTSIDE_TEXT


_AUTHORS = {
    **dict.fromkeys(("assistant", "agent", "ai", "bot", "model"), Author.AGENT),
    **dict.fromkeys(("system", "developer", "tool"), Author.SYSTEM),
}


class MessageRemembered(Payload, frozen=True):
    """Its body is the text. Its sources are the observations that it was taken from."""

    topic = "message.remembered"

    scope: str
    conversation: str
    key: str
    author: Author = Author.PERSON
    speaker: str | None = None
    bulk: bool = False
    run_id: str | None = None
    trace_id: str | None = None
    span_id: str | None = None
    overheard: bool = False
    """From a recording, whose voices may be anyone's."""


class MessageSighted(Payload, frozen=True):
    """Its sources are further observations that hold the text of these messages."""

    topic = "message.sighted"

    messages: tuple[int, ...]


class MessagesWithdrawn(Payload, frozen=True):
    """They are gone from the present, as the passages of an edited note are. The past keeps them."""

    topic = "message.withdrawn"

    scope: str
    messages: tuple[int, ...]


class Names(Struct, frozen=True, omit_defaults=True):
    """A message's label: the words behind the ids of its payload."""

    scope: str
    key: str
    conversation: str | None = None
    speaker: str | None = None
    note: Place | None = None


@dataclass(frozen=True, kw_only=True)
class Message:
    text: str
    key: str | None = None
    speaker: str | None = None
    at: datetime | None = None
    author: Author | None = None
    """If not given, it is told from the speaker's name."""
    run_id: str | None = None
    trace_id: str | None = None
    span_id: str | None = None
    sources: tuple[int, ...] = ()
    overheard: bool = False


class Addressed(Struct, omit_defaults=True, kw_only=True):
    """A message of a chat log, which names its own scope and conversation."""

    text: str
    scope: str | None = None
    conversation: str | None = None
    key: str | None = None
    speaker: str | None = None
    author: Author | None = None
    at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    overheard: bool = False


@dataclass(frozen=True)
class Episode:
    """A remembered message, whole."""

    position: int
    ids: MessageRemembered
    names: Names
    text: str
    at: datetime
    """With the sender's offset."""
    level: "Sensitivity | None" = None
    """As the lane knows it, the owner's correction included."""

    @property
    def attribution(self) -> str | None:
        return attributed(self.ids.author, self.names.speaker)


@dataclass(frozen=True)
class Offer:
    event: Event[MessageRemembered]
    key: str
    twin: UUID | None
    twin_key: str | None
    """If that stream exists, the message is known already, by this key."""


def author_named(speaker: str | None) -> Author:
    return _AUTHORS.get((speaker or "").casefold(), Author.PERSON)


def scope_id(key: bytes, scope: str) -> str:
    return keyed_id(key, "scope", storable(scope))


def within_scope(key: bytes, kind: str, scope: str, name: str) -> str:
    """The id of a `conversation`, a `message` or a `speaker`, by its scope's id and its own name."""
    return keyed_id(key, kind, f"{scope}\0{storable(name)}")


def message_stream(scope: str, message: str) -> UUID:
    return stream_id("message", scope, message)


def checked_label(name: str, field: str) -> str:
    if not name.strip() or len(name) > _LONGEST_NAME:
        raise Refused(f"Give 1 to {_LONGEST_NAME} characters, or leave it out.", field=field)
    return storable(name)


def offer_messages(
    scope: str,
    conversation: str | None,
    messages: Sequence[Message],
    cause: Cause,
    key: bytes,
    *,
    bulk: bool,
    most_bytes: int,
) -> list[Offer]:
    """All or none: the first bad message is refused by its place, as in `messages.3.text`."""
    scope = checked_label(scope, "scope")
    conversation = None if conversation is None else checked_label(conversation, "conversation")
    in_scope = scope_id(key, scope)
    thread = within_scope(key, "conversation", in_scope, conversation or "")
    repeats: Counter[str] = Counter()
    offers = []
    for place, message in enumerate(messages):
        text = _checked_text(message.text, f"messages.{place}.text", most_bytes)
        speaker = checked_label(message.speaker, f"messages.{place}.speaker") if message.speaker else None
        if message.at is not None and message.at.year not in _YEARS:
            raise Refused("Give a time between the years 1000 and 8999.", field=f"messages.{place}.at")
        if message.key is not None:
            name, earlier = checked_label(message.key, f"messages.{place}.key"), None
        else:
            said = f"{thread}\0{speaker}\0{message.at and to_micros(message.at)}\0{text}"
            repeats[said] += 1
            name, earlier = _made_keys(key, f"{said}\0{repeats[said]}", None if message.at else cause.at)
        remembered = MessageRemembered(
            in_scope,
            thread,
            within_scope(key, "message", in_scope, name),
            message.author or author_named(speaker),
            speaker and within_scope(key, "speaker", in_scope, speaker.casefold()),
            bulk,
            message.run_id,
            message.trace_id,
            message.span_id,
            message.overheard,
        )
        event = Event(
            message_stream(in_scope, remembered.key),
            OBSERVED,
            remembered,
            message.at or cause.at,
            cause.actor,
            message.sources,
            msgspec.json.encode(Names(scope, name, conversation, speaker)).decode(),
            text,
        )
        twin = message_stream(in_scope, within_scope(key, "message", in_scope, earlier)) if earlier else None
        offers.append(Offer(event, name, twin, earlier))
    return offers


def sight(messages: Sequence[int], observations: Sequence[int], cause: Cause) -> Event[MessageSighted]:
    sighted, sources = MessageSighted(tuple(sorted(messages))), tuple(sorted(observations))
    id = stream_id(sighted.topic, str(sources), str(sighted.messages))
    return Event(id, OBSERVED, sighted, cause.at, cause.actor, sources)


def withdraw(scope: str, messages: Sequence[int], cause: Cause) -> list[Event[MessagesWithdrawn]]:
    """Several for very many, so that no event is too long to show."""
    ordered = sorted(messages)
    parts = (tuple(ordered[start : start + _AT_ONCE]) for start in range(0, len(ordered), _AT_ONCE))
    gone = (MessagesWithdrawn(scope, part) for part in parts)
    return [
        Event(stream_id(g.topic, scope, str(g.messages)), OBSERVED, g, cause.at, cause.actor) for g in gone
    ]


def _checked_text(text: str, field: str, most_bytes: int) -> str:
    text = storable(text)
    if not text.strip():
        raise Refused("A message needs text.", field=field)
    if len(text.encode()) > most_bytes:
        raise LimitExceeded(
            f"A message holds at most {most_bytes:,} bytes (MINDSCAPE_MAX_MESSAGE_BYTES).", field=field
        )
    masked: str = mask(text)
    return masked


def _made_keys(key: bytes, said: str, arrived: datetime | None) -> tuple[str, str | None]:
    """A key for a message that has none and, if it has no time either, the one it had a moment ago."""
    if arrived is None:
        return keyed_id(key, "said", said), None
    window = to_micros(arrived) // TWIN_WINDOW
    return keyed_id(key, "said", f"{said}\0{window}"), keyed_id(key, "said", f"{said}\0{window - 1}")
