"""The rosters of the scopes lately asked about, kept in the process and topped up from the projection."""

from collections import OrderedDict
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Executable, and_, func, select

from mindscape.domain.erasure import ContentErased
from mindscape.domain.memory.recall.roster import Roster
from mindscape.domain.night.upkeep import MessagesRepaired
from mindscape.projections.checkpoints import checkpoints
from mindscape.projections.clearance import select_withheld
from mindscape.projections.log import events, levels
from mindscape.projections.memory.keywords import KEYWORDS, traits
from mindscape.projections.memory.packing import packed, unpacked
from mindscape.projections.prebuilt import Prebuilt, given
from mindscape.projections.snapshot import Snapshot

_TRAITS = [column for column in traits.c if column.name not in ("workspace", "scope")]
_MOST_MESSAGES = 1_000_000
"""In all rosters together, at about 90 bytes each."""

_LEAST_WEIGHT = 100


@dataclass(frozen=True)
class _Held:
    roster: Roster
    upto: int
    erasure: int
    """The last erasure or repair that the projection had passed. Nothing else changes older rows."""


class Rosters:
    def __init__(self) -> None:
        self._held: OrderedDict[tuple[str, str], _Held] = OrderedDict()

    async def visible(self, snapshot: Snapshot, scope: str) -> tuple[Roster, bool]:
        """What the snapshot's position, instant and token admit; and whether that is the scope's present."""
        roster = await self._whole(snapshot, scope)
        known = roster["position"] <= snapshot.position
        present = snapshot.at is None and (not snapshot.pinned or bool(known.all()))
        kept = known & (roster["occurred_us"] <= snapshot.cut)
        if len(roster) and not snapshot.clearance.is_full:
            [(data,)] = await _WITHHELD.rows(snapshot, scope)
            kept &= ~roster.marked(np.sort(unpacked(data, [levels.c.position])["position"]))
        return roster.only(kept), present

    async def _whole(self, snapshot: Snapshot, scope: str) -> Roster:
        key = (snapshot.workspace, scope)
        held = self._held.get(key)
        data, upto, erasure = await _since(snapshot, scope, held.upto if held else 0)
        if held and (erasure != held.erasure or upto < held.upto):
            held = None
            data, upto, erasure = await _since(snapshot, scope, 0)
        roster = held.roster if held else Roster(unpacked(b"", _TRAITS))
        if data:
            roster = roster.joined(unpacked(data, _TRAITS))
        self._held[key] = _Held(roster, upto, erasure)
        self._held.move_to_end(key)
        if data or not held:
            self._make_room()
        return roster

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
    statement = select(rows.scalar_subquery(), c.position, func.greatest(*lasts, 0))
    return statement.where(c.workspace == workspace, c.projection == KEYWORDS.name)


_SINCE = Prebuilt(_select_since, KEYWORDS.name)
_WITHHELD = Prebuilt(
    lambda snapshot, scope: select(packed(list(select_withheld(snapshot, scope).subquery().c)))
)


async def _since(snapshot: Snapshot, scope: str, after: int) -> tuple[bytes, int, int]:
    found = await _SINCE.rows(snapshot, in_scope=scope, after=after)
    return (found[0][0], found[0][1], found[0][2]) if found else (b"", 0, 0)
