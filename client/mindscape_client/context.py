"""Where in a trace, and in which run, the calling code is."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, Protocol, TypeAlias, TypeVar

from mindscape_client import telemetry

if TYPE_CHECKING:
    from mindscape_client.steps import Step

P = ParamSpec("P")
T = TypeVar("T")

_TRACEPARENT = re.compile(r"[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}")


class Ref(NamedTuple):
    """Names a step, as the parent or the cause of another."""

    trace_id: str
    id: str

    @property
    def traceparent(self) -> str:
        """The W3C header, by which another process can name it."""
        return f"00-{self.trace_id}-{self.id}-01"


class Span(Protocol):
    """OpenTelemetry's."""

    def get_span_context(self) -> Any: ...


Link: TypeAlias = "Step | Ref | Span | str | None"
"""A step, an OpenTelemetry span, or a `traceparent` header."""


class Frame:
    """A `with` block of a step or a run."""

    __slots__ = ("abandoned", "outer", "ref", "run_id", "span", "step")

    def __init__(
        self, outer: Frame | None, step: Step | None, ref: Ref | None, run_id: str | None, span: Any
    ) -> None:
        self.step = step
        self.ref = ref
        self.run_id = run_id
        self.span = span
        """OpenTelemetry's current span at the block's start. Any other must have begun within it."""
        self.outer = outer
        self.abandoned = False

    def leave(self) -> bool:
        """False if it is not the innermost, as when a generator is closed late or from another task."""
        in_order = FRAME.get() is self or innermost() is self
        if in_order:
            FRAME.set(self.outer)
        else:
            self.abandoned = True
        return in_order


FRAME: ContextVar[Frame | None] = ContextVar("mindscape_frame", default=None)


def innermost() -> Frame | None:
    frame = FRAME.get()
    while frame is not None and frame.abandoned:
        frame = frame.outer
    return frame


def place(frame: Frame | None, span: Any) -> tuple[str | None, str | None]:
    """The trace and the parent for a new step: of the frame's step and the span, that which began last."""
    if frame is not None and frame.ref is not None and (span is None or span is frame.span):
        return frame.ref
    if span is None:
        return None, None
    trace_id, id = telemetry.ids_of(span)
    # A span that is not sampled will never arrive.
    return trace_id, id if span.trace_flags & 1 else None


def ref_of(link: Any) -> Ref | None:
    if issubclass(type(link), str):
        found = _TRACEPARENT.match(link.strip())
        return Ref(found[1], found[2]) if found else None
    if hasattr(link, "get_span_context"):
        span = link.get_span_context()
        return Ref(*telemetry.ids_of(span)) if span.is_valid else None
    ref = getattr(link, "ref", link)
    return ref if isinstance(ref, Ref) and _TRACEPARENT.fullmatch(ref.traceparent) else None


def current_step() -> Step | None:
    """The step whose block or decorated function is running."""
    frame = innermost()
    return frame.step if frame else None


def carry(function: Callable[P, T]) -> Callable[P, T]:
    """For a thread or an executor: wherever it is called, the function runs within the present step."""
    context = copy_context()

    @wraps(function)
    def carried(*args: P.args, **kwargs: P.kwargs) -> T:
        return context.copy().run(function, *args, **kwargs)

    return carried
