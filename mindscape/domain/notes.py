"""A note: something said about a run, a trace or a span, which is no work of its own."""

from enum import StrEnum

from mindscape.domain.events import Payload


class NoteKind(StrEnum):
    TITLE = "title"
    CONTEXT = "context"
    INPUT = "input"
    OUTPUT = "output"
    CHECKPOINT = "checkpoint"
    LINK = "link"
    RECORD = "record"


class NoteObserved(Payload, frozen=True):
    """Its content has the shape of a span's."""

    topic = "note.observed"

    kind: NoteKind
    at_ns: int
    service: str
    run_id: str | None = None
    trace_id: str | None = None
    span_id: str | None = None
