"""Glimpses and notes, with small numbers for ids and seconds from `otlp.NOON` for times."""

from mindscape.domain.glimpses import SpanGlimpsed, Witness
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Glimpse, Note
from tests.support.otlp import nanos, trace_id


def _id(number):
    return None if number is None else f"{number:016x}"


def glimpse(call, kind, *, line=0, trace=1, parent=None, cause=None, start=0, end=1, aliases=(), **fields):
    """`end=None` saw no end. Other keywords are fields of `SpanGlimpsed` or of `Glimpse`."""
    own = {name: fields.pop(name) for name in SpanGlimpsed.__struct_fields__ if name in fields}
    own = {"service": "coder", "witness": Witness.TRANSCRIPT} | own
    own["outcome"] = Outcome.RUNNING if end is None else Outcome(own.get("outcome", "ok"))
    span = SpanGlimpsed(
        trace_id(trace),
        _id(call),
        nanos(start),
        nanos(start if end is None else end),
        parent_id=_id(parent),
        cause_id=_id(cause),
        kind=SpanKind(kind),
        call=_id(call),
        aliases=tuple(_id(1000 + alias) for alias in aliases),
        **own,
    )
    origin = ("test", str(call), f"{own['witness']} {line} {start} {end}")
    return Glimpse(origin=origin, span=span, **{"name": own.get("tool") or kind} | fields)


def note(kind, text, *, at=0, run_id=None, trace=None, span=None, **fields):
    payload = NoteObserved(NoteKind(kind), nanos(at), "coder", run_id, trace and trace_id(trace), _id(span))
    return Note(origin=("test", "note", f"{kind} {text} {at}"), note=payload, output=text, **fields)
