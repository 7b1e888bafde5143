"""What happened when: periods from the rollups, and milestones from the spans."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ARRAY, BigInteger, Select, and_, func, literal, or_, select, true, union_all

from mindscape.domain.instants import DAY
from mindscape.domain.prices import SLOT, PriceBook
from mindscape.domain.spans import SpanKind
from mindscape.domain.timeline import Period
from mindscape.domain.usage import Usage
from mindscape.projections.log import among, each
from mindscape.projections.paging import Page, Window
from mindscape.projections.snapshot import AnyRow, Snapshot, nanos
from mindscape.projections.traces.membership import any_row, opens_trace, parts_of, visible, within
from mindscape.projections.traces.rollups import Selection, rolled_up, with_traces
from mindscape.projections.traces.tables import NAME, openings, spans
from mindscape.projections.traces.usage import Grouping, key_for, shares_of, total

LONGEST_MILESTONE = DAY
"""One that began longer before a period is not looked for in it."""

Work = dict[str, Usage]
"""By organism."""

_WHOSE = ("agent", "service")
_organism = key_for(Grouping.AGENT, "UTC")
_IS_MILESTONE = or_(spans.c.parent_id.is_(None), spans.c.kind == SpanKind.MILESTONE.value)


async def busy_slots(snapshot: Snapshot, selection: Selection) -> list[int]:
    """The quarter-hours in which a span began."""
    c = rolled_up(snapshot, selection).c
    busy = select(c.slot_us).group_by(c.slot_us).having(func.sum(c.spans) > 0).subquery()
    [(slots,)] = await snapshot.rows(select(func.array_agg(busy.c.slot_us)), NAME)
    return list(slots or ())


async def outermost_span(
    snapshot: Snapshot, selection: Selection, *, last: bool, milestone: bool
) -> AnyRow | None:
    """The first to begin in a period, or the last."""
    s, among_these = spans.c, _IS_MILESTONE
    if not milestone:
        # No index has all spans by start, so the rollups name the quarter-hour, and that names the traces.
        if not (slots := await busy_slots(snapshot, selection)):
            return None
        slot = max(slots) if last else min(slots)
        selection = Selection(since=max(selection.since, slot), until=min(selection.until, slot + SLOT))
        traces = await snapshot.rows(select(with_traces(snapshot, selection).c.trace_id).distinct(), NAME)
        among_these = among(s.trace_id, [id for (id,) in traces])
    statement = (
        select(parts_of(spans).label("parts"))
        .where(visible(snapshot, spans), among_these)
        .where(s.start_ns >= nanos(selection.since), s.start_ns < nanos(selection.until))
        .order_by(*(key.desc() if last else key for key in (s.start_ns, s.trace_id, s.span_id)))
    )
    return next(iter(await snapshot.rows(statement.limit(1), NAME)), None)


async def work_in_periods(
    snapshot: Snapshot, prices: PriceBook, selection: Selection, periods: Sequence[Period]
) -> list[Work]:
    """No span may have begun between one period and the next."""
    if not periods:
        return []
    since, until = max(selection.since, periods[0].start), min(selection.until, periods[-1].end)
    source = rolled_up(snapshot, replace(selection, since=since, until=until))
    starts = literal([period.start for period in periods], ARRAY(BigInteger))
    totals = await total(
        snapshot, prices, source, lambda s: func.width_bucket(s.c.slot_us, starts), _organism
    )
    found: list[Work] = [{} for _ in periods]
    for (number, organism), usage in totals.items():
        found[number - 1][organism] = usage
    return found


async def work_of_traces(snapshot: Snapshot, prices: PriceBook, ids: Collection[str]) -> dict[str, Work]:
    found: dict[str, Work] = defaultdict(dict)
    if ids:
        source = shares_of(snapshot, Selection(), each(ids), "key", _WHOSE)
        for (id, organism), usage in (
            await total(snapshot, prices, source, lambda s: s.c.key, _organism)
        ).items():
            found[id][organism] = usage
    return found


async def work_of_spans(
    snapshot: Snapshot, prices: PriceBook, trace_ids: Collection[str], only: Collection[int] | None = None
) -> dict[tuple[str, int], Work]:
    """By trace id, and span id as a number."""
    found: dict[tuple[str, int], Work] = defaultdict(dict)
    if trace_ids:
        source = shares_of(snapshot, Selection(), each(trace_ids), "key", (*_WHOSE, "span"))
        if only is not None:
            source = select(source).where(among(source.c.span, only)).subquery()
        totals = await total(snapshot, prices, source, lambda s: s.c.key, lambda s: s.c.span, _organism)
        for (id, span, organism), usage in totals.items():
            found[id, span][organism] = usage
    return found


def _select_milestones(snapshot: Snapshot, selection: Selection) -> list[Select[*tuple[Any, ...]]]:
    """Roots and MILESTONE spans; and the first span of each trace that lacks its root."""
    since, until = nanos(selection.since), nanos(selection.until)
    earliest = nanos(selection.since - LONGEST_MILESTONE)
    s, o, other = spans.c, openings.c, spans.alias()
    in_period = (other.c.start_ns >= since, other.c.start_ns < until)
    # A turn's root need not have seen the end of all that was done for it.
    goes_on = and_(
        s.call.is_not(None),
        s.parent_id.is_(None),
        any_row(other, within(snapshot, other, s.trace_id), *in_period),
    )
    own = (s.trace_id, s.span_id, parts_of(spans).label("parts"))
    marked = select(s.start_ns, (s.trace_id + s.span_id).label("id"), *own).where(
        visible(snapshot, spans),
        _IS_MILESTONE,
        s.start_ns >= earliest,
        s.start_ns < until,
        or_(s.start_ns >= since, s.end_ns > since, goes_on),
    )
    lead = select(*own, s.kind).where(within(snapshot, spans, o.trace_id)).order_by(s.start_ns, s.span_id)
    first = lead.limit(1).correlate(openings).lateral()
    siblings = within(snapshot, other, o.trace_id)
    rootless = (
        select(o.start_ns, (o.trace_id + first.c.span_id).label("id"), *list(first.c)[:3])
        .select_from(openings.join(first, true()))
        .where(
            o.start_ns >= earliest,
            o.start_ns < until,
            ~any_row(other, siblings, other.c.parent_id.is_(None)),
            opens_trace(snapshot, openings),
            any_row(other, siblings, *in_period),
            first.c.kind != SpanKind.MILESTONE.value,
        )
    )
    return [marked, rootless]


async def milestone_page(snapshot: Snapshot, selection: Selection, window: Window) -> Page[AnyRow]:
    """Oldest first, with those that began before the period and went on into it."""
    marked, rootless = _select_milestones(snapshot, selection)
    rows = list(await snapshot.rows(window.narrow(marked, _key(marked), descending=False), NAME))
    if len(rows) > window.size:
        # Traces without a root are rare, so they are looked for only as far as this page can reach.
        start, reach = openings.c.start_ns, rows[-1].start_ns
        rootless = rootless.where(start >= reach if window.from_end else start <= reach)
    rows += await snapshot.rows(window.narrow(rootless, _key(rootless), descending=False), NAME)
    rows.sort(key=lambda row: (row.start_ns, row.id), reverse=window.from_end)
    return window.page(rows, lambda row: (row.start_ns, row.id))


def _key(statement: Select[*tuple[Any, ...]]) -> list[Any]:
    return list(statement.selected_columns)[:2]


async def milestone_count(snapshot: Snapshot, selection: Selection) -> int:
    both = union_all(*_select_milestones(snapshot, selection)).subquery()
    [(count,)] = await snapshot.rows(select(func.count()).select_from(both), NAME)
    return int(count)
