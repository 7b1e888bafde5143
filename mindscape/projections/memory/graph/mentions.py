"""Mentions: of an entity, within a message, and of two entities together."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

from sqlalchemy import Text, cast, func, select

from mindscape.domain.instants import FOREVER
from mindscape.projections.log import among
from mindscape.projections.memory.episodes import EPISODES, episodes, visible
from mindscape.projections.memory.graph.entities import spot
from mindscape.projections.memory.graph.sight import Sight
from mindscape.projections.paging import Page, Window
from mindscape.projections.snapshot import AnyRow

RECENT = 2000
"""Being mentioned together is counted in so many of the latest messages."""

CROWD = 30
"""A message that names more entities, such as a document, says little about any pair of them."""


async def mention_page(sight: Sight, id: str, window: Window) -> Page[AnyRow]:
    """The latest first."""
    found = sight.mentions(of=[id])
    # A cursor is not negative, as a time before 1970 is.
    key = (
        (found.c.occurred_us + FOREVER).label("time"),
        func.lpad(cast(spot(found), Text), 16, "0").label("spot"),
    )
    statement = select(found.c.position, found.c.slot, found.c.message, *key)
    rows = await sight.rows(window.narrow(statement, key, descending=True))
    return window.page(rows, lambda row: (row.time, row.spot))


async def all_mentions(sight: Sight, id: str, *, every: bool = False) -> Sequence[AnyRow]:
    m = sight.mentions(of=[id], every=every).c
    return await sight.rows(select(m.message, m.entity, m.named).distinct().order_by(m.message, m.named))


async def ids_within(sight: Sight, messages: Collection[int]) -> dict[int, list[str]]:
    m = sight.mentions(within=messages).c
    found: dict[int, dict[str, None]] = {message: {} for message in messages}
    for message, id in await sight.rows(select(m.message, m.id).order_by(m.slot)):
        found[message][id] = None
    return {message: list(ids) for message, ids in found.items()}


async def _company(sight: Sight, ids: Collection[str], only: Collection[str] | None) -> list[list[str]]:
    m = sight.mentions(of=ids).c
    latest = select(m.occurred_us, m.message).distinct().order_by(m.occurred_us.desc(), m.message.desc())
    m = sight.mentions(within=[row.message for row in await sight.rows(latest.limit(RECENT))]).c
    named = func.array_agg(m.id.distinct())
    chosen = named if only is None else named.filter(among(m.id, only))
    rows = await sight.rows(select(chosen).group_by(m.message).having(func.count() <= CROWD))
    return [sorted(found) for (found,) in rows if found]


async def companions(sight: Sight, id: str) -> Counter[str]:
    """How many messages mention each other entity with this one."""
    return Counter(other for found in await _company(sight, [id], None) for other in found if other != id)


async def pairs(sight: Sight, ids: Collection[str]) -> Counter[tuple[str, str]]:
    return Counter(pair for found in await _company(sight, ids, ids) for pair in combinations(found, 2))


async def conversations_of(sight: Sight, messages: Collection[int] | None) -> dict[int, str]:
    """Of these messages, or of all in the scope."""
    e = episodes.c
    chosen = e.scope == sight.scope if messages is None else among(e.position, messages)
    statement = select(e.position, e.conversation).where(visible(sight.snapshot), chosen)
    return {row.position: row.conversation for row in await sight.snapshot.rows(statement, EPISODES.name)}
