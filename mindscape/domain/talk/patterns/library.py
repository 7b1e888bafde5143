"""The library: the starters, and what the owner has added, edited and switched off."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import msgspec

from mindscape.domain.errors import LimitExceeded, NotFound, Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.talk.patterns.pattern import Pattern, checked_pattern
from mindscape.domain.workspaces import keyed_id

MOST_OWN = 50


class PatternChanged(Payload, frozen=True):
    pattern: str
    """Its key. Its id is the owner's text."""


class PatternSaved(PatternChanged, frozen=True):
    """Its label is the name, and its body the `Pattern`."""

    topic = "pattern.saved"


class PatternRemoved(PatternChanged, frozen=True):
    topic = "pattern.removed"


class PatternSwitched(PatternChanged, frozen=True):
    """In a stream apart from its texts, so that it outlasts their erasure."""

    topic = "pattern.switched"

    on: bool


LIBRARY_TOPICS = (PatternSaved.topic, PatternRemoved.topic, PatternSwitched.topic)


class Origin(StrEnum):
    STARTER = "starter"
    EDITED = "edited"
    OWN = "own"


@dataclass(frozen=True)
class Change:
    """The last event of a stream."""

    position: int
    version: int
    payload: PatternChanged
    body: str | None


@dataclass(frozen=True)
class Shelved:
    key: str
    pattern: Pattern
    origin: Origin
    is_on: bool
    position: int | None
    """Of the event that holds it. None for a starter as it is shipped."""


def pattern_key(secret: bytes, id: str) -> str:
    return keyed_id(secret, "pattern", id)


class Library:
    def __init__(self, secret: bytes, starters: Sequence[Pattern], changes: Sequence[Change]) -> None:
        self._secret = secret
        self._texts = {it.payload.pattern: it for it in changes if not _is_switch(it.payload)}
        self._switches = {it.payload.pattern: it for it in changes if _is_switch(it.payload)}
        off = {key for key, it in self._switches.items() if it.payload == PatternSwitched(key, False)}
        shipped = {pattern_key(secret, it.id): it for it in starters}
        shelf = {key: Shelved(key, it, Origin.STARTER, key not in off, None) for key, it in shipped.items()}
        for key, change in self._texts.items():
            if change.body is not None:
                origin = Origin.EDITED if key in shipped else Origin.OWN
                pattern = msgspec.json.decode(change.body, type=Pattern)
                shelf[key] = Shelved(key, pattern, origin, key not in off, change.position)
        self.entries = sorted(shelf.values(), key=lambda it: (it.pattern.name.casefold(), it.pattern.id))

    @property
    def in_use(self) -> list[Shelved]:
        return [it for it in self.entries if it.is_on]

    def find(self, id: str) -> Shelved | None:
        return next((it for it in self.entries if it.pattern.id == id), None)

    def save(self, given: Pattern, replace: bool, cause: Cause) -> list[Event[Any]]:
        pattern, key = checked_pattern(given), pattern_key(self._secret, given.id)
        if (before := self.find(pattern.id)) is None:
            if sum(it.origin is Origin.OWN for it in self.entries) >= MOST_OWN:
                raise LimitExceeded(f"A library holds at most {MOST_OWN} patterns of your own. Remove one.")
        elif before.pattern == pattern:
            return []
        elif not replace:
            raise Refused(f"A pattern has the id {pattern.id!r}. Choose another, or replace it.", field="id")
        saved = self._event(PatternSaved(key), cause, pattern.name, msgspec.json.encode(pattern).decode())
        # An earlier pattern of this id may have been switched off.
        is_revived = before is None and key in self._switches
        return [saved, self._event(PatternSwitched(key, True), cause)] if is_revived else [saved]

    def remove(self, id: str, cause: Cause) -> list[Event[Any]]:
        """An edited starter becomes what was shipped."""
        if (entry := self._named(id)).origin is Origin.STARTER:
            raise Refused("A starter cannot be removed. Switch it off instead.", field="id")
        return [self._event(PatternRemoved(entry.key), cause)]

    def switch(self, id: str, on: bool, cause: Cause) -> list[Event[Any]]:
        entry = self._named(id)
        return [] if entry.is_on == on else [self._event(PatternSwitched(entry.key, on), cause)]

    def _named(self, id: str) -> Shelved:
        if (entry := self.find(id)) is None:
            raise NotFound(f"No pattern has the id {id[:80]!r}. `mindscape patterns list` shows them.", "id")
        return entry

    def _event(
        self, payload: PatternChanged, cause: Cause, label: str | None = None, body: str | None = None
    ) -> Event[Any]:
        lasts, part = (self._switches, "switch") if _is_switch(payload) else (self._texts, "text")
        version = 1 + (last.version if (last := lasts.get(payload.pattern)) else 0)
        id = stream_id("pattern", payload.pattern, part)
        return Event(id, version, payload, cause.at, cause.actor, label=label, body=body)


def _is_switch(payload: PatternChanged) -> bool:
    return isinstance(payload, PatternSwitched)
