"""The old memory of a day."""

from datetime import date

from sqlalchemy import BigInteger, ColumnElement, cast, func, select

from mindscape.domain.memory.messages import Author
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.projections.clearance import cleared
from mindscape.projections.log import among, levels
from mindscape.projections.memory.episodes import EPISODES, Kept, episodes, episodes_at
from mindscape.projections.memory.graph.sight import unreplaced
from mindscape.projections.memory.graph.tables import Standing, mentions
from mindscape.projections.snapshot import Snapshot

_DRAWN = 500
"""Only so many are looked into, however many there are."""

_TELLING = [
    kind.value for kind in (EntityKind.EVENT, EntityKind.DECISION, EntityKind.EMOTION, EntityKind.PLACE)
]


async def keepsake(snapshot: Snapshot, day: date, before: int) -> Kept | None:
    """By lot, among what people said of an event, a decision, a feeling or a place, and is at most private.

    The day is the lot's seed. Two halves of the messages take turns, so no two days running agree.
    """
    e, m, turn = episodes.c, mentions.c, day.toordinal()

    def lot(seed: int) -> ColumnElement[int]:
        return func.hashint8extended(e.position, cast(seed, BigInteger), type_=BigInteger)

    order = ((lot(0).op("&")(1) != turn % 2).label("rests"), lot(turn).label("lot"))
    old = select(e.position, *order).where(
        snapshot.known(episodes), e.occurred_us < before, e.author == Author.PERSON.value
    )
    if snapshot.clearance.scope is not None:
        old = old.where(e.scope == snapshot.clearance.scope)
    drawn = old.order_by(*order).limit(_DRAWN).subquery().c
    telling = select(m.message).where(
        unreplaced(mentions, snapshot.workspace, snapshot.position),
        m.message == drawn.position,
        m.standing > Standing.SKIPPED.value,
        among(m.kind, _TELLING),
    )
    level = select(levels.c.level).where(
        levels.c.workspace == snapshot.workspace, levels.c.position == drawn.position
    )
    chosen = select(drawn.position).where(
        telling.offset(0).exists(),
        level.scalar_subquery() <= Sensitivity.PRIVATE.rank,
        cleared(snapshot, drawn.position),
    )
    rows = await snapshot.rows(chosen.order_by(drawn.rests, drawn.lot).limit(1), EPISODES.name)
    return next(iter(await episodes_at(snapshot, [position for (position,) in rows])), None)
