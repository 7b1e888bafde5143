"""Each feed's samples over a grid, for all agents and projects at once."""

from collections.abc import Awaitable, Callable
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    FromClause,
    Integer,
    Numeric,
    and_,
    cast,
    func,
    literal,
    select,
    true,
    tuple_,
)
from sqlalchemy.dialects.postgresql import array

from mindscape.domain.control.drift import Grid
from mindscape.domain.control.sensors import Feed, Sample
from mindscape.projections.control.signals import SIGNALS, action_signals, results
from mindscape.projections.prices import price_book
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces import tables as traces
from mindscape.projections.traces.rollups import Selection, rolled_up, with_traces
from mindscape.projections.traces.runs import runs_of_traces
from mindscape.projections.traces.usage import KeyOf, total


def _bucket(at: ColumnElement[Any], grid: Grid) -> ColumnElement[Any]:
    return func.width_bucket(at, literal(list(grid.edges), ARRAY(BigInteger)))


def _within(snapshot: Snapshot, table: FromClause, grid: Grid) -> ColumnElement[bool]:
    last = min(snapshot.cut, grid.edges[-1] - 1)
    return and_(snapshot.known(table), table.c.at_us.between(grid.edges[0], last))


def _is_first_attempt(snapshot: Snapshot) -> ColumnElement[bool]:
    """A result that gives no attempt is a retry if the one before it failed."""
    r, earlier = results.c, results.alias()
    e = earlier.c
    before = select(e.passed).where(
        snapshot.known(earlier),
        e.succession == r.succession,
        tuple_(e.at_us, e.position) < tuple_(r.at_us, r.position),
        e.passed.is_not(None),
    )
    passed = before.order_by(e.at_us.desc(), e.position.desc()).limit(1).scalar_subquery()
    return func.coalesce(r.attempt == 1, passed, true())


async def _of_results(snapshot: Snapshot, feed: Feed, grid: Grid) -> list[Sample]:
    r, number = results.c, cast(results.c.value, Numeric)
    amount: ColumnElement[Any] = number if feed is Feed.NUMBERS else cast(r.passed, Integer)
    pieces: ColumnElement[Any] = literal(1)
    if feed is Feed.TESTS:
        amount, pieces = func.coalesce(r.passes, amount), func.coalesce(r.passes + r.failures, 1)
    last = func.max(array([cast(r.at_us, Numeric), cast(r.position, Numeric), number]))
    alike = (r.agent, r.name, r.project_key, r.kind)
    statement = select(
        _bucket(r.at_us, grid).label("bucket"), *alike, func.sum(amount), func.sum(pieces), last
    )
    statement = statement.where(_within(snapshot, results, grid), amount.is_not(None))
    if feed is Feed.FIRST_ATTEMPTS:
        statement = statement.where(_is_first_attempt(snapshot))
    rows = await snapshot.rows(statement.group_by("bucket", *alike), SIGNALS.name)
    return [
        Sample(bucket, agent, name, Decimal(summed), int(count), project, kind, last=tuple(latest))
        for bucket, agent, name, project, kind, summed, count, latest in rows
    ]


async def _of_actions(snapshot: Snapshot, feed: Feed, grid: Grid) -> list[Sample]:
    s, requests = action_signals.c, action_signals.alias()
    # A failure may come to light after a success, and the action then counts once, as failed.
    own = select(s.id, func.max(s.at_us).label("at_us"), func.bool_or(s.hit).label("hit"))
    last = own.where(_within(snapshot, action_signals, grid), s.feed == feed.name).group_by(s.id).subquery()
    names = select(requests.c.agent, requests.c.action).where(
        snapshot.known(requests), requests.c.id == last.c.id, requests.c.agent.is_not(None)
    )
    asked = names.offset(0).lateral()
    counts = (func.count().filter(last.c.hit), func.count())
    statement = select(_bucket(last.c.at_us, grid).label("bucket"), asked, *counts)
    statement = statement.select_from(last.join(asked, true())).group_by("bucket", *asked.c)
    rows = await snapshot.rows(statement, SIGNALS.name)
    return [
        Sample(bucket, agent, action, Decimal(hits), count) for bucket, agent, action, hits, count in rows
    ]


def _agents_work(grid: Grid) -> Selection:
    return Selection(since=grid.edges[0], until=grid.edges[-1], own_processes=False)


async def _of_tool_calls(snapshot: Snapshot, _: Feed, grid: Grid) -> list[Sample]:
    c = rolled_up(snapshot, _agents_work(grid)).c
    alike = (c.agent, c.tool, c.project_key, c.service)
    statement = select(
        _bucket(c.slot_us, grid).label("bucket"), *alike, func.sum(c.errors), func.sum(c.tool_calls)
    )
    rows = await snapshot.rows(statement.where(c.tool.is_not(None)).group_by("bucket", *alike), traces.NAME)
    return [
        Sample(bucket, agent, tool, Decimal(errors), int(calls), project, service=service)
        for bucket, agent, tool, project, service, errors, calls in rows
    ]


async def _of_costs(snapshot: Snapshot, feed: Feed, grid: Grid) -> list[Sample]:
    by_run = feed is Feed.RUN_COSTS
    source = (with_traces if by_run else rolled_up)(snapshot, _agents_work(grid))

    def column(name: str) -> KeyOf:
        return lambda source: source.c[name]

    names = ("agent", "model", "project_key", "service", *(["trace_id"] if by_run else []))
    keys = (lambda source: _bucket(source.c.slot_us, grid), *map(column, names))
    groups = await total(snapshot, await price_book(snapshot), source, *keys)
    runs = await runs_of_traces(snapshot, {key[-1] for key in groups}) if by_run else {}
    samples = []
    for (bucket, agent, model, project, service, *trace), usage in groups.items():
        priced = usage.llm_calls - usage.unpriced_calls - usage.unbilled_calls
        run_id = runs[trace[0]] if by_run else None
        if (priced or usage.priced) and (run_id or not by_run):
            samples.append(Sample(bucket, agent, model, usage.priced, priced, project, None, service, run_id))
    return samples


FEEDS: dict[Feed, Callable[[Snapshot, Feed, Grid], Awaitable[list[Sample]]]] = {
    **dict.fromkeys((Feed.CHECKS, Feed.FIRST_ATTEMPTS, Feed.TESTS, Feed.NUMBERS), _of_results),
    **dict.fromkeys((Feed.REQUESTS, Feed.DECISIONS, Feed.OUTCOMES), _of_actions),
    **dict.fromkeys((Feed.COSTS, Feed.RUN_COSTS), _of_costs),
    Feed.TOOL_CALLS: _of_tool_calls,
}
