"""Usage and its cost, in total or in groups."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    FromClause,
    Subquery,
    case,
    cast,
    func,
    null,
    select,
    true,
    union,
)

from mindscape.domain.counting import UNBILLED, UNMETERED
from mindscape.domain.instants import DAY, SECOND
from mindscape.domain.prices import PriceBook
from mindscape.domain.spans import Tokens
from mindscape.domain.usage import Usage
from mindscape.projections.log import among, each
from mindscape.projections.prebuilt import Prebuilt, Statement, given
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces import rollups as blocks
from mindscape.projections.traces.attribution import attributed
from mindscape.projections.traces.eras import (
    Sizes,
    is_hourly,
    period_of,
    rate_period,
    rates_of,
    shape_of,
    summed_up,
)
from mindscape.projections.traces.membership import select_members
from mindscape.projections.traces.rollups import Selection, rolled_up, select_shares
from mindscape.projections.traces.tables import COUNTS, DIMENSIONS, NAME, TOKENS, as_number, rollups, shares

KeyOf = Callable[[Subquery], ColumnElement[Any]]


class Grouping(StrEnum):
    MODEL = "model"
    AGENT = "agent"
    TOOL = "tool"
    DAY = "day"
    SERVICE = "service"


def key_for(grouping: Grouping | None, time_zone: str) -> KeyOf:
    def key(source: Subquery) -> ColumnElement[Any]:
        match grouping:
            case None:
                return null()
            case Grouping.AGENT:
                return func.coalesce(source.c.agent, source.c.service)
            case Grouping.DAY:
                local = func.timezone(time_zone, func.to_timestamp(source.c.slot_us // SECOND))
                return func.to_char(local, "YYYY-MM-DD")
            case _:
                return source.c[grouping.value]

    return key


async def usage_groups(
    snapshot: Snapshot,
    prices: PriceBook,
    selection: Selection,
    *,
    run_id: str | None = None,
    trace_id: str | None = None,
    by: Grouping | None = None,
    time_zone: str = "UTC",
) -> dict[str | None, Usage]:
    """Without a grouping, the total stands under the key None."""
    apart = DIMENSIONS if by is Grouping.AGENT else ("service", "tool")
    if run_id is not None:
        members = select_members(snapshot, each([run_id]))
        if trace_id is not None:
            members = members.where(members.selected_columns.trace_id == trace_id)
        source = shares_of(snapshot, selection, members.subquery(), "trace_id", apart)
    elif trace_id is not None:
        source = shares_of(snapshot, selection, each([trace_id]), "key", apart)
    else:
        selection = replace(selection, own_processes=selection.service is not None)
        if by is Grouping.DAY:
            source = rolled_up(snapshot, selection)
        else:
            rows = await _select_sums.rows(
                snapshot, *shape_of(selection), by, **period_of(selection), **rates_of(prices)
            )
            return _added_up(prices, rows, 1)
    return await total(snapshot, prices, source, key_for(by, time_zone))


@partial(Prebuilt, projection=NAME)
def _select_sums(snapshot: Snapshot, selection: Selection, sizes: Sizes, by: Grouping | None) -> Statement:
    source = summed_up(snapshot, selection, sizes, by_agent=by is Grouping.AGENT)
    return _select_totals(source, [key_for(by, "UTC")])


@partial(Prebuilt, projection=NAME)
def _select_of_traces(snapshot: Snapshot) -> Statement:
    source = shares_of(snapshot, Selection(), each(given("ids")), "key", ())
    return _select_totals(source, [lambda source: source.c.key])


@partial(Prebuilt, projection=NAME)
def _select_of_spans(snapshot: Snapshot) -> Statement:
    s = shares.c
    chosen = select_shares(snapshot, Selection()).add_columns(func.concat(s.trace_id, s.span).label("key"))
    chosen = chosen.where(among(s.trace_id, given("traces")), among(s.span, given("numbers")))
    return _select_totals(chosen.subquery(), [lambda source: source.c.key])


async def usage_of_traces(snapshot: Snapshot, prices: PriceBook, ids: Collection[str]) -> dict[str, Usage]:
    return _added_up(prices, await _select_of_traces.rows(snapshot, ids=ids, **rates_of(prices)), 1)


async def usage_of_runs(snapshot: Snapshot, prices: PriceBook, ids: Collection[str]) -> dict[str, Usage]:
    source = shares_of(snapshot, Selection(), select_members(snapshot, each(ids)).subquery(), "trace_id", ())
    return await total(snapshot, prices, source, lambda source: source.c.run_id)


async def usage_of_spans(
    snapshot: Snapshot, prices: PriceBook, spans: Sequence[tuple[str, str]]
) -> list[Usage]:
    """By trace id and span id."""
    keys = [(trace_id, as_number(span_id)) for trace_id, span_id in spans]
    ids = {"traces": {id for id, _ in keys}, "numbers": {number for _, number in keys}}
    found = _added_up(prices, await _select_of_spans.rows(snapshot, **ids, **rates_of(prices)), 1)
    return [found.get(f"{trace_id}{number}") or Usage() for trace_id, number in keys]


def shares_of(
    snapshot: Snapshot,
    selection: Selection,
    traces: FromClause,
    column: str,
    apart: Collection[str] = DIMENSIONS,
) -> Subquery:
    """The shares of the traces whose ids are in a column, beside that table's other columns.

    Each trace's are summed on their own, which sorts far less; those that differ in `apart` stay apart.
    """
    table = attributed if "agent" in apart else shares
    chosen = select_shares(snapshot, selection, table).add_columns(table.c.span)
    own = chosen.where(table.c.trace_id == traces.c[column]).correlate(traces).lateral()
    key = [own.c[name] for name in dict.fromkeys(("slot_us", "provider", "model", "tier", *apart))]
    amounts = (func.sum(own.c[name]).label(name) for name in COUNTS + TOKENS)
    summed = select(*key, *amounts).group_by(*key).lateral()
    return select(traces, summed).select_from(traces.join(summed, true())).subquery()


async def total(snapshot: Snapshot, prices: PriceBook, source: Subquery, *keys_of: KeyOf) -> dict[Any, Usage]:
    """By one key, or by a tuple of several."""
    rows = await snapshot.rows(_select_totals(source, keys_of), NAME, rates_of(prices))
    return _added_up(prices, rows, len(keys_of))


def _select_totals(source: Subquery, keys_of: Sequence[KeyOf]) -> Statement:
    c = source.c
    # Calls are summed as far as one rate is sure to apply to them all.
    period, time_of_day = rate_period(c.slot_us), case((is_hourly(c.model), c.slot_us % DAY))
    keys = [key_of(source).label(f"key_{index}") for index, key_of in enumerate(keys_of)]
    keys += [period.label("period"), time_of_day.label("time_of_day")]
    return select(
        *keys,
        c.provider,
        c.model,
        c.tier,
        func.min(c.slot_us).label("slot_us"),
        *(cast(func.sum(c[name]), BigInteger).label(name) for name in COUNTS + TOKENS),
    ).group_by(*(key.name for key in keys), c.provider, c.model, c.tier)


def _added_up(prices: PriceBook, rows: Sequence[AnyRow], keys: int) -> dict[Any, Usage]:
    totals: dict[Any, Usage] = defaultdict(Usage)
    for row in rows:
        usage = totals[row[0] if keys == 1 else row[:keys]]
        usage.spans += row.spans
        usage.prompts += row.prompts
        usage.tool_calls += row.tool_calls
        usage.errors += row.errors
        if row.tier == UNBILLED:
            usage.add_unbilled(row.llm_calls)
        else:
            rate = (
                None if row.tier == UNMETERED else prices.rate(row.provider, row.model, row.tier, row.slot_us)
            )
            usage.add_calls(row.llm_calls, Tokens(*row[-len(TOKENS) :]), rate)
    # A group whose shares were all withdrawn was never there.
    nothing = Usage()
    return {key: usage for key, usage in totals.items() if usage != nothing}


def metered_models(connection: Connection, workspace: str, projected: int) -> set[tuple[str | None, str]]:
    """Every provider and model that has had tokens."""
    unsealed = shares.c.position > projected // blocks.BLOCK * blocks.BLOCK
    statement = union(
        *(
            select(table.c.provider, table.c.model).where(
                table.c.workspace == workspace, table.c.tier >= 0, table.c.model.is_not(None), recent
            )
            for table, recent in ((rollups, true()), (shares, unsealed))
        )
    )
    return {(row.provider, row.model) for row in connection.execute(statement)}
