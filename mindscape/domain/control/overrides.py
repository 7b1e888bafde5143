"""Overrides: what a person tells a running organism, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from mindscape.domain.access import Right
from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import Payload
from mindscape.domain.masking import mask
from mindscape.domain.text import storable_value

LIFETIME = 5 * 60
LONGEST_LIFETIME = 24 * 3600
"""Seconds. An override that is older has outlived what its sender saw."""

LONGEST_TEXT = 2000
MOST_BYTES = 256 * 1024


class OverrideKind(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    SKIP = "skip"
    RETRY = "retry"
    EDIT = "edit"
    PAUSE = "pause"
    RESUME = "resume"

    @property
    def right(self) -> Right:
        return Right.DECIDE if self in (OverrideKind.APPROVE, OverrideKind.REJECT) else Right.GOVERN


LASTING = frozenset({OverrideKind.PAUSE, OverrideKind.RESUME})
"""These set a state, which holds from the sending. They never expire, and obeying one twice does no harm."""


class OverrideStatus(StrEnum):
    SENT = "sent"
    ACKNOWLEDGED = "acknowledged"
    DONE = "done"
    COULD_NOT = "could_not"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"


class OverrideSent(Payload, frozen=True):
    topic = "override.sent"

    id: int
    """This event's version in its stream."""
    organism: str
    kind: OverrideKind
    expires_us: int | None = None
    supersedes: int | None = None
    """The pause or resume before it, if that is still unanswered."""
    specific: bool = False
    """It has a target or a value, and would mean something else once that is erased."""


class OverrideAcknowledged(Payload, frozen=True):
    topic = "override.acknowledged"

    id: int
    organism: str
    claim: str | None = None
    """A digest of the key that its taker gave."""


class OverrideAnswered(Payload, frozen=True):
    topic = "override.answered"

    id: int
    organism: str
    done: bool


class Remarks(Struct, frozen=True, omit_defaults=True):
    """The label of an override or of its answer."""

    target: str | None = None
    note: str | None = None
    result: str | None = None


class Values(Struct, frozen=True, omit_defaults=True):
    """The body of either."""

    value: Any = None
    before: Any = None
    after: Any = None


@dataclass(frozen=True, kw_only=True)
class Order:
    """An override as its sender gives it."""

    organism: str
    kind: OverrideKind
    target: str | None = None
    note: str | None = None
    value: Any = None
    expires_in_seconds: int | None = None

    def lifetime(self) -> int | None:
        seconds = self.expires_in_seconds
        if self.kind in LASTING:
            if seconds is not None:
                raise Refused("A pause holds until it is resumed.", field="expires_in_seconds")
            return None
        if seconds is not None and not 0 < seconds <= LONGEST_LIFETIME:
            raise Refused(f"Give 1 to {LONGEST_LIFETIME} seconds.", field="expires_in_seconds")
        return seconds or LIFETIME

    def content(self) -> tuple[str | None, str | None]:
        if self.kind is OverrideKind.EDIT and self.value is None:
            raise Refused("An edit needs the new value.", field="value")
        if self.kind is not OverrideKind.EDIT and self.value is not None:
            raise Refused("Only an edit has a value.", field="value")
        if self.kind in LASTING and self.target:
            raise Refused(f"A {self.kind} is about the whole organism.", field="target")
        for field, text in (("target", self.target), ("note", self.note)):
            if len(text or "") > LONGEST_TEXT:
                raise LimitExceeded(f"A {field} has at most {LONGEST_TEXT:,} characters.", field=field)
        # The organism would otherwise act on the mask.
        for field, given in (("target", self.target), ("value", storable_value(self.value))):
            if mask(given) != given:
                raise Refused(f"The {field} seems to hold a secret, which the log may not keep.", field=field)
        if not _fits(self.value):
            raise LimitExceeded(f"A value has at most {MOST_BYTES // 1024} KiB.", field="value")
        return _stored(target=self.target or None, note=self.note or None), _stored(value=self.value)


@dataclass(frozen=True)
class Answer:
    """What changed, or why nothing could."""

    done: bool
    result: str | None = None
    before: Any = None
    after: Any = None

    def content(self) -> tuple[str | None, str | None]:
        """The deed is done by now, so what is too long is cut rather than refused."""
        result = mask(self.result or None)
        if result and len(result) > LONGEST_TEXT:
            result = f"{result[: LONGEST_TEXT - 1]}…"
        before, after = (each if _fits(each) else "(too large to keep)" for each in (self.before, self.after))
        return _stored(result=result), _stored(before=before, after=after)


def _fits(value: Any) -> bool:
    return len(msgspec.json.encode(storable_value(value))) <= MOST_BYTES


def _stored(**parts: Any) -> str | None:
    given = {name: part for name, part in parts.items() if part is not None}
    return msgspec.json.encode(mask(storable_value(given))).decode() if given else None


@dataclass(frozen=True)
class Override:
    """One override, as far as it has come. Times are microseconds."""

    sent: OverrideSent
    sent_at: int
    sent_by: str
    remarks: Remarks
    values: Values
    status: OverrideStatus
    acknowledged_at: int | None = None
    ended_at: int | None = None


def read_remarks(*labels: str | None) -> Remarks:
    """Of an override and its answer together. Either may have been erased."""
    return msgspec.convert(_joined(labels), Remarks)


def read_values(*bodies: str | None) -> Values:
    return Values(**_joined(bodies))


def _joined(texts: tuple[str | None, ...]) -> dict[str, Any]:
    return {name: part for text in texts if text for name, part in msgspec.json.decode(text).items()}
