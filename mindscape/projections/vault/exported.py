"""What a vault's export asks, beyond what pages do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import BigInteger, func, select, true

from mindscape.domain.memory.readings import EntityKind
from mindscape.projections.folding import Logged
from mindscape.projections.log import among, as_logged, each, events, levels, links, select_logged
from mindscape.projections.memory.episodes import EPISODES, episodes, visible
from mindscape.projections.memory.graph.sight import Sight, beside
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.tables import NAME, namings, spans

_PAGE = 2000


async def hash_at(snapshot: Snapshot, position: int) -> str:
    own = select(events.c.hash).where(events.c.workspace == snapshot.workspace, events.c.position == position)
    return "".join(bytes(hash).hex() for (hash,) in await snapshot.rows(own))


async def happened_after(snapshot: Snapshot, position: int, topics: Collection[str]) -> bool:
    """Up to the head, since content is erased before any projection hears of it."""
    e = events.c
    later = select(e.position).where(e.workspace == snapshot.workspace, e.position > position)
    return bool(await snapshot.rows(later.where(among(e.topic, topics)).limit(1)))


async def events_after(snapshot: Snapshot, position: int, topics: Collection[str]) -> list[Logged]:
    """The next few."""
    e = events.c
    chosen = (e.position > position, e.position <= snapshot.position, among(e.topic, topics))
    return as_logged(await snapshot.rows(select_logged(snapshot.workspace).where(*chosen).limit(_PAGE)))


async def runs_named(snapshot: Snapshot, traces: Collection[str] | None = None) -> set[str]:
    """Every id that these traces, or any, have given as their run's."""
    chosen = true() if traces is None else among(namings.c.trace_id, traces)
    statement = select(namings.c.run_id).where(snapshot.known(namings), chosen).distinct()
    return {id for (id,) in await snapshot.rows(statement, NAME)}


async def traces_using(snapshot: Snapshot, models: Collection[str]) -> set[str]:
    statement = select(spans.c.trace_id).where(snapshot.known(spans), among(spans.c.model, models))
    return {id for (id,) in await snapshot.rows(statement.distinct(), NAME)} if models else set()


async def homes_of(snapshot: Snapshot, messages: Collection[int]) -> Sequence[AnyRow]:
    """The `scope` and `run_id` of each, by its position as `key`, whatever its sensitivity."""
    wanted = each(messages, BigInteger)
    home = beside(episodes, snapshot.workspace, wanted.c.key, "scope", "run_id")
    statement = select(wanted.c.key, home).select_from(wanted.join(home, true()))
    return await snapshot.rows(statement, EPISODES.name)


async def messages_in_run(snapshot: Snapshot, run_id: str) -> Sequence[AnyRow]:
    """Each with its `scope` and `level`, whatever that is."""
    e = episodes.c
    level = beside(levels, snapshot.workspace, e.position, "level")
    own = select(e.position, e.scope, level).select_from(episodes.join(level, true()))
    return await snapshot.rows(own.where(snapshot.known(episodes), e.run_id == run_id), EPISODES.name)


async def levels_held(snapshot: Snapshot, holders: Collection[int]) -> dict[int, tuple[int, bool]]:
    """Of the messages that each event holds: the highest rank, and whether the owner set all of them."""
    wanted = each(holders, BigInteger)
    level = beside(levels, snapshot.workspace, links.c.origin, "level", "corrected")
    summed = select(
        func.max(level.c.level).label("rank"), func.bool_and(level.c.corrected).label("corrected")
    )
    own = links.c.workspace == snapshot.workspace, links.c.holder == wanted.c.key
    held = summed.select_from(links.join(level, true())).where(*own).correlate(wanted).lateral()
    rows = await snapshot.rows(select(wanted.c.key, held).select_from(wanted.join(held, true())))
    return {holder: (rank, corrected) for holder, rank, corrected in rows if rank is not None}


async def scopes_seen(snapshot: Snapshot) -> list[str]:
    statement = select(episodes.c.scope).where(visible(snapshot)).distinct()
    return [scope for (scope,) in await snapshot.rows(statement, EPISODES.name)]


async def mention_counts(
    sight: Sight, messages: Collection[int] | None = None, *, every: bool = False
) -> Counter[str]:
    """By entity, within these messages or all."""
    m = sight.mentions(within=messages, every=every).c
    rows = await sight.rows(select(m.id, func.count()).group_by(m.id))
    return Counter({id: count for id, count in rows})  # noqa: C416


async def messages_mentioning(sight: Sight, ids: Collection[str]) -> set[int]:
    m = sight.mentions(of=ids, every=True).c
    return {message for (message,) in await sight.rows(select(m.message).distinct())}


async def latest_mentions(sight: Sight, ids: Collection[str], most: int) -> dict[str, list[AnyRow]]:
    m = sight.mentions(of=ids).c
    age = func.row_number().over(partition_by=m.id, order_by=(m.occurred_us.desc(), m.message.desc(), m.slot))
    aged = select(m.id, m.position, m.slot, m.message, age.label("age")).subquery()
    found: dict[str, list[AnyRow]] = defaultdict(list)
    for row in await sight.rows(select(aged).where(aged.c.age <= most).order_by(aged.c.age)):
        found[row.id].append(row)
    return found


async def imported_among(sight: Sight, ids: Collection[str]) -> set[str]:
    """Notes and tags of the user's own vaults. A second note of the same name would confuse their links."""
    m = sight.mentions(of=ids).c
    statement = select(m.id).where(among(m.kind, [EntityKind.NOTE.value, EntityKind.TAG.value])).distinct()
    return {id for (id,) in await sight.rows(statement)} if ids else set()
