"""An exported log in JSON Lines: a header, a line for each event, an end. See docs/reference/backups.md."""

from datetime import datetime
from hashlib import sha256
from typing import Annotated, Any
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

FORMAT = "mindscape.export"
VERSION = 1

Hex = Annotated[str, Meta(pattern=r"^([0-9a-f]{2})+\Z")]
Instant = Annotated[datetime, Meta(tz=True)]
Number = Annotated[int, Meta(ge=0, lt=2**62)]
Small = Annotated[int, Meta(ge=0, lt=2**15)]


class Header(Struct, frozen=True):
    format: str
    version: int
    workspace: str
    key: Hex
    head: Number
    hash: Hex
    posts: dict[str, Number]
    """How far the listener and retention had come."""


class Job(Struct, frozen=True):
    stage: Small
    round: Number
    bulk: bool
    blocked: bool


class Memory(Struct, frozen=True, omit_defaults=True):
    """What is kept beside a message: its present sensitivity, the work that it awaits, and its vectors."""

    level: Small | None = None
    corrected: bool = False
    job: Job | None = None
    model: str = ""
    vectors: tuple[bytes, ...] = ()
    """One for each passage, as big-endian floats of 16 bits."""


class Line(Struct, frozen=True, omit_defaults=True, kw_only=True):
    position: Number
    topic: str
    occurred_at: Instant
    actor: str
    payload: dict[str, Any] | str
    """As text, if encoding it again would not give the bytes that were hashed."""
    label: str | None = None
    body: str | None = None
    kept: bool = False
    """It has neither, though it was not erased: retention dropped its body."""
    sources: tuple[Number, ...] = ()
    topic_version: Small
    utc_offset: Annotated[int, Meta(gt=-86_400, lt=86_400)]
    recorded_at: Instant
    stream_id: UUID
    stream_version: Number
    label_salt: Hex | None = None
    label_digest: Hex | None = None
    body_salt: Hex | None = None
    body_digest: Hex | None = None
    hash: Hex
    holds: tuple[Number, ...] = ()
    """The events whose text it may hold."""
    memory: Memory | None = None

    @property
    def stored(self) -> bytes:
        return self.payload.encode() if isinstance(self.payload, str) else msgspec.json.encode(self.payload)


class End(Struct, frozen=True):
    end: str
    sha256: str


def readable(stored: bytes) -> dict[str, Any] | str:
    """A payload, as a line has it."""
    fields: dict[str, Any] = msgspec.json.decode(stored)
    return fields if msgspec.json.encode(fields) == stored else stored.decode()


class Seal:
    """Covers what the hash chain does not. It is of the lines as written, however they were saved since."""

    def __init__(self) -> None:
        self._digest = sha256()

    def line(self, value: Header | Line) -> bytes:
        line = msgspec.json.encode(value) + b"\n"
        self._digest.update(line)
        return line

    def end(self) -> End:
        return End(FORMAT, self._digest.hexdigest())
