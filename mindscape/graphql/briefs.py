"""A span as lists other than its own waterfall show it."""

import asyncio
from datetime import datetime

import strawberry

from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.instants import from_micros
from mindscape.domain.spans import Outcome, SpanKind, SpanObserved
from mindscape.domain.traces import TraceStatus
from mindscape.domain.waterfall import Row
from mindscape.domain.wording import headline
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.spans import Span, SpanStatus, span_types
from mindscape.graphql.view import View
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.content import Parts
from mindscape.projections.traces.summaries import PlacedSpan


@object_type
class SpanBrief:
    """A span outside its waterfall: enough to show it in a list, and to find the rest."""

    trace_id: strawberry.ID = described("Its trace.")
    span_id: strawberry.ID = described("Its id within that trace.")
    position: BigInt = described("Of the event that recorded it; if several did, the most believed.")
    kind: SpanKind = described("What it does.")
    name: str = described("Its first 256 characters.")
    summary: str = described("One line: a prompt's words, a tool with its input, or else its name.")
    status: SpanStatus = described("How it stands.")
    status_message: str | None = described("The start of what its status or exception says.")
    model: str | None = described("The model that it calls.")
    tool: str | None = described("The tool that it runs.")
    started_at: datetime = described("To the microsecond.")
    ended_at: datetime | None = described("Null while it runs, or if it is unfinished.")
    duration_ms: float | None = described("So far, while it runs; null if it is unfinished.")
    input_preview: str | None = described("The start of its input.")
    output_preview: str | None = described("The start of its output.")
    view: strawberry.Private[View]
    payload: strawberry.Private[SpanObserved]

    async def _row(self) -> Row[PlacedSpan]:
        async def index() -> dict[int, Row[PlacedSpan]]:
            return {row.span.parts[0]: row for row in await self.view.waterfalls.load(self.trace_id)}

        return (await self.view.once(("rows", self.trace_id), index))[self.position]

    async def _trace(self) -> AnyRow:
        summary = await self.view.traces.load(self.trace_id)
        assert summary is not None
        return summary

    @resolver
    async def organism(self) -> str:
        """Whose work it is: the nearest agent at or above it, or else its service."""
        span = self.payload
        inherits = span.agent is None and span.parent_id is not None and not isinstance(span, SpanGlimpsed)
        return ((await self._row()).agent if inherits else span.agent) or span.service

    @resolver
    async def run_id(self) -> strawberry.ID | None:
        """The run of its trace."""
        run_id: strawberry.ID | None = (await self._trace()).run_id
        return run_id

    @resolver
    async def span(self) -> Span:
        """The span itself, with its whole input, output and attributes."""
        row, trace = await asyncio.gather(self._row(), self._trace())
        return (await span_types(self.view, [row], trace))[0]


async def brief(view: View, parts: Parts) -> SpanBrief:
    """`parts` are those of a span that the view sees."""
    span, label = await asyncio.gather(view.spans.load(parts), view.labels.load(parts))
    status = SpanStatus.RUNNING if span.end_ns > view.snapshot.cut_ns else SpanStatus(span.outcome)
    if span.outcome is Outcome.RUNNING:
        trace = await view.traces.load(span.trace_id)
        if trace is None or trace.status != TraceStatus.RUNNING:
            status = SpanStatus.UNFINISHED
    ended = status not in (SpanStatus.RUNNING, SpanStatus.UNFINISHED)
    end_ns = span.end_ns if ended else max(span.start_ns, view.snapshot.now * 1000)
    return SpanBrief(
        trace_id=strawberry.ID(span.trace_id),
        span_id=strawberry.ID(span.span_id),
        position=BigInt(parts[0]),
        kind=span.kind,
        name=label.name,
        summary=headline(span, label),
        status=status,
        status_message=label.message if ended else None,
        model=span.model,
        tool=span.tool,
        started_at=from_micros(span.start_ns // 1000),
        ended_at=from_micros(span.end_ns // 1000) if ended else None,
        duration_ms=None if status is SpanStatus.UNFINISHED else (end_ns - span.start_ns) / 1e6,
        input_preview=label.input,
        output_preview=label.output if ended else None,
        view=view,
        payload=span,
    )
