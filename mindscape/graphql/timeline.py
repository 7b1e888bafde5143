import asyncio
from dataclasses import replace
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

import strawberry

from mindscape.domain.errors import Refused
from mindscape.domain.night.schedule import checked_time_zone
from mindscape.domain.timeline import Period, TimelineLevel, periods_of, read_bucket_id, steps_below
from mindscape.graphql.briefs import SpanBrief, brief
from mindscape.graphql.buckets import TimelineBucket, merged, period_bucket, span_bucket
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, object_type, resolver
from mindscape.graphql.filters import Since, Until, selection_of
from mindscape.graphql.usage import TimeZone
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.traces import timeline
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.tables import as_number

Buckets = Connection[TimelineBucket]
MilestonesOnly = Annotated[bool, argument("Only MILESTONE spans and the roots of traces.")]


async def _periods(
    view: View, level: TimelineLevel, selection: Selection, zone: ZoneInfo, chosen: Window
) -> Buckets:
    periods = periods_of(level, await timeline.busy_slots(view.snapshot, selection), zone)
    page = chosen.slice(periods, lambda period: str(period.start))
    shown = [period for _, period in page.entries]
    work = await timeline.work_in_periods(view.snapshot, await view.prices(), selection, shown)
    return connection(page, list(map(period_bucket, shown, work)), len(periods))


async def _milestones(view: View, selection: Selection, zone: ZoneInfo, chosen: Window) -> Buckets:
    snapshot, prices = view.snapshot, await view.prices()
    page = await timeline.milestone_page(snapshot, selection, chosen)
    rows = [row for _, row in page.entries]
    waterfalls = await view.waterfalls.load_many(row.trace_id for row in rows)
    # For each, the ids of its spans; or None if that is all of its trace, as it mostly is.
    extents: list[set[str] | None] = []
    for row, spans in zip(rows, waterfalls, strict=True):
        below = steps_below(spans, row.span_id)
        extents.append(
            None if len(below) + 1 == len(spans) else {row.span_id, *(s.span.span_id for s in below)}
        )
    pairs = list(zip(rows, extents, strict=True))
    of_traces, of_spans, briefs = await asyncio.gather(
        timeline.work_of_traces(snapshot, prices, {row.trace_id for row, ids in pairs if ids is None}),
        timeline.work_of_spans(snapshot, prices, {row.trace_id for row, ids in pairs if ids}),
        asyncio.gather(*(brief(view, tuple(row.parts)) for row in rows)),
    )
    works = (
        merged(of_spans[row.trace_id, as_number(id)] for id in ids) if ids else of_traces[row.trace_id]
        for row, ids in pairs
    )
    buckets = [span_bucket(TimelineLevel.MILESTONE, *each, zone) for each in zip(briefs, works, strict=True)]
    return connection(page, buckets, partial(timeline.milestone_count, snapshot, selection))


async def _micro_steps(
    view: View, trace_id: str, span_id: str, selection: Selection, zone: ZoneInfo, chosen: Window
) -> Buckets:
    below = (row.span for row in steps_below(await view.waterfalls.load(trace_id), span_id))
    steps = [span for span in below if selection.since <= span.start_ns // 1000 < selection.until]
    steps.sort(key=lambda span: span.start_ns)
    page = chosen.slice(steps, lambda span: span.span_id)
    numbers = [as_number(span.span_id) for _, span in page.entries]
    work, briefs = await asyncio.gather(
        timeline.work_of_spans(view.snapshot, await view.prices(), [trace_id], numbers),
        asyncio.gather(*(brief(view, tuple(span.parts)) for _, span in page.entries)),
    )
    buckets = [
        span_bucket(TimelineLevel.MICRO_STEP, span, work[trace_id, number], zone)
        for span, number in zip(briefs, numbers, strict=True)
    ]
    return connection(page, buckets, len(steps))


async def _outermost(view: View, selection: Selection, *, last: bool, milestone: bool) -> SpanBrief | None:
    row = await timeline.outermost_span(view.snapshot, selection, last=last, milestone=milestone)
    return None if row is None else await brief(view, tuple(row.parts))


@object_type
class TimelineReads:
    view: strawberry.Private[View]

    @resolver
    async def first_span(
        self, since: Since = None, until: Until = None, milestone: MilestonesOnly = False
    ) -> SpanBrief | None:
        """The first span to begin in a period: what happens next after an instant. Null if none does."""
        return await _outermost(self.view, selection_of(None, since, until), last=False, milestone=milestone)

    @resolver
    async def last_span(
        self, since: Since = None, until: Until = None, milestone: MilestonesOnly = False
    ) -> SpanBrief | None:
        """The last span to begin in a period: what happened just before an instant. Null if none does."""
        return await _outermost(self.view, selection_of(None, since, until), last=True, milestone=milestone)

    @resolver
    async def timeline(
        self,
        within: Annotated[
            strawberry.ID | None, argument("Only what lies in the bucket with this id.")
        ] = None,
        level: Annotated[
            TimelineLevel | None, argument("By default the one below `within`, or else YEAR.")
        ] = None,
        time_zone: TimeZone = "UTC",
        since: Since = None,
        until: Until = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[TimelineBucket]:
        """
        The buckets of one level, oldest first. Empty periods are left out. A period's milestones include
        those that began up to a day earlier and went on into it.
        """
        view, zone = self.view, ZoneInfo(checked_time_zone(time_zone))
        chosen, selection = (
            window(view.settings, first, after, last, before),
            selection_of(None, since, until),
        )
        outer = None if within is None else read_bucket_id(within, zone)
        if isinstance(outer, Period):
            level = level or list(TimelineLevel)[outer.level.depth + 1]
            if level.depth < outer.level.depth:
                raise Refused(f"No {level} lies within one {outer.level}.", field="level")
            selection = replace(
                selection, since=max(selection.since, outer.start), until=min(selection.until, outer.end)
            )
        elif outer is not None:
            if level not in (None, TimelineLevel.MICRO_STEP):
                raise Refused("Only micro-steps lie within a milestone.", field="level")
            return await _micro_steps(view, *outer, selection, zone, chosen)
        if level is TimelineLevel.MICRO_STEP:
            raise Refused("Micro-steps lie within a milestone. Pass its id as `within`.", field="within")
        if level is TimelineLevel.MILESTONE:
            return await _milestones(view, selection, zone, chosen)
        return await _periods(view, level or TimelineLevel.YEAR, selection, zone, chosen)
