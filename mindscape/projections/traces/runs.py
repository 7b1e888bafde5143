"""Runs: the traces that share a conversation id, the one with the latest trace first."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    and_,
    func,
    literal_column,
    or_,
    select,
    true,
    tuple_,
)
from sqlalchemy.dialects.postgresql import aggregate_order_by

from mindscape.domain.traces import PATIENCE, Criteria
from mindscape.projections.log import each
from mindscape.projections.paging import Page, Window
from mindscape.projections.snapshot import AnyRow, Snapshot, nanos
from mindscape.projections.traces.membership import (
    any_row,
    begun,
    names_run,
    run_of,
    select_members,
    select_namings,
    visible,
    within,
)
from mindscape.projections.traces.search import has_spans, in_period, of_duration
from mindscape.projections.traces.sifting import Sieve
from mindscape.projections.traces.summaries import figures
from mindscape.projections.traces.tables import NAME, namings, spans


def _bounds(
    snapshot: Snapshot, trace_id: ColumnElement[Any]
) -> tuple[ColumnElement[Any], ColumnElement[Any]]:
    """A trace's first start and last end. Rows are sorted first, so that few are checked for revisions."""
    span = spans.alias()
    s = span.c
    start = select(s.start_ns).where(within(snapshot, span, trace_id)).order_by(s.start_ns)
    rows = select(s.workspace, s.position, s.start_ns, s.end_ns, s.call, s.since_us, s.withdrawn)
    own = rows.where(begun(snapshot, span), s.trace_id == trace_id).correlate_except(span)
    latest = own.order_by(s.end_ns.desc()).offset(0).lateral()
    end = select(latest.c.end_ns).where(visible(snapshot, latest)).order_by(latest.c.end_ns.desc())
    return start.limit(1).correlate_except(span).scalar_subquery(), end.limit(1).correlate_except(
        latest
    ).scalar_subquery()


def _figures(snapshot: Snapshot, run_id: ColumnElement[Any]) -> FromClause:
    named = select_namings(snapshot, run_id)
    start, end = _bounds(snapshot, named.c.trace_id)
    age = func.row_number().over(order_by=(named.c.start_ns.desc(), named.c.trace_id.desc()))
    member = select(
        named.c.trace_id, age.label("age"), start.label("start_ns"), end.label("end_ns")
    ).lateral()
    m = member.c
    # Only the latest trace gives the status, and only a recent one can still be running.
    trace = figures(snapshot, m.trace_id, or_(m.age == 1, m.end_ns > nanos(snapshot.now - PATIENCE)))
    return (
        select(
            func.min(trace.c.status).filter(m.age == 1).label("status"),
            func.array_agg(aggregate_order_by(m.trace_id, m.age.desc()))[1].label("first_trace"),
            func.count().label("trace_count"),
            func.min(m.start_ns).label("start_ns"),
            func.max(func.coalesce(trace.c.end_ns, m.end_ns)).label("end_ns"),
            func.min(trace.c.gives_up).label("gives_up"),
        )
        .select_from(member.outerjoin(trace, true()))
        .having(func.count() > 0)
        .correlate_except(member, trace)
        .lateral()
    )


def _select(snapshot: Snapshot, criteria: Criteria) -> Select[*tuple[Any, ...]]:
    s, member = namings.c, namings.alias()
    same_run = and_(names_run(snapshot, member), member.c.run_id == s.run_id)
    newer = tuple_(member.c.start_ns, member.c.trace_id) > tuple_(s.start_ns, s.trace_id)
    statement = select(s.start_ns, s.trace_id, s.run_id.label("id")).where(
        names_run(snapshot, namings),
        ~any_row(member, same_run, newer),
        *(any_row(member, same_run, found) for found in has_spans(snapshot, criteria, member.c.trace_id)),
    )
    if period := list(in_period(criteria, member.c.start_ns)):
        statement = statement.where(any_row(member, same_run, *period))
    if criteria.run_id is not None:
        statement = statement.where(s.run_id == criteria.run_id)
    summary = _figures(snapshot, s.run_id)
    conditions = list(of_duration(criteria, summary.c.end_ns - summary.c.start_ns))
    if criteria.status is not None:
        conditions.append(summary.c.status == criteria.status.value)
    if conditions:
        statement = statement.where(
            select(summary.c.status).where(*conditions).correlate(namings).offset(0).exists()
        )
    return statement


def _sieve(snapshot: Snapshot, criteria: Criteria) -> Sieve:
    async def owners_of(ids: Sequence[str]) -> dict[str, str]:
        rows = await snapshot.rows(select_members(snapshot, each(ids)), NAME)
        return {row.trace_id: row.run_id for row in rows}

    return Sieve(snapshot, criteria, partial(_page, snapshot, criteria), owners_of)


async def run_page(snapshot: Snapshot, criteria: Criteria, window: Window) -> Page[AnyRow]:
    if criteria.reads_content:
        return await _sieve(snapshot, criteria).page(window)
    return await _page(snapshot, criteria, window)


async def _page(snapshot: Snapshot, criteria: Criteria, window: Window) -> Page[AnyRow]:
    statement = window.narrow(
        _select(snapshot, criteria), [namings.c.start_ns, namings.c.trace_id], descending=True
    )
    return window.page(await snapshot.rows(statement, NAME), lambda row: (row.start_ns, row.trace_id))


async def run_count(snapshot: Snapshot, criteria: Criteria) -> int:
    if criteria.reads_content:
        return await _sieve(snapshot, criteria).count()
    [(count,)] = await snapshot.rows(
        select(func.count()).select_from(_select(snapshot, criteria).subquery()), NAME
    )
    return int(count)


async def traces_of_runs(snapshot: Snapshot, ids: Sequence[str]) -> list[list[AnyRow]]:
    """Oldest first, each with its `trace_id` and `named_ns`."""
    statement = select_members(snapshot, each(set(ids))).order_by("named_ns", "trace_id")
    found: dict[str, list[AnyRow]] = {id: [] for id in ids}
    for row in await snapshot.rows(statement, NAME):
        found[row.run_id].append(row)
    return [found[id] for id in ids]


async def runs_of_traces(snapshot: Snapshot, ids: Collection[str]) -> dict[str, str | None]:
    wanted = each(ids)
    rows = await snapshot.rows(select(wanted.c.key, run_of(snapshot, wanted.c.key).label("run_id")), NAME)
    return {row.key: row.run_id for row in rows}


async def run_under_way(snapshot: Snapshot, span_id: str) -> str | None:
    """The run of a span that has lately been seen to start."""
    s, running = spans.c, spans.c.outcome == literal_column("'running'")
    lately = s.start_ns > nanos(snapshot.now - PATIENCE)
    statement = select(s.trace_id).where(snapshot.known(spans), running, lately, s.span_id == span_id)
    traces = [trace_id for (trace_id,) in await snapshot.rows(statement.limit(1), NAME)]
    return (await runs_of_traces(snapshot, traces))[traces[0]] if traces else None


async def run_summaries(snapshot: Snapshot, ids: Sequence[str]) -> list[AnyRow | None]:
    wanted = each(ids)
    summary = _figures(snapshot, wanted.c.key)
    statement = select(wanted.c.key.label("id"), summary).select_from(wanted.join(summary, true()))
    found = {row.id: row for row in await snapshot.rows(statement, NAME)}
    for row in found.values():
        if row.gives_up is not None:
            snapshot.expire_by(row.gives_up)
    return [found.get(id) for id in ids]
