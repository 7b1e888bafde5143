from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry

from mindscape.domain.traces import Criteria, TraceStatus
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
from mindscape.graphql.filters import TraceFilter, criteria_of
from mindscape.graphql.notes import Kinds, Note, note_connection
from mindscape.graphql.traces import Trace, timing, trace_connection, trace_title, trace_type
from mindscape.graphql.usage import Usage, usage_type
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.details import Changes, joined
from mindscape.projections.traces.runs import run_count, run_page

Filter = Annotated[TraceFilter | None, argument("Only those that match.")]


@object_type
class Run:
    """One conversation with its subagents: the traces that share a conversation id."""

    id: strawberry.ID = described("The conversation id, as sent.")
    status: TraceStatus = described("Of its latest trace.")
    started_at: datetime = described("The start of its earliest span.")
    ended_at: datetime | None = described("The end of its last span; null while it runs.")
    duration_ms: float = described("From first to last, pauses included.")
    trace_count: int = described("Its traces.")
    view: strawberry.Private[View]
    first_trace_id: strawberry.Private[str]

    @resolver
    async def span_count(self) -> int:
        """Spans that have begun."""
        return (await self.view.run_usage.load(self.id)).spans

    @resolver
    async def error_count(self) -> int:
        """Spans that have failed."""
        return (await self.view.run_usage.load(self.id)).errors

    @resolver
    async def first_trace(self) -> Trace:
        """The trace that opened it, which gives its name, agent, user and first words."""
        summary = await self.view.traces.load(self.first_trace_id)
        assert summary is not None
        return trace_type(self.view, summary)

    @resolver
    async def title(self) -> str:
        """The latest title that it was given, or else the start of its first prompt."""
        return await run_title(self.view, self.id)

    @resolver
    async def project(self) -> str | None:
        """The folder that a coding agent began in."""
        return (await self.view.run_headings.load(self.id)).project

    @resolver
    async def branch(self) -> str | None:
        """The git branch that it began on."""
        return (await self.view.run_headings.load(self.id)).branch

    @resolver
    async def files(self) -> list[str]:
        """The files that it wrote to, in the order of their first change."""
        return (await run_changes(self.view, self.id)).files

    @resolver
    async def commits(self) -> list[str]:
        """The commits that it made, oldest first."""
        return (await run_changes(self.view, self.id)).commits

    @resolver
    async def notes(
        self,
        kinds: Kinds = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Note]:
        """What was said about it, oldest first."""
        chosen = window(self.view.settings, first, after, last, before)
        return note_connection(self.view, await self.view.run_notes.load(self.id), kinds, chosen)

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
        whole = await conversation_of(self.view, self.id)
        return await entry_connection(self.view, whole, kinds, subagents, chosen)

    @resolver
    async def entry(self, id: EntryId) -> ConversationEntry | None:
        """One entry of its conversation, such as to read its whole text."""
        return await one_entry(self.view, await conversation_of(self.view, self.id), id)

    @resolver
    async def usage(self) -> Usage:
        """Its totals."""
        return usage_type(await self.view.run_usage.load(self.id))

    @resolver
    async def traces(
        self,
        filter: Filter = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Trace]:
        """Its traces, newest first."""
        criteria = replace(await criteria_of(self.view, filter), run_id=self.id)
        return await trace_connection(
            self.view, criteria, window(self.view.settings, first, after, last, before)
        )


async def run_title(view: View, id: str) -> str:
    if title := (await view.run_headings.load(id)).title:
        return title
    first = await view.traces.load((await view.run_traces.load(id))[0].trace_id)
    assert first is not None
    return await trace_title(view, first)


async def run_changes(view: View, id: str) -> Changes:
    return joined(await view.trace_changes.load_many(row.trace_id for row in await view.run_traces.load(id)))


def run_type(view: View, summary: AnyRow) -> Run:
    return Run(
        **timing(summary), trace_count=summary.trace_count, view=view, first_trace_id=summary.first_trace
    )


async def run_connection(view: View, criteria: Criteria, chosen: Window) -> Connection[Run]:
    page = await run_page(view.snapshot, criteria, chosen)
    summaries = await view.runs.load_many(row.id for _, row in page.entries)
    runs = [run_type(view, summary) for summary in summaries if summary is not None]
    return connection(page, runs, partial(run_count, view.snapshot, criteria))
