import asyncio
from datetime import datetime
from enum import StrEnum
from typing import Any

import strawberry
from strawberry.scalars import JSON

from mindscape.domain.instants import from_micros
from mindscape.domain.spans import Outcome, SpanKind, SpanLabel, SpanObserved
from mindscape.domain.traces import TraceStatus
from mindscape.domain.waterfall import Row
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.memory.reminders import Reminded
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.usage import Usage, usage_type
from mindscape.graphql.view import View
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.summaries import PlacedSpan


class SpanStatus(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    OK = "ok"
    ERROR = "error"
    UNFINISHED = "unfinished"


describe_enum(
    SpanStatus,
    "How a span stands at the instant viewed.",
    RUNNING="It has begun and not ended.",
    WAITING="It paused its run to wait for a person.",
    OK="It ended without failing.",
    ERROR="It failed.",
    UNFINISHED="Its end was never seen, and its trace has been silent for ten minutes.",
)
describe_enum(
    SpanKind,
    "What a span does, in whichever dialect it was sent.",
    AGENT="Runs an agent.",
    LLM="Calls a language model.",
    EMBEDDING="Calls an embedding model.",
    TOOL="Runs a tool.",
    RETRIEVAL="Retrieves or reranks documents.",
    MEMORY="Reads or writes an agent's memory.",
    STEP="A workflow, chain or step.",
    PROMPT="A turn that a person's prompt began.",
    COMMAND="A turn that a slash command or a shell command began.",
    COMPACTION="Sums up a conversation that has outgrown the model's context.",
    MILESTONE="A meaningful unit of an organism's work.",
    MICRO_STEP="One small step within a milestone.",
    THOUGHT="A remark of an organism on what it is doing.",
    DECISION="A choice among options.",
    WITHHELD="Something that an organism chose not to do.",
    CHANGE="Something that changed as a result of an organism's work.",
    OTHER="None of these.",
)


@object_type
class Span(Reminded):
    """One piece of work, as a row of its trace's waterfall. Its result shows only from its end."""

    id: strawberry.ID = described("Lower-case hex; unique within its trace.")
    parent_id: strawberry.ID | None = described("As sent, even if that span is missing.")
    position: BigInt = described("Of the event that recorded it; if several did, the most believed.")
    depth: int = described("0 for a root.")
    detached: bool = described("Shown as a root because its parent is missing, or is also its descendant.")
    name: str = described("Its first 256 characters.")
    kind: SpanKind = described("What it does.")
    status: SpanStatus = described("How it stands.")
    status_message: str | None = described("The start of what its status or exception says.")
    service: str = described("OTLP's service.name.")
    agent: str | None = described("Its own, or that of the nearest span above it in the same service.")
    provider: str | None = described("The model's provider, as sent.")
    model: str | None = described("The model that answered, or else the one asked for.")
    tool: str | None = described("The tool that it runs.")
    started_at: datetime = described("To the microsecond.")
    ended_at: datetime | None = described("Null while it runs, or if it is unfinished.")
    start_unix_nano: str = described("The exact start: nanoseconds since 1970, in digits.")
    offset_ms: float = described("From the start of its trace.")
    duration_ms: float = described("So far, while it runs; to the end of its trace, if it is unfinished.")
    input_preview: str | None = described(
        "The start of its input; for a model call, of the last user message."
    )
    output_preview: str | None = described("The start of its output.")
    trace_id: strawberry.Private[str]

    async def _once_ended(self, part: str) -> Any:
        return None if self.ends_later else getattr(await self._body(), part)

    @resolver
    async def usage(self) -> Usage:
        """What this span itself adds to the totals: no tokens, if a span below it reports its own."""
        return usage_type(await self.view.span_usage.load((self.trace_id, self.id)))

    @resolver
    async def input(self) -> str | None:
        """Its whole input, often JSON. It can be megabytes long, so ask for one span at a time."""
        body = await self._body()
        return body.text_of(body.input)

    @resolver
    async def output(self) -> str | None:
        """Its whole output, often JSON."""
        return (await self._body()).text_of(await self._once_ended("output"))

    @resolver
    async def attributes(self) -> JSON | None:
        """An object of every attribute as sent, secrets masked; null while it runs."""
        return JSON(await self._once_ended("attributes"))

    @resolver
    async def events(self) -> JSON | None:
        """Its span events, each with `name`, `timeUnixNano` and `attributes`; null while it runs."""
        return JSON(await self._once_ended("events"))

    @resolver
    async def links(self) -> JSON | None:
        """A list of its links, each with `traceId`, `spanId` and `attributes`."""
        return JSON((await self._body()).links)

    @resolver
    async def resource(self) -> JSON | None:
        """An object of its sender's attributes."""
        return JSON((await self._body()).resource)

    @resolver
    async def scope(self) -> JSON | None:
        """The library that made it: `name`, `version` and `attributes`."""
        return JSON((await self._body()).scope)


async def span_types(view: View, rows: list[Row[PlacedSpan]], trace: AnyRow) -> list[Span]:
    """`rows` are from the waterfall of the trace with this summary."""
    parts = [tuple(row.span.parts) for row in rows]
    loading = view.spans.load_many(parts), view.labels.load_many(parts)
    spans, labels = await asyncio.gather(*loading)
    return [_span(view, *each, trace) for each in zip(rows, spans, labels, strict=True)]


def _span(view: View, row: Row[PlacedSpan], span: SpanObserved, label: SpanLabel, trace: AnyRow) -> Span:
    ends_later = span.end_ns > view.snapshot.cut_ns
    ended = not ends_later and span.outcome is not Outcome.RUNNING
    status = SpanStatus.RUNNING if ends_later else SpanStatus(span.outcome)
    end_ns = span.end_ns if ended else max(span.start_ns, view.snapshot.now * 1000)
    if status is SpanStatus.RUNNING and trace.status != TraceStatus.RUNNING and trace.gives_up is None:
        status, end_ns = SpanStatus.UNFINISHED, trace.end_ns
    return Span(
        id=strawberry.ID(span.span_id),
        parent_id=None if span.parent_id is None else strawberry.ID(span.parent_id),
        position=BigInt(row.span.parts[0]),
        depth=row.depth,
        detached=row.detached,
        name=label.name,
        kind=span.kind,
        status=status,
        status_message=label.message if ended else None,
        service=span.service,
        agent=row.agent,
        provider=span.provider,
        model=span.model,
        tool=span.tool,
        started_at=from_micros(span.start_ns // 1000),
        ended_at=from_micros(span.end_ns // 1000) if ended else None,
        start_unix_nano=str(span.start_ns),
        offset_ms=(span.start_ns - trace.start_ns) / 1e6,
        duration_ms=(end_ns - span.start_ns) / 1e6,
        input_preview=label.input,
        output_preview=label.output if ended else None,
        view=view,
        ends_later=ends_later,
        trace_id=span.trace_id,
        parts=tuple(row.span.parts),
    )
