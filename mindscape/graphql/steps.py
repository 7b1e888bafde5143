import asyncio
from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry

from mindscape.domain.errors import Refused
from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.portals import portal_of
from mindscape.domain.spans import Outcome, SpanKind, SpanLabel, SpanObserved
from mindscape.domain.traces import TraceStatus
from mindscape.domain.wording import headline
from mindscape.graphql.connections import Connection, connection
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.explanations import Explained
from mindscape.graphql.spans import Span, SpanStatus, span_types
from mindscape.graphql.view import View
from mindscape.projections.organisms.steps import MOST_MEASURED, Choice, figures, step_count, step_page
from mindscape.projections.paging import Window
from mindscape.projections.traces.content import Parts

Kinds = Annotated[list[SpanKind] | None, argument("Only spans of these kinds.")]


@object_type
class Step(Explained):
    """A span apart from its trace: what an organism did, thought, decided, withheld or changed."""

    id: strawberry.ID = described("The span's id.")
    trace_id: strawberry.ID = described("Its trace.")
    parent_id: strawberry.ID | None = described("The span that it is part of.")
    organism: strawberry.ID = described("The agent that it names, or else its service.")
    kind: SpanKind = described("What it is.")
    name: str = described("Its first 256 characters.")
    summary: str = described("One line: a prompt's words, a tool with its input, or else its name.")
    portal_id: strawberry.ID | None = described("The portal that it goes through, if it runs a tool.")
    started_at: datetime = described("To the microsecond.")
    ended_at: datetime | None = described("Null until it has ended.")
    duration_ms: float | None = described("Null until it has ended.")
    status_message: str | None = described("The start of what its error says.")
    input_preview: str | None = described("The start of its input.")
    output_preview: str | None = described("The start of its output.")
    outcome: strawberry.Private[Outcome]

    @resolver
    async def status(self) -> SpanStatus:
        """How it stands."""
        if self.ends_later:
            return SpanStatus.RUNNING
        if self.outcome is Outcome.RUNNING:
            trace = await self.view.traces.load(self.trace_id)
            if trace is None or trace.status != TraceStatus.RUNNING:
                return SpanStatus.UNFINISHED
        return SpanStatus(self.outcome)

    @resolver
    async def span(self) -> Span | None:
        """All of it, as a row of its trace's waterfall. This reads the whole trace."""
        view = self.view
        trace, rows = await asyncio.gather(
            view.traces.load(self.trace_id), view.waterfalls.load(self.trace_id)
        )
        own = [row for row in rows if row.span.span_id == self.id]
        return None if trace is None else next(iter(await span_types(view, own, trace)), None)


@object_type
class Statistics:
    """Of the spans that began in a window and have ended. Those that took no time have no latency."""

    since: datetime = described("The start of the window.")
    truncated: bool = described(f"The window was shortened to hold only the latest {MOST_MEASURED} events.")
    count: int = described("How many there are.")
    errors: int = described("How many of them failed.")
    error_rate: float | None = described("From 0 to 1; null if there is none.")
    p50_ms: float | None = described("Half of them took at most this long.", name="p50Ms")
    p95_ms: float | None = described("95 in 100 did.", name="p95Ms")
    p99_ms: float | None = described("99 in 100 did.", name="p99Ms")


async def step_connection(view: View, choice: Choice, chosen: Window) -> Connection[Step]:
    page = await step_page(view.snapshot, choice, chosen)
    parts = [each for _, each in page.entries]
    spans, labels = await asyncio.gather(view.spans.load_many(parts), view.labels.load_many(parts))
    steps = [_step(view, *each) for each in zip(parts, spans, labels, strict=True)]
    return connection(page, steps, partial(step_count, view.snapshot, choice))


def _step(view: View, parts: Parts, span: SpanObserved, label: SpanLabel) -> Step:
    ends_later = span.end_ns > view.snapshot.cut_ns
    ended = not ends_later and span.outcome is not Outcome.RUNNING
    tool = span.tool if span.kind is SpanKind.TOOL else None
    return Step(
        id=strawberry.ID(span.span_id),
        trace_id=strawberry.ID(span.trace_id),
        parent_id=None if span.parent_id is None else strawberry.ID(span.parent_id),
        organism=strawberry.ID(span.agent or span.service),
        kind=span.kind,
        name=label.name,
        summary=headline(span, label),
        portal_id=None if tool is None else strawberry.ID(portal_of(tool).id),
        started_at=from_micros(span.start_ns // 1000),
        ended_at=from_micros(span.end_ns // 1000) if ended else None,
        duration_ms=(span.end_ns - span.start_ns) / 1e6 if ended else None,
        status_message=label.message if ended else None,
        input_preview=label.input,
        output_preview=label.output if ended else None,
        outcome=span.outcome,
        view=view,
        parts=parts,
        ends_later=ends_later,
    )


async def statistics_of(view: View, choice: Choice, seconds: int) -> Statistics:
    if seconds < 1:
        raise Refused("A window is at least 1 second long.")
    found = await figures(view.snapshot, choice, seconds * SECOND)
    p50, p95, p99 = [micros / 1000 for micros in found.percentiles] if found.percentiles else [None] * 3
    return Statistics(
        since=from_micros(found.since),
        truncated=found.truncated,
        count=found.count,
        errors=found.errors,
        error_rate=found.errors / found.count if found.count else None,
        p50_ms=p50,
        p95_ms=p95,
        p99_ms=p99,
    )
