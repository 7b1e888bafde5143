"""Totals without reading every share: whole blocks come from rollups, and only the edges are scanned."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Select,
    Subquery,
    and_,
    case,
    cast,
    func,
    insert,
    literal,
    null,
    select,
    true,
    union_all,
)

from mindscape.domain.events import SYSTEM
from mindscape.domain.instants import FOREVER
from mindscape.domain.prices import SLOT
from mindscape.projections.folding import Batch
from mindscape.projections.log import among
from mindscape.projections.prebuilt import Statement
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.attribution import attributed
from mindscape.projections.traces.tables import COUNTS, DIMENSIONS, TOKENS, rollups, shares

BLOCK = 4096
FANOUT = 8
"""So many blocks make an era, and so many eras a longer one."""


@dataclass(frozen=True)
class Selection:
    """Which spans to total. `since` and `until` go by their starts."""

    service: str | None = None
    since: int = -FOREVER
    until: int = FOREVER
    own_processes: bool = True
    model: str | None = None
    project_keys: tuple[str, ...] | None = None
    branch_keys: tuple[str, ...] | None = None
    only_tools: bool = False

    def conditions(self, table: FromClause) -> Iterator[ColumnElement[bool]]:
        """On shares or rollups, for all but the period."""
        if self.service is not None:
            yield table.c.service == self.service
        elif not self.own_processes:
            yield table.c.service != SYSTEM
        if self.only_tools:
            yield table.c.tool.is_not(None)
        if self.model is not None:
            yield table.c.model == self.model
        for name, keys in (("project_key", self.project_keys), ("branch_key", self.branch_keys)):
            if keys is not None:
                yield among(table.c[name], keys)


def _slot(start_us: ColumnElement[int]) -> ColumnElement[int]:
    return start_us - start_us % SLOT


def within(table: FromClause, last: Any, length: int) -> ColumnElement[bool]:
    return and_(table.c.position > last - length, table.c.position <= last)


def seal_blocks(batch: Batch) -> None:
    """Roll up each block whose last position the batch has reached."""
    s = attributed.c
    for last in reached(batch, BLOCK):
        key = (_slot(s.start_us).label("slot"), *(s[name] for name in DIMENSIONS), s.tier)
        summed = select(
            literal(batch.workspace),
            literal(last, BigInteger),
            *key,
            func.min(s.start_us),
            func.max(s.start_us),
            func.max(s.ended_us),
            *(func.sum(s[name]) for name in COUNTS + TOKENS),
        ).where(s.workspace == batch.workspace, within(attributed, last, BLOCK))
        batch.connection.execute(insert(rollups).from_select(rollups.columns.keys(), summed.group_by(*key)))


def reached(batch: Batch, length: int) -> range:
    """The last positions of the stretches of that length that end in the batch."""
    return range(batch.after // length * length + length, batch.upto + 1, length)


def select_shares(snapshot: Snapshot, selection: Selection, table: FromClause = shares) -> Statement:
    """Shares as they stand at the instant, in the columns of `rolled_up`. Only `attributed` has agents."""
    s = table.c
    ended = s.ended_us <= snapshot.cut
    statement = select(
        _slot(s.start_us).label("slot_us"),
        *(null().label(name) if name == "agent" and table is shares else s[name] for name in DIMENSIONS),
        s.tier,
        s.spans,
        *(
            s[name] if snapshot.at is None else case((ended, s[name]), else_=0).label(name)
            for name in COUNTS[1:] + TOKENS
        ),
    ).where(
        snapshot.known(table),
        s.begun_us <= snapshot.cut,
        s.start_us >= selection.since,
        s.start_us < selection.until,
    )
    if table is attributed:
        statement = statement.where(s.earliest_us <= snapshot.cut)
    return statement.where(*selection.conditions(table))


def touches(snapshot: Snapshot, selection: Selection, table: FromClause) -> ColumnElement[bool]:
    r = table.c
    return and_(
        snapshot.known(table),
        r.first_start_us <= snapshot.cut,
        r.first_start_us < selection.until,
        r.last_start_us >= selection.since,
        *selection.conditions(table),
    )


def _in_period(snapshot: Snapshot, selection: Selection) -> ColumnElement[bool]:
    """The rollups that it touches, found by their quarter-hours."""
    slot = rollups.c.slot_us
    slots = slot > selection.since - SLOT, slot <= min(snapshot.cut, selection.until)
    return and_(touches(snapshot, selection, rollups), *slots)


def is_inside(snapshot: Snapshot, selection: Selection, table: FromClause) -> ColumnElement[bool]:
    r = table.c
    return and_(
        r.last_ended_us <= snapshot.cut,
        r.first_start_us >= selection.since,
        r.last_start_us < selection.until,
    )


def with_the_open_one(snapshot: Snapshot, sealed: Select[int], length: int) -> FromClause:
    """Blocks or eras, by their last positions."""
    last = snapshot.position // length * length + length
    return union_all(sealed.distinct(), select(cast(last, BigInteger))).cte()


def scan(chosen: Statement, table: FromClause, stretches: FromClause, length: int) -> Statement:
    # OFFSET keeps the subquery apart, so that each stretch is one range of the index.
    found = chosen.where(within(table, stretches.c.position, length)).offset(0).lateral()
    return select(found).select_from(stretches.join(found, true()))


def select_whole(table: FromClause, but: FromClause) -> Statement:
    columns = (table.c[name] for name in ("slot_us", *DIMENSIONS, "tier", *COUNTS, *TOKENS))
    return select(*columns).where(table.c.position.not_in(select(but.c.position)))


def with_traces(snapshot: Snapshot, selection: Selection) -> Subquery:
    """The shares themselves, with their `trace_id`. Rollups tell which blocks hold any."""
    sealed = select(rollups.c.position).where(_in_period(snapshot, selection))
    chosen = select_shares(snapshot, selection, attributed).add_columns(attributed.c.trace_id)
    return scan(chosen, attributed, with_the_open_one(snapshot, sealed, BLOCK), BLOCK).subquery()


def by_blocks(
    snapshot: Snapshot,
    selection: Selection,
    sealed: FromClause,
    chosen: ColumnElement[bool],
    table: FromClause,
) -> tuple[Statement, Statement]:
    """The chosen rollups of the blocks that lie inside, and the shares of those that are cut through."""
    cut = select(sealed.c.position).where(chosen, ~is_inside(snapshot, selection, sealed))
    edges = with_the_open_one(snapshot, cut, BLOCK)
    scanned = scan(select_shares(snapshot, selection, table), table, edges, BLOCK)
    return select_whole(sealed, edges).where(chosen), scanned


def rolled_up(snapshot: Snapshot, selection: Selection) -> Subquery:
    parts = by_blocks(snapshot, selection, rollups, _in_period(snapshot, selection), attributed)
    return union_all(*parts).subquery()
