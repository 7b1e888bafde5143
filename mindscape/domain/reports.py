"""What an organism says of itself: who it is, how it stands, that it lives, and what it had to drop."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec import Struct

from mindscape.domain.errors import Refused
from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.instants import EPOCH, to_micros
from mindscape.domain.masking import mask
from mindscape.domain.organisms import SILENT_AFTER, OrganismState, Zone
from mindscape.domain.steps import checked_id
from mindscape.domain.text import checked_name, storable, storable_value
from mindscape.domain.workspaces import keyed_id

_CREATURE = re.compile(r"[a-z][a-z-]{0,31}")
_MOST_NAMES = 100
_LONGEST_SILENCE = 31 * 24 * 3600
_LONGEST_TEXT = 2000
_MOST_DROPPED = 2**40

P = TypeVar("P", bound=Payload)


class OrganismRegistered(Payload, frozen=True):
    """The latest stands, whole."""

    topic = "organism.registered"

    organism: str
    zone: Zone
    silent_after_s: int
    creature: str | None = None
    connections: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    always_on: bool = False
    own: bool = False
    """It is one of Mindscape's own processes."""
    dormant: bool = False
    """It is not set up. Its label says how to wake it."""


class StateReported(Payload, frozen=True):
    topic = "organism.state_reported"

    organism: str
    state: OrganismState
    progress: float | None = None
    trace_id: str | None = None


class HeartbeatHeard(Payload, frozen=True):
    topic = "organism.heartbeat_heard"

    organism: str


class ItemsDropped(Payload, frozen=True):
    topic = "organism.items_dropped"

    organism: str
    count: int


class Words(Struct, frozen=True, omit_defaults=True):
    """The label of a registration or a state. If one had to be cut, the body holds them whole."""

    label: str | None = None
    description: str | None = None
    metric: str | None = None
    sub_label: str | None = None
    reasoning: str | None = None
    waiting_for: str | None = None


@dataclass(frozen=True, kw_only=True)
class Registration:
    name: str
    label: str | None = None
    description: str | None = None
    zone: Zone | None = None
    creature: str | None = None
    connections: Sequence[str] | None = None
    overrides: Sequence[str] | None = None
    always_on: bool | None = None
    silent_after_seconds: int | None = None
    dormant_until: str | None = None
    key: str | None = None
    at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class State:
    state: OrganismState
    metric: str | None = None
    sub_label: str | None = None
    progress: float | None = None
    reasoning: str | None = None
    waiting_for: str | None = None
    trace_id: str | None = None
    key: str | None = None
    at: datetime | None = None


@dataclass(frozen=True)
class Voice:
    """One organism, speaking at the server's time `cause.at`. Each method may raise `Refused`."""

    organism: str
    cause: Cause
    workspace_key: bytes
    own: bool = False

    def register(self, given: Registration) -> Event[OrganismRegistered]:
        if given.creature is not None and not _CREATURE.fullmatch(given.creature):
            raise Refused("A creature is one lower-case word, such as kraken.", field="creature")
        silence = SILENT_AFTER if given.silent_after_seconds is None else given.silent_after_seconds
        if not 0 < silence <= _LONGEST_SILENCE:
            raise Refused(f"Give 1 to {_LONGEST_SILENCE} seconds.", field="silent_after_seconds")
        registered = OrganismRegistered(
            self.organism,
            given.zone or Zone.THINKING,
            silence,
            given.creature,
            _names(given.connections, "connections"),
            _names(given.overrides, "overrides"),
            bool(given.always_on),
            self.own,
            bool(given.dormant_until),
        )
        words = Words(given.label, given.description, waiting_for=given.dormant_until)
        return self._event(registered, given.key, given.at, words)

    def state(self, given: State, place: int = 0) -> Event[StateReported]:
        """`place` keeps equal states of one report apart."""
        if given.progress is not None and not 0 <= given.progress <= 1:
            raise Refused("Progress runs from 0 to 1.", field="progress")
        trace_id = checked_id(given.trace_id, 32, "trace_id")
        words = Words(None, None, given.metric, given.sub_label, given.reasoning, given.waiting_for)
        reported = StateReported(self.organism, given.state, given.progress, trace_id)
        return self._event(reported, given.key, given.at, words, place)

    def heartbeat(self, at: datetime) -> Event[HeartbeatHeard]:
        if at < EPOCH:
            raise Refused("Give a time after 1970.", field="heartbeat_at")
        return self._event(HeartbeatHeard(self.organism), str(to_micros(at)), at)

    def dropped(self, count: int, key: str | None, at: datetime | None = None) -> Event[ItemsDropped]:
        if not 0 <= count <= _MOST_DROPPED:
            raise Refused(f"Give a count from 0 to {_MOST_DROPPED}.", field="dropped")
        return self._event(ItemsDropped(self.organism, count), key, at)

    def _event(
        self, payload: P, key: str | None, at: datetime | None, words: Words | None = None, place: int = 0
    ) -> Event[P]:
        at = at or self.cause.at
        if at < EPOCH:
            raise Refused("Give a time after 1970.", field="at")
        label, body = _content(words)
        if key:
            item = f"key {storable(key)}"
        else:
            said = f"{to_micros(at)} {place} {msgspec.json.encode(payload).decode()} {body or label}"
            item = keyed_id(self.workspace_key, "report", said)
        # A time ahead of the server's would outrank all that the organism says until then.
        at = min(at, self.cause.at)
        id = stream_id(payload.topic, self.organism, item)
        return Event(id, OBSERVED, payload, at, self.cause.actor, label=label, body=body)


def _names(names: Sequence[str] | None, field: str) -> tuple[str, ...]:
    if len(names or ()) > _MOST_NAMES:
        raise Refused(f"Give at most {_MOST_NAMES} {field}.", field=field)
    return tuple(dict.fromkeys(checked_name(name, field) for name in names or ()))


def _content(words: Words | None) -> tuple[str | None, str | None]:
    texts = {} if words is None else msgspec.structs.asdict(words)
    whole = mask(storable_value({name: text for name, text in texts.items() if text}))
    if not whole:
        return None, None
    short = {
        name: text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…"
        for name, text in whole.items()
    }
    return msgspec.json.encode(short).decode(), None if short == whole else msgspec.json.encode(
        whole
    ).decode()
