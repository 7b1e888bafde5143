"""Tool calls, by the portal that they go through."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, cast, func, or_, select, true

from mindscape.domain.instants import DAY
from mindscape.domain.portals import Portal, portal_of
from mindscape.domain.prices import PriceBook
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.projections.log import each
from mindscape.projections.paging import Page, Window
from mindscape.projections.prebuilt import Prebuilt, Statement
from mindscape.projections.snapshot import AnyRow, Snapshot, nanos
from mindscape.projections.traces.eras import Sizes, period_of, rates_of, shape_of, summed_up
from mindscape.projections.traces.membership import parts_of, visible
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.tables import NAME, spans

LONGEST_FLIGHT = DAY
"""A call that began longer ago is not looked for among those in flight."""


@dataclass
class Traffic:
    """Counts by the names of tools and of organisms."""

    portal: Portal
    tools: Counter[str] = field(default_factory=Counter)
    tool_errors: Counter[str] = field(default_factory=Counter)
    organisms: Counter[str] = field(default_factory=Counter)
    organism_errors: Counter[str] = field(default_factory=Counter)


@partial(Prebuilt, projection=NAME)
def _select_traffic(snapshot: Snapshot, selection: Selection, sizes: Sizes) -> Statement:
    c = summed_up(snapshot, replace(selection, only_tools=True), sizes).c
    begun, calls, errors = (cast(func.sum(c[name]), BigInteger) for name in ("spans", "tool_calls", "errors"))
    organism = func.coalesce(c.agent, c.service)
    return select(c.tool, organism, calls, errors).group_by(c.tool, organism).having(begun + calls > 0)


async def portal_traffic(snapshot: Snapshot, selection: Selection) -> list[Traffic]:
    """The busiest first. A portal is there from the start of its first call."""
    found: dict[Portal, Traffic] = {}
    values = period_of(selection) | rates_of(PriceBook([]))
    for tool, name, made, failed in await _select_traffic.rows(snapshot, *shape_of(selection), **values):
        portal = portal_of(tool)
        traffic = found.setdefault(portal, Traffic(portal))
        traffic.tools[tool] += made
        traffic.tool_errors[tool] += failed
        traffic.organisms[name] += made
        traffic.organism_errors[name] += failed
    return sorted(found.values(), key=lambda traffic: (-traffic.tools.total(), traffic.portal.id))


_KEY = (spans.c.start_ns, spans.c.trace_id + spans.c.span_id)


def _calls_of(
    snapshot: Snapshot, tool: ColumnElement[Any], *conditions: ColumnElement[bool]
) -> Select[*tuple[Any, ...]]:
    s = spans.c
    columns = select(s.start_ns, _KEY[1].label("id"), s.tool, parts_of(spans).label("parts"))
    return columns.where(visible(snapshot, spans), s.tool == tool, s.kind == SpanKind.TOOL.value, *conditions)


def _asked(snapshot: Snapshot, selection: Selection, failed: bool) -> list[ColumnElement[bool]]:
    s = spans.c
    conditions = [s.start_ns >= nanos(selection.since), s.start_ns < nanos(selection.until)]
    return conditions + ([s.outcome == Outcome.ERROR.value, s.end_ns <= snapshot.cut_ns] if failed else [])


async def call_page(
    snapshot: Snapshot, tools: Sequence[str], selection: Selection, failed: bool, window: Window
) -> Page[AnyRow]:
    """Newest first: a page of each tool's calls, and then a page of those."""
    wanted = each(tools)
    chosen = _calls_of(snapshot, wanted.c.key, *_asked(snapshot, selection, failed))
    own = window.narrow(chosen, _KEY, descending=True).lateral()
    merged = select(own).select_from(wanted.join(own, true()))
    rows = await snapshot.rows(window.narrow(merged, [own.c.start_ns, own.c.id], descending=True), NAME)
    return window.page(rows, lambda row: (row.start_ns, row.id))


async def call_count(snapshot: Snapshot, tools: Sequence[str], selection: Selection, failed: bool) -> int:
    wanted = each(tools)
    own = _calls_of(snapshot, wanted.c.key, *_asked(snapshot, selection, failed)).offset(0).lateral()
    [(count,)] = await snapshot.rows(select(func.count()).select_from(wanted.join(own, true())), NAME)
    return int(count)


async def open_calls(snapshot: Snapshot, tools: Sequence[str], most: int) -> Sequence[AnyRow]:
    """Of each tool, the latest calls that have no end by the instant viewed."""
    wanted, s = each(tools), spans.c
    unended = or_(s.end_ns > snapshot.cut_ns, s.outcome == Outcome.RUNNING.value)
    chosen = _calls_of(snapshot, wanted.c.key, s.start_ns >= nanos(snapshot.now - LONGEST_FLIGHT), unended)
    own = chosen.order_by(*(column.desc() for column in _KEY)).limit(most).lateral()
    statement = select(own).select_from(wanted.join(own, true()))
    return await snapshot.rows(statement.order_by(own.c.start_ns.desc(), own.c.id.desc()), NAME)
