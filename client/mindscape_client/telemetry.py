"""OpenTelemetry, if the agent has imported it. The client never does."""

import sys
from typing import Any

_last: tuple[Any, tuple[str, str]] = (None, ("", ""))


def current_span() -> Any:
    """The current span's `SpanContext`, if it is valid."""
    trace = sys.modules.get("opentelemetry.trace")
    if trace is None:
        return None
    try:
        span = trace.get_current_span().get_span_context()
        return span if span is _last[0] or span.is_valid else None
    except Exception:
        return None  # Another thread may be half-way through the import.


def ids_of(span: Any) -> tuple[str, str]:
    global _last
    known, ids = _last
    if span is not known:
        ids = span.trace_id.to_bytes(16, "big").hex(), span.span_id.to_bytes(8, "big").hex()
        _last = span, ids
    return ids


def adopt(trace_id: str, id: str, inner: Any) -> tuple[Any, Any]:
    """A context in which new spans take a step for their parent, and the step's `SpanContext`."""
    trace = sys.modules.get("opentelemetry.trace")
    if trace is None:
        return None, None
    # The agent's own choice of what to sample stands.
    flags, state = (inner.trace_flags, inner.trace_state) if inner else (trace.TraceFlags(1), None)
    span = trace.SpanContext(int(trace_id, 16), int(id, 16), False, flags, state)
    return trace.set_span_in_context(trace.NonRecordingSpan(span)), span


def switch(context: Any) -> Any:
    """Returns the context before. Unlike a token, that can be put back from any task."""
    module = sys.modules["opentelemetry.context"]
    before = module.get_current()
    module.attach(context)
    return before
