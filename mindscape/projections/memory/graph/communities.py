"""Communities, summed up from the seats that a snapshot sees."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import func, select

from mindscape.domain.night.consolidation.duplicates import NAMED_KINDS
from mindscape.projections.log import among
from mindscape.projections.memory.graph.entities import by_weight, census
from mindscape.projections.memory.graph.raising import held_seats, recorded
from mindscape.projections.memory.graph.sight import Sight
from mindscape.projections.memory.graph.tables import seats
from mindscape.projections.snapshot import AnyRow

_s = seats.c
_LEADERS = 3


@dataclass(frozen=True)
class Community:
    id: str
    members: list[str]
    """The weightiest first. Of one that is dissolved, those that left last."""
    leaders: list[str]
    """Those that it is named after."""
    formed_us: int
    changed_us: int
    dissolved: bool


async def community_ids(sight: Sight) -> list[str]:
    """Of those that stand, the largest first."""
    s = held_seats(sight).c
    sizes = defaultdict[str, set[str]](set)
    hidden = sight.curation.dismissed | sight.curation.demoted
    for entity, community in await sight.rows(select(s.entity, s.community)):
        if (id := sight.curation.root(entity)) not in hidden:
            sizes[community].add(id)
    return sorted(sizes, key=lambda community: (-len(sizes[community]), community))


async def communities_with(sight: Sight, ids: Sequence[str]) -> list[Community | None]:
    times = func.min(_s.occurred_us).label("first_us"), func.max(_s.occurred_us).label("last_us")
    summed = select(_s.community, _s.entity, func.sum(_s.sign).label("held"), *times)
    summed = summed.where(recorded(sight, seats), among(_s.community, ids))
    seated = defaultdict[str, list[AnyRow]](list)
    for row in await sight.rows(summed.group_by(_s.community, _s.entity)):
        seated[row.community].append(row)
    last = {id: {sight.curation.root(row.entity) for row in _last(rows)} for id, rows in seated.items()}
    weighed = await _weighed(sight, set[str]().union(*last.values()))
    ranks = {entity.id: rank for rank, entity in enumerate(weighed)}

    def community(id: str) -> Community | None:
        rows, seen = seated[id], sorted(ranks[each] for each in last.get(id, ()) if each in ranks)
        dissolved = not any(row.held > 0 for row in rows)
        members = [weighed[rank] for rank in seen if dissolved or weighed[rank].community == id]
        if not members:
            return None
        # The name of an event or a promise is a phrase, which reads badly in a list.
        leaders = [each for each in members if each.kind in NAMED_KINDS] or members
        span = min(row.first_us for row in rows), max(row.last_us for row in rows)
        return Community(id, [e.id for e in members], [e.id for e in leaders[:_LEADERS]], *span, dissolved)

    return [community(id) for id in ids]


def _last(rows: Sequence[AnyRow]) -> list[AnyRow]:
    ended = max(row.last_us for row in rows)
    return [row for row in rows if row.held > 0] or [row for row in rows if row.last_us == ended]


async def _weighed(sight: Sight, ids: Collection[str]) -> Sequence[AnyRow]:
    entities = census(sight, ids)
    chosen = select(entities.c.id, entities.c.kind, entities.c.community).order_by(*by_weight(entities))
    return await sight.rows(chosen) if ids else []


async def moves_of(sight: Sight, id: str) -> Sequence[AnyRow]:
    """When it joined a community, with a `sign` above 0, or left one. The earliest first."""
    sign = func.sum(_s.sign).label("sign")
    moves = select(_s.occurred_us, _s.community, sign).where(recorded(sight, seats, [id]))
    moves = moves.group_by(_s.occurred_us, _s.community).having(sign != 0)
    return await sight.rows(moves.order_by(_s.occurred_us, sign, _s.community))
