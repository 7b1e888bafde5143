"""The rosters of the scopes lately asked about, kept in the process and topped up from the projection."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy import Executable, and_, func, select

from mindscape.domain.erasure import ContentErased
from mindscape.domain.memory.recall.roster import Column, Roster
from mindscape.domain.night.upkeep import MessagesRepaired
from mindscape.projections.checkpoints import checkpoints
from mindscape.projections.clearance import select_withheld
from mindscape.projections.log import events, levels
from mindscape.projections.memory.keywords import KEYWORDS, traits
from mindscape.projections.memory.packing import packed, unpacked
from mindscape.projections.memory.withdrawals import withdrawals
from mindscape.projections.prebuilt import Prebuilt, given
from mindscape.projections.snapshot import Snapshot

_TRAITS = [column for column in traits.c if column.name not in ("workspace", "scope")]
_GONE = [withdrawals.c.position, withdrawals.c.occurred_us, withdrawals.c.message]
_MOST_MESSAGES = 1_000_000
"""In all rosters together, at about 90 bytes each."""

_LEAST_WEIGHT = 100


@dataclass(frozen=True)
class _Held:
    roster: Roster
    upto: int
    erasure: int
    """The last erasure or repair that the projection had passed. Nothing else changes older rows."""
    gone: bytes
    """The scope's withdrawals, packed."""

    @cached_property
    def withdrawals(self) -> dict[str, Column]:
        return unpacked(self.gone, _GONE)


class Rosters:
    def __init__(self) -> None:
        self._held: OrderedDict[tuple[str, str], _Held] = OrderedDict()

    async def visible(self, snapshot: Snapshot, scope: str) -> tuple[Roster, bool]:
        """What the snapshot's position, instant and token admit; and whether that is the scope's present."""
        held = await self._whole(snapshot, scope)
        roster, gone = held.roster, held.withdrawals
        known = roster["position"] <= snapshot.position
        over = (gone["position"] <= snapshot.position) & (gone["occurred_us"] <= snapshot.cut)
        present = snapshot.at is None and (not snapshot.pinned or bool(known.all() and over.all()))
        kept = known & (roster["occurred_us"] <= snapshot.cut)
        if len(roster) and over.any():
            kept &= ~roster.marked(gone["message"][over])
        if len(roster) and not snapshot.clearance.is_full:
            [(data,)] = await _WITHHELD.rows(snapshot, scope)
            kept &= ~roster.marked(np.sort(unpacked(data, [levels.c.position])["position"]))
        return roster.only(kept), present

    async def _whole(self, snapshot: Snapshot, scope: str) -> _Held:
        key = (snapshot.workspace, scope)
        held = self._held.get(key)
        data, gone, upto, erasure = await _since(snapshot, scope, held)
        if held and (erasure != held.erasure or upto < held.upto):
            held = None
            data, gone, upto, erasure = await _since(snapshot, scope, None)
        roster = held.roster if held else Roster(unpacked(b"", _TRAITS))
        if data:
            roster = roster.joined(unpacked(data, _TRAITS))
        self._held[key] = topped_up = _Held(roster, upto, erasure, held.gone + gone if held else gone)
        self._held.move_to_end(key)
        if data or not held:
            self._make_room()
        return topped_up

    def _make_room(self) -> None:
        weight = sum(len(held.roster) + _LEAST_WEIGHT for held in self._held.values())
        while weight > _MOST_MESSAGES and len(self._held) > 1:
            weight -= len(self._held.popitem(last=False)[1].roster) + _LEAST_WEIGHT


def _select_since(snapshot: Snapshot) -> Executable:
    """One statement, so that the rows are exactly those of the checkpoint."""
    t, c, e, workspace = traits.c, checkpoints.c, events.c, snapshot.workspace
    later = and_(t.workspace == workspace, t.scope == given("in_scope"), t.position > given("after"))
    passed = select(e.position).where(e.workspace == workspace, e.position <= c.position)
    passed = passed.order_by(e.topic.desc(), e.position.desc()).limit(1)
    lasts = (
        passed.where(e.topic == each.topic).scalar_subquery() for each in (ContentErased, MessagesRepaired)
    )
    rows = select(packed(_TRAITS)).where(later)
    w = withdrawals.c
    gone = select(packed(_GONE)).where(
        w.workspace == workspace, w.scope == given("in_scope"), w.position > given("gone_after")
    )
    statement = select(rows.scalar_subquery(), gone.scalar_subquery(), c.position, func.greatest(*lasts, 0))
    return statement.where(c.workspace == workspace, c.projection == KEYWORDS.name)


_SINCE = Prebuilt(_select_since, KEYWORDS.name)
_WITHHELD = Prebuilt(
    lambda snapshot, scope: select(packed(list(select_withheld(snapshot, scope).subquery().c)))
)


async def _since(snapshot: Snapshot, scope: str, held: _Held | None) -> tuple[bytes, bytes, int, int]:
    after, gone_after = (held.upto, int(held.withdrawals["position"].max(initial=0))) if held else (0, 0)
    found = await _SINCE.rows(snapshot, in_scope=scope, after=after, gone_after=gone_after)
    return (found[0][0], found[0][1], found[0][2], found[0][3]) if found else (b"", b"", 0, 0)
