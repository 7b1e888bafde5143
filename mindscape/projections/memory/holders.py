"""Messages by what they belong to, the observations that hold them, and what is barred from coming back."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import BigInteger, Uuid, func, literal, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from mindscape.domain.erasure import ContentBarred, barring_streams
from mindscape.domain.matching import Bars, Sought
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.domain.spans import SpanKind
from mindscape.projections.clearance import admits
from mindscape.projections.log import among, as_logged, each, events, levels, links, select_logged
from mindscape.projections.matches import matching
from mindscape.projections.memory.episodes import EPISODES, episodes
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.tables import NAME, spans
from mindscape.projections.traces.turns import Observation, observations_at


async def messages_of_scope(snapshot: Snapshot, scope: str, conversation: str | None = None) -> list[int]:
    """From the log's own table, which never lags."""
    statement = select(levels.c.position).where(
        levels.c.workspace == snapshot.workspace,
        levels.c.scope == scope,
        true() if conversation is None else levels.c.conversation == conversation,
    )
    return [position for (position,) in await snapshot.rows(statement)]


async def messages_among(snapshot: Snapshot, positions: Collection[int]) -> list[int]:
    """Those that are messages, unerased and within the token's rights. In order."""
    chosen = levels.c.workspace == snapshot.workspace, among(levels.c.position, positions)
    statement = select(levels.c.position).where(*chosen, admits(snapshot.clearance, levels))
    return sorted(position for (position,) in await snapshot.rows(statement))


async def messages_of_run(snapshot: Snapshot, run_id: str) -> list[int]:
    statement = select(episodes.c.position).where(snapshot.known(episodes), episodes.c.run_id == run_id)
    return [position for (position,) in await snapshot.rows(statement, EPISODES.name)]


async def recalls_in(snapshot: Snapshot, scope: str) -> list[int]:
    statement = select(spans.c.position).where(snapshot.known(spans), spans.c.kind == SpanKind.MEMORY.value)
    recalls = sorted({position for (position,) in await snapshot.rows(statement, NAME)})
    return await matching(snapshot, Sought(scope), recalls)


async def _linked(snapshot: Snapshot, end: str, positions: Collection[int]) -> list[tuple[int, int]]:
    if not positions:
        return []
    wanted = each(positions, BigInteger)
    own = select(links.c.holder, links.c.origin).where(
        links.c.workspace == snapshot.workspace, links.c[end] == wanted.c.key
    )
    found = own.offset(0).lateral()
    rows = await snapshot.rows(select(found).select_from(wanted.join(found, true())))
    return [(holder, origin) for holder, origin in rows]


async def holders_of(snapshot: Snapshot, messages: Collection[int]) -> set[int]:
    return {holder for holder, _ in await _linked(snapshot, "origin", messages)}


async def origins_of(snapshot: Snapshot, holders: Collection[int]) -> dict[int, set[int]]:
    """For each event whose text these hold, which of them do."""
    found: dict[int, set[int]] = defaultdict(set)
    for holder, origin in await _linked(snapshot, "holder", holders):
        found[origin].add(holder)
    return found


async def messages_held(snapshot: Snapshot, holders: Collection[int]) -> list[tuple[Observation, set[int]]]:
    """Erased ones too, in order, each with those of these observations that hold it."""
    origins = await origins_of(snapshot, holders)
    found = await observations_at(snapshot, origins)
    return [
        (found[position], origins[position])
        for position in sorted(found)
        if isinstance(found[position].payload, MessageRemembered)
    ]


async def bars_at(snapshot: Snapshot, workspace_key: bytes, places: Iterable[str]) -> dict[str, Bars]:
    """Today's, for each place."""
    barrings: dict[str, list[tuple[ContentBarred, int]]] = {place: [] for place in places}
    if barrings:
        ends = zip(*map(barring_streams, barrings), strict=True)
        ranges = func.unnest(*(literal(list(end), ARRAY(Uuid)) for end in ends))
        wanted = ranges.table_valued("least", "greatest").render_derived()
        own = select_logged(snapshot.workspace).order_by(None)
        found = own.where(events.c.stream_id.between(wanted.c.least, wanted.c.greatest)).offset(0).lateral()
        for event in as_logged(await snapshot.rows(select(found).select_from(wanted.join(found, true())))):
            if event.topic == ContentBarred.topic:
                barrings[event.payload.place].append((event.payload, event.occurred_us * 1000))
    return {place: Bars(workspace_key, place, found) for place, found in barrings.items()}
