"""A trace's status and figures, combined on read from the spans that a snapshot sees."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    and_,
    case,
    except_,
    func,
    null,
    or_,
    select,
    true,
)

from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.traces import PATIENCE, TraceStatus
from mindscape.projections.log import each
from mindscape.projections.prebuilt import Prebuilt, Statement, given
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.membership import opens_trace, parts_of, run_of, within
from mindscape.projections.traces.tables import NAME, openings, spans

# Shared, as those of `membership` are.
_FIGURED, _SUMMED = spans.alias(), spans.alias()


def figures(snapshot: Snapshot, trace_id: ColumnElement[Any], *needed: ColumnElement[bool]) -> FromClause:
    span = _FIGURED
    s = span.c
    ended = s.end_ns <= snapshot.cut_ns
    errors = func.count().filter(ended, s.outcome == Outcome.ERROR.value)
    rooted = func.bool_or(s.parent_id.is_(None))
    looped = func.coalesce(func.min(s.loop_us) <= snapshot.cut, False)
    # The earlier of the two clocks: neither an old import nor a sender that runs ahead keeps a trace open.
    gives_up = func.least(func.max(s.end_ns) // 1000, func.max(s.recorded_us), type_=BigInteger) + PATIENCE
    unfinished = func.bool_or(s.outcome == Outcome.RUNNING.value)
    awaits_more = and_(or_(unfinished, and_(~rooted, ~looped)), gives_up > snapshot.now)
    waiting = func.bool_or(s.outcome == Outcome.WAITING.value)
    under_way = ~func.bool_and(ended)
    status = case(
        (or_(under_way, and_(awaits_more, ~and_(waiting, rooted))), TraceStatus.RUNNING.value),
        (waiting, TraceStatus.WAITING.value),
        (errors > 0, TraceStatus.ERROR.value),
        (and_(rooted, ~unfinished), TraceStatus.OK.value),
        else_=TraceStatus.INCOMPLETE.value,
    )
    return (
        select(
            status.label("status"),
            func.count().label("span_count"),
            errors.label("error_count"),
            func.min(s.start_ns).label("start_ns"),
            case(
                (under_way, snapshot.now_ns),
                (and_(unfinished, awaits_more), func.greatest(snapshot.now_ns, func.max(s.end_ns))),
                else_=func.max(s.end_ns),
            ).label("end_ns"),
            or_(looped, ~rooted).label("rootless_or_looped"),
            case((awaits_more, gives_up), else_=null()).label("gives_up"),
        )
        .where(within(snapshot, span, trace_id), *needed)
        .having(func.count() > 0)
        .correlate_except(span)
        .lateral()
    )


def _leading(snapshot: Snapshot, trace_id: ColumnElement[Any]) -> FromClause:
    """What some one span says of its trace. All are read once, since planning each reading takes longest."""
    s = _SUMMED.c
    named = ("span_id", "parent_id", "start_ns", "end_ns", "kind", "service", "agent", "environment")
    read = select(*(s[name] for name in named), s.user_key, s.project_key, parts_of(_SUMMED).label("parts"))
    own = read.where(within(snapshot, _SUMMED, trace_id)).correlate_except(_SUMMED).cte("own")
    o = own.c
    by_start, is_call, ended = (
        (o.start_ns, o.span_id),
        o.kind == SpanKind.LLM.value,
        o.end_ns <= snapshot.cut_ns,
    )

    def first(column: ColumnElement[Any], *conditions: ColumnElement[bool], order: Any = by_start) -> Any:
        return select(column).where(*conditions).order_by(*order).limit(1).correlate(None).scalar_subquery()

    lead = select(o.parts.label("lead"), o.kind.label("lead_kind"), o.service, ended.label("lead_ended"))
    return (
        select(
            lead.order_by(o.parent_id.is_not(None), *by_start).limit(1).subquery(),
            first(o.agent, o.agent.is_not(None)).label("agent"),
            first(o.environment, o.environment.is_not(None)).label("environment"),
            first(o.parts, o.user_key.is_not(None)).label("first_with_user"),
            first(o.parts, o.project_key.is_not(None)).label("first_with_project"),
            first(o.parts, is_call).label("first_call"),
            first(o.parts, is_call, ended, order=(o.end_ns.desc(), o.span_id)).label("last_call"),
        )
        .add_cte(own, nest_here=True)
        .lateral()
    )


@partial(Prebuilt, projection=NAME)
def _select_summaries(snapshot: Snapshot) -> Statement:
    wanted = each(given("ids"))
    id = wanted.c.key
    summary, leading = figures(snapshot, id), _leading(snapshot, id)
    columns = select(id.label("id"), summary, leading, run_of(snapshot, id).label("run_id"))
    return columns.select_from(wanted.join(summary, true()).join(leading, true()))


async def trace_summaries(snapshot: Snapshot, ids: Sequence[str]) -> list[AnyRow | None]:
    found = {row.id: row for row in await _select_summaries.rows(snapshot, ids=ids)}
    for row in found.values():
        if row.gives_up is not None:
            snapshot.expire_by(row.gives_up)
    return [found.get(id) for id in ids]


async def have_orphans(snapshot: Snapshot, ids: Sequence[str]) -> list[bool]:
    wanted = each(ids)
    own = select().where(within(snapshot, spans, wanted.c.key)).correlate(wanted)
    parents = own.add_columns(spans.c.parent_id).where(spans.c.parent_id.is_not(None))
    missing = except_(parents, own.add_columns(spans.c.span_id)).exists()
    found = {row.key for row in await snapshot.rows(select(wanted.c.key).where(missing), NAME)}
    return [id in found for id in ids]


class PlacedSpan(NamedTuple):
    """Ordering reads each field many times, and those of a database row are far slower to read."""

    trace_id: str
    parts: list[int]
    span_id: str
    parent_id: str | None
    start_ns: int
    service: str
    agent: str | None
    kind: str
    end_ns: int
    outcome: str


@partial(Prebuilt, projection=NAME)
def _select_placed(snapshot: Snapshot) -> Statement:
    wanted, s = each(given("ids")), spans.c
    parts = parts_of(spans).label("parts")
    columns = select(*(parts if name == "parts" else s[name] for name in PlacedSpan._fields))
    own = columns.where(within(snapshot, spans, wanted.c.key)).offset(0).lateral()
    return select(own).select_from(wanted.join(own, true()))


async def spans_of_traces(snapshot: Snapshot, ids: Sequence[str]) -> list[list[PlacedSpan]]:
    """Only what orders a waterfall and draws its bars; the rest of a span is read from its event."""
    found: dict[str, list[PlacedSpan]] = {id: [] for id in ids}
    for row in await _select_placed.rows(snapshot, ids=ids):
        span = PlacedSpan._make(row)
        found[span.trace_id].append(span)
    return [found[id] for id in ids]


async def traces_of_spans(snapshot: Snapshot, ids: Sequence[str]) -> Sequence[AnyRow]:
    """Each span id with the trace that last had it. No index serves this, so it is for rare use."""
    s = spans.c
    statement = select(s.span_id, s.trace_id).where(snapshot.known(spans), s.span_id.in_(ids))
    return await snapshot.rows(statement.order_by(s.position), NAME)


async def first_start(snapshot: Snapshot) -> int | None:
    statement = select(openings.c.start_ns).where(opens_trace(snapshot, openings))
    rows = await snapshot.rows(statement.order_by(openings.c.start_ns).limit(1), NAME)
    return rows[0].start_ns // 1000 if rows else None
