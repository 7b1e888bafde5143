"""Totals of long periods: whole eras where they lie inside, then shorter ones, blocks, and single shares.

Statements are built once for each shape, and get their period and the times of price changes as values.
"""

from dataclasses import replace
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    FromClause,
    Subquery,
    Text,
    and_,
    any_,
    bindparam,
    func,
    insert,
    literal,
    select,
    true,
    union_all,
)

from mindscape.domain.prices import PriceBook
from mindscape.projections.folding import Batch
from mindscape.projections.prebuilt import Statement
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces import rollups as blocks
from mindscape.projections.traces.attribution import attributed
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.tables import COUNTS, DIMENSIONS, TOKENS, eras, rollups, shares

Sizes = tuple[int, ...]
"""The lengths of eras in positions, the shortest first."""

_LEVELS = 3
_SINCE: Any = bindparam("period_since", type_=BigInteger)
_UNTIL: Any = bindparam("period_until", type_=BigInteger)
_CHANGES = bindparam("price_changes", type_=ARRAY(BigInteger))
_HOURLY = bindparam("hourly_models", type_=ARRAY(Text))


def _sizes() -> Sizes:
    return tuple(blocks.BLOCK * blocks.FANOUT**level for level in range(1, _LEVELS + 1))


def shape_of(selection: Selection) -> tuple[Selection, Sizes]:
    return replace(selection, since=0, until=0), _sizes()


def period_of(selection: Selection) -> dict[str, Any]:
    return {_SINCE.key: selection.since, _UNTIL.key: selection.until}


def rates_of(prices: PriceBook) -> dict[str, Any]:
    """The values that `rate_period` and `is_hourly` need."""
    return {_CHANGES.key: prices.changes, _HOURLY.key: prices.hourly_models}


def rate_period(instant: ColumnElement[int]) -> ColumnElement[int]:
    """The same for two instants if no rate changes between them."""
    return func.width_bucket(instant, _CHANGES)


def is_hourly(model: ColumnElement[str]) -> ColumnElement[bool]:
    return func.lower(func.coalesce(model, "")) == any_(_HOURLY)


def _of_length(length: int) -> FromClause:
    return rollups if length == blocks.BLOCK else select(eras).where(eras.c.length == length).subquery()


def seal_eras(batch: Batch) -> None:
    """Call it after the batch's blocks are sealed."""
    for length in _sizes():
        for last in blocks.reached(batch, length):
            parts = _of_length(length // blocks.FANOUT)
            p = parts.c
            key = (*(p[name] for name in DIMENSIONS), p.tier)
            summed = select(
                literal(batch.workspace),
                literal(last, BigInteger),
                func.min(p.slot_us),
                *key,
                func.min(p.first_start_us),
                func.max(p.last_start_us),
                func.max(p.last_ended_us),
                *(func.sum(p[name]) for name in COUNTS + TOKENS),
                literal(length, BigInteger),
            ).where(p.workspace == batch.workspace, blocks.within(parts, last, length))
            batch.connection.execute(insert(eras).from_select(eras.columns.keys(), summed.group_by(*key)))


def summed_up(snapshot: Snapshot, selection: Selection, sizes: Sizes, *, by_agent: bool = True) -> Subquery:
    """As `rolled_up`, but a row's `slot_us` only stands for a time at which its rates held."""
    selection = replace(selection, since=_SINCE, until=_UNTIL)

    def touched(length: int) -> Statement:
        table = _of_length(length)
        own = select(table).where(blocks.touches(snapshot, selection, table))
        return own if opened is None else blocks.scan(own, table, opened, length * blocks.FANOUT)

    opened: FromClause | None = None
    parts = []
    for length in reversed(sizes):
        found = touched(length).cte()
        e = found.c
        has_one_rate = and_(rate_period(e.slot_us) == rate_period(e.last_start_us), ~is_hourly(e.model))
        cut = select(e.position).where(~and_(blocks.is_inside(snapshot, selection, found), has_one_rate))
        opened = blocks.with_the_open_one(snapshot, cut, length)
        parts.append(blocks.select_whole(found, opened))
    sealed = touched(blocks.BLOCK).cte()
    parts += blocks.by_blocks(snapshot, selection, sealed, true(), attributed if by_agent else shares)
    return union_all(*parts).subquery()
