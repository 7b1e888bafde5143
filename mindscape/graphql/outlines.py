"""A whole waterfall in one answer, and the words for the rows of it that are in view."""

import asyncio
from typing import Any

from mindscape.domain.errors import LimitExceeded
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.traces import TraceStatus
from mindscape.domain.usage import Usage
from mindscape.domain.waterfall import Row
from mindscape.graphql.briefs import SpanBrief, brief
from mindscape.graphql.spans import SpanStatus
from mindscape.graphql.view import View
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.outlines import parts_by_span, usage_by_span
from mindscape.projections.traces.summaries import PlacedSpan

_KINDS = {kind.value: kind.name for kind in SpanKind}
_STATUSES = {status.value: status.name for status in SpanStatus}


async def outline_of(view: View, trace: AnyRow) -> list[list[Any]]:
    """Plain lists: resolving typed fields one by one takes seconds for a long trace."""
    prices = await view.prices()
    rows, used = await asyncio.gather(
        view.waterfalls.load(trace.id), usage_by_span(view.snapshot, prices, trace.id)
    )
    cut_ns, now_ns, began_ns = view.snapshot.cut_ns, view.snapshot.now * 1000, trace.start_ns
    abandoned = trace.status != TraceStatus.RUNNING

    def line(row: Row[PlacedSpan]) -> list[Any]:
        span = row.span
        id, status, start_ns, end_ns = span.span_id, span.outcome, span.start_ns, span.end_ns
        if end_ns > cut_ns or status == Outcome.RUNNING:
            status = SpanStatus.UNFINISHED if abandoned else SpanStatus.RUNNING
            end_ns = trace.end_ns if abandoned else max(start_ns, now_ns)
        timing = (start_ns - began_ns) / 1e6, (end_ns - start_ns) / 1e6
        place = id, row.depth, row.detached, row.agent or span.service
        return [*place, _KINDS[span.kind], _STATUSES[status], *timing, *_amounts(used.get(id))]

    return await asyncio.to_thread(lambda: [line(row) for row in rows])


def _amounts(usage: Usage | None) -> tuple[int, float, int]:
    return (0, 0, 0) if usage is None else (usage.tokens, float(usage.priced), usage.unpriced_calls)


async def briefs_of(view: View, trace_id: str, span_ids: list[str]) -> list[SpanBrief]:
    if len(span_ids) > (most := view.settings.max_page_size):
        raise LimitExceeded(f"Name at most {most} spans at once (MINDSCAPE_MAX_PAGE_SIZE).")
    wanted = [id.lower() for id in span_ids]
    found = await parts_by_span(view.snapshot, trace_id, wanted)
    return list(await asyncio.gather(*(brief(view, found[id]) for id in wanted if id in found)))
