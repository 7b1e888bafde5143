"""The names that the owner gives to the speakers of a conversation."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from uuid import UUID

import msgspec

from mindscape.domain.events import OBSERVED, Event, Payload, stream_id
from mindscape.domain.memory.messages import (
    Author,
    Episode,
    MessageRemembered,
    Names,
    message_stream,
    within_scope,
)


class SpeakerNamed(Payload, frozen=True):
    """Its label is what the speaker was called, and its body the name."""

    topic = "speaker.named"

    scope: str
    conversation: str


def speakers_stream(conversation: str) -> UUID:
    return stream_id("speakers", conversation)


def names_after(namings: Iterable[tuple[str, str]]) -> dict[str, str]:
    """By labels, in folded case. A name that was corrected leads on to its correction."""
    names: dict[str, str] = {}
    for called, name in namings:
        names = {k: name if v.casefold() == called.casefold() else v for k, v in names.items()}
        names.setdefault(called.casefold(), name)
    return names


def may_be_named(event: Event[MessageRemembered]) -> bool:
    return event.payload.speaker is not None and event.payload.author is Author.PERSON


def as_named(
    event: Event[MessageRemembered], names: Mapping[str, str], key: bytes
) -> Event[MessageRemembered]:
    """Its key stays, so one that is sent again is still known."""
    label = msgspec.json.decode(event.label or "", type=Names)
    if not may_be_named(event) or (name := names.get((label.speaker or "").casefold())) is None:
        return event
    speaker = within_scope(key, "speaker", event.payload.scope, name.casefold())
    return replace(
        event,
        payload=msgspec.structs.replace(event.payload, speaker=speaker),
        label=msgspec.json.encode(msgspec.structs.replace(label, speaker=name)).decode(),
    )


def said_by(episode: Episode, name: str, writer: str, key: bytes) -> Event[MessageRemembered]:
    """What takes a message's place. Its source is that message, so erasing it takes both."""
    scope, own = episode.ids.scope, f"named:{episode.position}"
    ids = msgspec.structs.replace(
        episode.ids,
        key=within_scope(key, "message", scope, own),
        speaker=within_scope(key, "speaker", scope, name.casefold()),
        bulk=True,
    )
    label = msgspec.json.encode(msgspec.structs.replace(episode.names, key=own, speaker=name)).decode()
    stream = message_stream(scope, ids.key)
    return Event(stream, OBSERVED, ids, episode.at, writer, (episode.position,), label, episode.text)
