"""The channels that are set up, and how far each has been read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct

from mindscape.domain.errors import LimitExceeded, NotFound, Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.memory.messages import checked_label
from mindscape.domain.senses.forms import FORMS, ChannelKind, filled_in
from mindscape.domain.workspaces import keyed_id

CHANNELS_ID = stream_id("channels", "")
MOST_CHANNELS = 200

_LONGEST_PAUSE = 7 * 24 * 3600

Cursor = dict[str, int | str]
"""Where a channel has come to. It is permanent, so it holds numbers and ids, and nobody's words."""


class ChannelConnected(Payload, frozen=True):
    """Its label is the channel's name, and its body the `Setup`. It takes the place of one of that name."""

    topic = "channel.connected"

    key: str
    kind: ChannelKind
    credentials: str | None = None
    """The id under which they are kept, outside the log."""
    token_digest: str | None = None


class ChannelDisconnected(Payload, frozen=True):
    topic = "channel.disconnected"

    key: str


class ChannelAdvanced(Payload, frozen=True):
    """Each says how the channel stands. Its label is what keeps it from being read, if anything does."""

    topic = "channel.advanced"

    key: str
    cursor: Cursor
    heard: int = 0
    """How many things it has handed on, in all."""
    revision: int = 0
    """Of the setup with which it was looked at."""


class Setup(Struct, frozen=True, omit_defaults=True):
    scope: str
    every: int | None = None
    options: dict[str, str] = {}


@dataclass(frozen=True)
class Channel:
    name: str
    connected: ChannelConnected
    setup: Setup
    revision: int

    @property
    def key(self) -> str:
        return self.connected.key

    @property
    def kind(self) -> ChannelKind:
        return self.connected.kind


def progress_id(key: str) -> UUID:
    return stream_id("channel", key)


def channel_key(secret: bytes, name: str) -> str:
    return keyed_id(secret, "channel", name)[:16]


def checked_setup(kind: ChannelKind, scope: str, every: int | None, options: Mapping[str, str]) -> Setup:
    form = FORMS[kind]
    if every is not None and form.every is None:
        raise Refused("This kind of channel is posted to, so it has no pace.", field="every_seconds")
    if every is not None and not 0 < every <= _LONGEST_PAUSE:
        raise Refused(f"Give 1 to {_LONGEST_PAUSE:,} seconds.", field="every_seconds")
    return Setup(
        checked_label(scope, "scope"), every or form.every, filled_in(form.options, options, "options")
    )


@dataclass(frozen=True)
class Channels:
    id: UUID = CHANNELS_ID
    version: int = 0
    standing: Mapping[str, Channel] = field(default_factory=dict)
    """By their keys."""

    def named(self, name: str) -> Channel:
        if (found := next((it for it in self.standing.values() if it.name == name), None)) is None:
            raise NotFound(
                f"No channel is named {name[:80]!r}. `mindscape channels list` shows them.", "name"
            )
        return found

    def of_kind(self, kind: ChannelKind) -> list[Channel]:
        return [it for it in self.standing.values() if it.kind is kind]

    def connect(
        self, name: str, connected: ChannelConnected, setup: Setup, cause: Cause
    ) -> Event[ChannelConnected]:
        if not re.fullmatch(r"\w[\w.@-]{0,59}", name):
            raise Refused("A name has up to 60 letters, digits and . _ @ -", field="name")
        before = self.standing.get(connected.key)
        if before and before.kind is not connected.kind:
            raise Refused(f"That is the name of a channel of the kind {before.kind}. Choose another.", "name")
        if before is None and len(self.standing) >= MOST_CHANNELS:
            raise LimitExceeded(f"{MOST_CHANNELS} channels are set up already. Remove one.", field="name")
        body = msgspec.json.encode(setup).decode()
        return Event(self.id, self.version + 1, connected, cause.at, cause.actor, label=name, body=body)

    def disconnect(self, name: str, cause: Cause) -> Event[ChannelDisconnected]:
        return Event(
            self.id, self.version + 1, ChannelDisconnected(self.named(name).key), cause.at, cause.actor
        )


def evolve_channels(channels: Channels | None, events: Iterable[Event[Any]]) -> Channels:
    channels = channels or Channels()
    version, standing = channels.version, dict(channels.standing)
    for event in events:
        version, it = event.originator_version, event.payload
        if isinstance(it, ChannelConnected) and event.label and event.body:
            standing[it.key] = Channel(event.label, it, msgspec.json.decode(event.body, type=Setup), version)
        else:
            standing.pop(it.key, None)
    return Channels(version=version, standing=standing)
