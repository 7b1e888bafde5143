"""A recording has a stream: it is received, and then each event says how it stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from msgspec import Struct

from mindscape.domain.events import Payload, stream_id
from mindscape.domain.memory.messages import Episode

KEY = "recording:"
"""How the keys of a recording's messages begin."""


class RecordingState(StrEnum):
    WAITING = "waiting"
    TRANSCRIBING = "transcribing"
    DONE = "done"
    FAILED = "failed"

    @property
    def is_over(self) -> bool:
        return self in (RecordingState.DONE, RecordingState.FAILED)


class RecordingReceived(Payload, frozen=True):
    """Its audio waits outside the log. Its label is a `Cover`."""

    topic = "recording.received"

    id: str
    scope: str
    conversation: str
    trace_id: str
    span_id: str | None = None
    organism: str | None = None
    """Who heard it, unless it is a file."""


class RecordingAdvanced(Payload, frozen=True):
    """Its label is what keeps it from being transcribed, if anything does."""

    topic = "recording.advanced"

    id: str
    state: RecordingState
    heard_ms: int = 0
    length_ms: int | None = None
    messages: int = 0
    voices: int = 0
    """How many its conversation has had by now."""


class Cover(Struct, frozen=True, omit_defaults=True):
    scope: str
    conversation: str
    at: datetime
    at_end: bool = False
    name: str | None = None


@dataclass(frozen=True)
class Recording:
    received: RecordingReceived
    received_at: datetime
    actor: str
    cover: Cover | None
    """None once it is erased."""
    standing: RecordingAdvanced
    problem: str | None

    @property
    def id(self) -> str:
        return self.received.id


def recording_stream(id: str) -> UUID:
    return stream_id("recording", "", id)


def trace_of(episodes: Iterable[Episode]) -> tuple[str | None, str | None]:
    """The trace and the step beneath which the lane goes on, if one recording is among these."""
    found = {(it.ids.trace_id, it.ids.span_id) for it in episodes if it.names.key.startswith(KEY)}
    return found.pop() if len(found) == 1 else (None, None)
