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
    func,
    insert,
    literal,
    select,
    true,
    union_all,
)

from mindscape.domain.events import SYSTEM
from mindscape.domain.instants import FOREVER
from mindscape.domain.prices import SLOT
from mindscape.projections.folding import Batch
from mindscape.projections.log import among
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.tables import COUNTS, DIMENSIONS, TOKENS, rollups, shares

BLOCK = 4096

_slot = shares.c.start_us - shares.c.start_us % SLOT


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

    def conditions(self, table: FromClause) -> Iterator[ColumnElement[bool]]:
        """On shares or rollups, for all but the period."""
        if self.service is not None:
            yield table.c.service == self.service
        elif not self.own_processes:
            yield table.c.service != SYSTEM
        if self.model is not None:
            yield table.c.model == self.model
        for name, keys in (("project_key", self.project_keys), ("branch_key", self.branch_keys)):
            if keys is not None:
                yield among(table.c[name], keys)


def seal_blocks(batch: Batch) -> None:
    """Roll up each block whose last position the batch has reached."""
    s = shares.c
    for last in range(batch.after // BLOCK * BLOCK + BLOCK, batch.upto + 1, BLOCK):
        key = (_slot.label("slot"), *(s[name] for name in DIMENSIONS), s.tier)
        summed = select(
            literal(batch.workspace),
            literal(last, BigInteger),
            *key,
            func.min(s.start_us),
            func.max(s.start_us),
            func.max(s.ended_us),
            *(func.sum(s[name]) for name in COUNTS + TOKENS),
        ).where(s.workspace == batch.workspace, s.position > last - BLOCK, s.position <= last)
        batch.connection.execute(insert(rollups).from_select(rollups.columns.keys(), summed.group_by(*key)))


def select_shares(snapshot: Snapshot, selection: Selection) -> Select[*tuple[Any, ...]]:
    """Shares as they stand at the snapshot's instant, in the columns that `rolled_up` gives."""
    s = shares.c
    ended = s.ended_us <= snapshot.cut
    statement = select(
        _slot.label("slot_us"),
        *(s[name] for name in DIMENSIONS),
        s.tier,
        s.spans,
        *(
            s[name] if snapshot.at is None else case((ended, s[name]), else_=0).label(name)
            for name in COUNTS[1:] + TOKENS
        ),
    ).where(
        snapshot.known(shares),
        s.begun_us <= snapshot.cut,
        s.start_us >= selection.since,
        s.start_us < selection.until,
    )
    return statement.where(*selection.conditions(shares))


def _touches(snapshot: Snapshot, selection: Selection) -> ColumnElement[bool]:
    r = rollups.c
    return and_(
        snapshot.known(rollups),
        r.slot_us > selection.since - SLOT,
        r.slot_us <= min(snapshot.cut, selection.until),
        r.first_start_us <= min(snapshot.cut, selection.until - 1),
        r.last_start_us >= selection.since,
        *selection.conditions(rollups),
    )


def _with_open_block(snapshot: Snapshot, sealed: Select[int]) -> FromClause:
    last = snapshot.position // BLOCK * BLOCK + BLOCK
    return union_all(sealed.distinct(), select(literal(last, BigInteger))).cte()


def _scan(chosen: Select[*tuple[Any, ...]], blocks: FromClause) -> Select[*tuple[Any, ...]]:
    in_block = and_(shares.c.position > blocks.c.position - BLOCK, shares.c.position <= blocks.c.position)
    # OFFSET keeps the subquery apart, so that each block is one range of the index.
    found = chosen.where(in_block).offset(0).lateral()
    return select(found).select_from(blocks.join(found, true()))


def with_traces(snapshot: Snapshot, selection: Selection) -> Subquery:
    """The shares themselves, with their `trace_id`. Rollups tell which blocks hold any."""
    blocks = _with_open_block(snapshot, select(rollups.c.position).where(_touches(snapshot, selection)))
    return _scan(select_shares(snapshot, selection).add_columns(shares.c.trace_id), blocks).subquery()


def rolled_up(snapshot: Snapshot, selection: Selection) -> Subquery:
    r, touches = rollups.c, _touches(snapshot, selection)
    inside = and_(
        r.last_ended_us <= snapshot.cut,
        r.first_start_us >= selection.since,
        r.last_start_us < selection.until,
    )
    edges = _with_open_block(snapshot, select(r.position).where(touches, ~inside))
    whole = select(
        r.slot_us, *(r[name] for name in DIMENSIONS), r.tier, *(r[name] for name in COUNTS + TOKENS)
    )
    whole = whole.where(touches, r.position.not_in(select(edges.c.position)))
    return union_all(whole, _scan(select_shares(snapshot, selection), edges)).subquery()
