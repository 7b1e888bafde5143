"""Totals without reading every share: whole blocks come from rollups, and only the edges are scanned."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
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
        *(case((ended, s[name]), else_=0).label(name) for name in COUNTS[1:] + TOKENS),
    ).where(
        snapshot.known(shares),
        s.begun_us <= snapshot.cut,
        s.start_us >= selection.since,
        s.start_us < selection.until,
    )
    return statement.where(_of_service(selection, s.service))


def _of_service(selection: Selection, service: ColumnElement[str]) -> ColumnElement[bool]:
    if selection.service is not None:
        return service == selection.service
    return true() if selection.own_processes else service != SYSTEM


def rolled_up(snapshot: Snapshot, selection: Selection) -> Subquery:
    r = rollups.c
    sealed = snapshot.position // BLOCK * BLOCK
    touches: ColumnElement[bool] = and_(
        snapshot.known(rollups),
        r.slot_us > selection.since - SLOT,
        r.slot_us <= min(snapshot.cut, selection.until),
        r.first_start_us <= min(snapshot.cut, selection.until - 1),
        r.last_start_us >= selection.since,
        _of_service(selection, r.service),
    )
    inside = and_(
        r.last_ended_us <= snapshot.cut,
        r.first_start_us >= selection.since,
        r.last_start_us < selection.until,
    )
    straddling = select(r.position).where(touches, ~inside).distinct()
    edges = union_all(straddling, select(literal(sealed + BLOCK, BigInteger))).cte("edges")
    whole = select(
        r.slot_us, *(r[name] for name in DIMENSIONS), r.tier, *(r[name] for name in COUNTS + TOKENS)
    )
    whole = whole.where(touches, r.position.not_in(select(edges.c.position)))
    in_block = and_(shares.c.position > edges.c.position - BLOCK, shares.c.position <= edges.c.position)
    # OFFSET keeps the subquery apart, so that each block is one range of the index.
    scanned = select_shares(snapshot, selection).where(in_block).offset(0).lateral()
    return union_all(whole, select(scanned).select_from(edges.join(scanned, true()))).subquery()
