from datetime import datetime
from functools import partial
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from mindscape.domain.instants import from_micros
from mindscape.domain.spans import SpanKind, SpanLabel
from mindscape.domain.traces import Criteria, TraceStatus
from mindscape.graphql.briefs import SpanBrief
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.conversations import (
    ConversationEntry,
    EntryId,
    EntryKinds,
    Subagents,
    conversation_of,
    entry_connection,
    one_entry,
)
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.notes import Kinds, Note, note_connection
from mindscape.graphql.outlines import briefs_of, outline_of
from mindscape.graphql.spans import Span, span_types
from mindscape.graphql.usage import Usage, usage_type
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.lists import trace_count, trace_page


@object_type
class Trace:
    """The spans that share a trace id. Its lead span is its root, or its first while the root is missing."""

    id: strawberry.ID = described("Lower-case hex.")
    run_id: strawberry.ID | None = described("The conversation id of its earliest span that has one.")
    service: str = described("Of its lead span.")
    agent: str | None = described("The first that its spans name.")
    environment: str | None = described("The first that its spans name.")
    status: TraceStatus = described("How it stands.")
    started_at: datetime = described("The start of its earliest span.")
    ended_at: datetime | None = described("The end of its last span; null while it runs.")
    duration_ms: float = described("So far, while it runs.")
    span_count: int = described("Spans that have begun.")
    error_count: int = described("Spans that have failed.")
    view: strawberry.Private[View]
    summary: strawberry.Private[AnyRow]

    async def _labels(self, *spans: list[int] | None) -> list[SpanLabel]:
        return await self.view.labels.load_many(tuple(parts) for parts in spans if parts is not None)

    @resolver
    async def name(self) -> str:
        """Of its lead span."""
        return (await self.view.labels.load(tuple(self.summary.lead))).name

    @resolver
    async def user(self) -> str | None:
        """The first end user that its spans name."""
        return next((label.user for label in await self._labels(self.summary.first_with_user)), None)

    @resolver
    async def project(self) -> str | None:
        """The folder that a coding agent worked in."""
        return next((label.project for label in await self._labels(self.summary.first_with_project)), None)

    @resolver
    async def branch(self) -> str | None:
        """The git branch that it began on."""
        return next((label.branch for label in await self._labels(self.summary.first_with_project)), None)

    @resolver
    async def input_preview(self) -> str | None:
        """The start of its prompt; else of what its first model call was asked, or of its lead's input."""
        return await opening_words(self.view, self.summary)

    @resolver
    async def output_preview(self) -> str | None:
        """The start of what its last model call answered, or else of its lead span's output."""
        labels = await self._labels(
            self.summary.last_call, self.summary.lead if self.summary.lead_ended else None
        )
        return next((label.output for label in labels if label.output), None)

    @resolver
    async def files(self) -> list[str]:
        """The files that it wrote to, in the order of their first change."""
        return (await self.view.trace_changes.load(self.id)).files

    @resolver
    async def commits(self) -> list[str]:
        """The commits that it made, oldest first."""
        return (await self.view.trace_changes.load(self.id)).commits

    @resolver
    async def notes(
        self,
        kinds: Kinds = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Note]:
        """What was said about it or its spans, oldest first."""
        chosen = window(self.view.settings, first, after, last, before)
        return note_connection(self.view, await self.view.trace_notes.load(self.id), kinds, chosen)

    @resolver
    async def incomplete(self) -> bool:
        """Whether its root or another parent is missing, or a span is its own ancestor."""
        return bool(self.summary.rootless_or_looped) or await self.view.has_orphans.load(self.id)

    @resolver
    async def conversation(
        self,
        kinds: EntryKinds = None,
        subagents: Subagents = True,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[ConversationEntry]:
        """What was said and done, oldest first, each message once."""
        chosen = window(self.view.settings, first, after, last, before)
        whole = await conversation_of(self.view, self.run_id, self.id)
        return await entry_connection(self.view, whole, kinds, subagents, chosen)

    @resolver
    async def entry(self, id: EntryId) -> ConversationEntry | None:
        """One entry of its conversation, such as to read its whole text."""
        return await one_entry(self.view, await conversation_of(self.view, self.run_id, self.id), id)

    @resolver
    async def usage(self) -> Usage:
        """Its totals."""
        return usage_type(await self.view.trace_usage.load(self.id))

    @resolver
    async def spans(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[Span]:
        """Its waterfall: depth first, siblings by start and then by id."""
        chosen = window(self.view.settings, first, after, last, before)
        rows = await self.view.waterfalls.load(self.id)
        page = chosen.slice(rows, lambda row: row.span.span_id)
        spans = await span_types(self.view, [row for _, row in page.entries], self.summary)
        return connection(page, spans, len(rows))

    @resolver
    async def outline(self) -> JSON:
        """Its whole waterfall, lean: a list for each span, in the order of `spans`.

        Each holds `id`, `depth`, `detached`, the organism's name, `kind`, `status`, `offsetMs`, `durationMs`,
        and of its own usage: all tokens, the priced calls' cost in dollars, and `unpricedCalls`.
        """
        return JSON(await outline_of(self.view, self.summary))

    @resolver
    async def briefs(
        self, span_ids: Annotated[list[strawberry.ID], argument("In hex; no more than fit on a page.")]
    ) -> list[SpanBrief]:
        """Some of its spans, in the order asked for. Those that it does not have are left out."""
        return await briefs_of(self.view, self.id, list(span_ids))

    @resolver
    async def span(self, id: Annotated[strawberry.ID, argument("In hex.")]) -> Span | None:
        """One of its spans."""
        wanted = id.lower()
        rows = [row for row in await self.view.waterfalls.load(self.id) if row.span.span_id == wanted]
        return next(iter(await span_types(self.view, rows, self.summary)), None)


async def opening_words(view: View, summary: AnyRow) -> str | None:
    spans = [summary.first_call, summary.lead]
    if summary.lead_kind in (SpanKind.PROMPT, SpanKind.COMMAND):
        spans.reverse()
    labels = await view.labels.load_many(tuple(parts) for parts in spans if parts is not None)
    return next((label.input for label in labels if label.input), None)


async def trace_title(view: View, summary: AnyRow) -> str:
    return await opening_words(view, summary) or (await view.labels.load(tuple(summary.lead))).name


def timing(summary: AnyRow) -> dict[str, Any]:
    """The fields that a trace and a run share."""
    status = TraceStatus(summary.status)
    return {
        "id": summary.id,
        "status": status,
        "started_at": from_micros(summary.start_ns // 1000),
        "ended_at": None if status is TraceStatus.RUNNING else from_micros(summary.end_ns // 1000),
        "duration_ms": max(0, summary.end_ns - summary.start_ns) / 1e6,
    }


def trace_type(view: View, summary: AnyRow) -> Trace:
    return Trace(
        **timing(summary),
        span_count=summary.span_count,
        error_count=summary.error_count,
        run_id=summary.run_id,
        service=summary.service,
        agent=summary.agent,
        environment=summary.environment,
        view=view,
        summary=summary,
    )


async def trace_connection(view: View, criteria: Criteria, chosen: Window) -> Connection[Trace]:
    page = await trace_page(view.snapshot, criteria, chosen)
    summaries = await view.traces.load_many(row.id for _, row in page.entries)
    traces = [trace_type(view, summary) for summary in summaries if summary is not None]
    return connection(page, traces, partial(trace_count, view.snapshot, criteria))
