"""Every read of what was recorded hangs here."""

from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry

from mindscape.application.services import Services
from mindscape.domain import usage as domain
from mindscape.domain.access import Principal, Right
from mindscape.domain.instants import from_micros
from mindscape.domain.night.schedule import checked_time_zone
from mindscape.graphql.board.boards import BoardReads
from mindscape.graphql.caller import caller_of
from mindscape.graphql.causes import CauseReads
from mindscape.graphql.comparisons import ComparisonReads
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.control.actions import ActionReads
from mindscape.graphql.control.dimensions import DimensionReads
from mindscape.graphql.control.overrides import OverrideReads
from mindscape.graphql.control.policies import PolicyReads
from mindscape.graphql.control.results import ResultReads
from mindscape.graphql.control.setpoints import SetpointReads
from mindscape.graphql.control.trust import TrustReads
from mindscape.graphql.cost import CostReads
from mindscape.graphql.describing import argument, object_type, resolver
from mindscape.graphql.events import Event, Topics, event_type
from mindscape.graphql.filters import Since, Until, criteria_of, micros, selection_of
from mindscape.graphql.meditation.lessons import LessonReads
from mindscape.graphql.meditation.proposals import ProposalReads
from mindscape.graphql.meditation.reports import MeditationReads
from mindscape.graphql.memory.communities import CommunityReads
from mindscape.graphql.memory.episodes import EpisodeReads
from mindscape.graphql.memory.graph import GraphReads
from mindscape.graphql.memory.recall import RecallReads
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.morning.briefing import BriefingReads
from mindscape.graphql.morning.intentions import IntentionReads
from mindscape.graphql.morning.nudges import NudgeReads
from mindscape.graphql.night.archive import ArchiveReads
from mindscape.graphql.night.dreams import DreamReads
from mindscape.graphql.portals import PortalReads
from mindscape.graphql.prices import Price, price_types
from mindscape.graphql.runs import Filter, Run, run_connection, run_type
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.talk.narration import NarrationReads
from mindscape.graphql.talk.pattern_library import PatternReads
from mindscape.graphql.talk.persona import PersonaReads
from mindscape.graphql.talk.threads import ThreadReads
from mindscape.graphql.timeline import TimelineReads
from mindscape.graphql.traces import Trace, trace_connection, trace_type
from mindscape.graphql.usage import (
    TimeZone,
    Usage,
    UsageGroup,
    usage_groups_type,
    usage_type,
)
from mindscape.graphql.vault.links import LinkReads
from mindscape.graphql.view import ClosedView, View
from mindscape.projections.events import event_count, event_page
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.summaries import first_start
from mindscape.projections.traces.usage import Grouping, usage_groups

Service = Annotated[str | None, argument("Only spans of this service.name.")]
RunId = Annotated[strawberry.ID | None, argument("Only the traces of this run: OTLP's conversation id.")]
TraceId = Annotated[strawberry.ID | None, argument("Only this trace.")]


@object_type
class Mind(
    ThreadReads,
    PersonaReads,
    PatternReads,
    DreamReads,
    MeditationReads,
    ProposalReads,
    LessonReads,
    TrustReads,
    ActionReads,
    GraphReads,
    CommunityReads,
    EpisodeReads,
    RecallReads,
    ArchiveReads,
    LinkReads,
    BoardReads,
    IntentionReads,
    NudgeReads,
    BriefingReads,
    ComparisonReads,
    CauseReads,
    TimelineReads,
    PolicyReads,
    PortalReads,
    CostReads,
    OverrideReads,
    ResultReads,
    SetpointReads,
    DimensionReads,
    NarrationReads,
):
    """A workspace as of one instant and one position: as if rebuilt from only the events within both."""

    @resolver
    def position(self) -> BigInt:
        """The last event known to every field of this mind."""
        return BigInt(self.memory.snapshot.position)

    @resolver
    def at(self) -> datetime:
        """The instant viewed: the given one, or else the server's time of the request."""
        return from_micros(self.memory.snapshot.now)

    @resolver
    async def began_at(self) -> datetime | None:
        """The start of the earliest span; null if there is none."""
        start = await first_start(self.view.snapshot)
        return None if start is None else from_micros(start)

    @resolver
    async def usage(
        self,
        service: Service = None,
        run_id: RunId = None,
        trace_id: TraceId = None,
        since: Since = None,
        until: Until = None,
    ) -> Usage:
        """Totals of spans, calls, tokens and cost."""
        groups = await usage_groups(
            self.view.snapshot,
            await self.view.prices(),
            selection_of(service, since, until),
            run_id=run_id,
            trace_id=trace_id and trace_id.lower(),
        )
        return usage_type(groups.get(None) or domain.Usage())

    @resolver
    async def usage_by(
        self,
        by: Annotated[Grouping, argument("What to group by.")],
        time_zone: TimeZone = "UTC",
        service: Service = None,
        run_id: RunId = None,
        trace_id: TraceId = None,
        since: Since = None,
        until: Until = None,
    ) -> list[UsageGroup]:
        """Usage in groups: days in order, all others with the costliest first."""
        groups = await usage_groups(
            self.view.snapshot,
            await self.view.prices(),
            selection_of(service, since, until),
            run_id=run_id,
            trace_id=trace_id and trace_id.lower(),
            by=by,
            time_zone=checked_time_zone(time_zone),
        )
        return usage_groups_type(by, groups)

    @resolver
    async def trace(self, id: Annotated[strawberry.ID, argument("The trace id in hex.")]) -> Trace | None:
        """One trace; null if none of its spans has begun."""
        summary = await self.view.traces.load(id.lower())
        return None if summary is None else trace_type(self.view, summary)

    @resolver
    async def traces(
        self,
        filter: Filter = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Trace]:
        """Traces, newest first. Mindscape's own are left out unless a service or an agent is named."""
        chosen = window(self.view.settings, first, after, last, before)
        return await trace_connection(self.view, await criteria_of(self.view, filter), chosen)

    @resolver
    async def run(self, id: Annotated[strawberry.ID, argument("The conversation id.")]) -> Run | None:
        """One run; null if none of its traces has begun."""
        summary = await self.view.runs.load(id)
        return None if summary is None else run_type(self.view, summary)

    @resolver
    async def runs(
        self,
        filter: Filter = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Run]:
        """Runs, the one with the newest trace first. A trace without a conversation id is in no run."""
        chosen = window(self.view.settings, first, after, last, before)
        return await run_connection(self.view, await criteria_of(self.view, filter), chosen)

    @resolver
    async def prices(self) -> list[Price]:
        """The rates of the models seen so far, and the owner's own."""
        return price_types(await self.view.prices())

    @resolver
    async def events(
        self,
        topics: Topics = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Event]:
        """The log itself, by position."""
        snapshot = self.view.snapshot
        page = await event_page(snapshot, topics, window(self.view.settings, first, after, last, before))
        events = [event_type(self.view, row) for _, row in page.entries]
        return connection(page, events, partial(event_count, snapshot, topics))


def mind_type(snapshot: Snapshot, reader: Principal, services: Services) -> Mind:
    view = View(snapshot, services.settings) if reader.may(Right.READ) else ClosedView(reader)
    return Mind(view=view, memory=MemoryView(snapshot, reader, services))


@object_type
class MindQueries:
    @resolver
    async def mind(
        self,
        info: strawberry.Info,
        at: Annotated[datetime | None, argument("Only what had happened by this instant.")] = None,
        position: Annotated[
            BigInt | None, argument("Only what was known by this event. It is waited for, up to 5 s.")
        ] = None,
    ) -> Mind:
        """Everything that had happened by `at` and was known by `position`. Both default to no bound.

        An agent's token may read only its memory, its trust, the boards and the setpoints.
        """
        caller = caller_of(info)
        principal = await caller.identify(Right.RECALL)
        snapshot = await caller.services.reader.snapshot(principal, micros(at), position)
        return mind_type(snapshot, principal, caller.services)
