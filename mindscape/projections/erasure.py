"""What an erasure takes with it, and how a projection follows one."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import BigInteger, Column, Connection, Select, delete, select, true

from mindscape.domain.erasure import ContentErased
from mindscape.projections.folding import Batch, Logged
from mindscape.projections.log import among, as_logged, content, each, events, links, select_logged
from mindscape.projections.snapshot import Snapshot


def select_reach(workspace: str, positions: Collection[int]) -> Select[int]:
    """These events and all that hold their text, as far as they still have content. In order."""
    reach = select(each(positions, BigInteger).c.key.label("position")).cte("reach", recursive=True)
    holding = select(links.c.holder).where(links.c.workspace == workspace, links.c.origin == reach.c.position)
    holders = holding.correlate(reach).offset(0).lateral()
    reach = reach.union(select(holders.c.holder).select_from(reach.join(holders, true())))
    kept = select(content.c.position).where(
        content.c.workspace == workspace, content.c.position == reach.c.position
    )
    return select(reach.c.position).where(kept.offset(0).exists()).distinct().order_by(reach.c.position)


def select_reached(workspace: str, positions: Collection[int]) -> Select[int, str]:
    """The same, each with its topic."""
    reach, e = select_reach(workspace, positions).subquery(), events.c
    topic = select(e.topic).where(e.workspace == workspace, e.position == reach.c.position)
    return select(reach.c.position, topic.scalar_subquery())


def positions_named(connection: Connection, workspace: str, topic: str, after: int = 0) -> Iterator[int]:
    """By the erasures, or by the expiries, that the log has after a position."""
    statement = select_logged(workspace).where(events.c.topic == topic, events.c.position > after)
    for rows in connection.execute(statement.execution_options(yield_per=50)).partitions():
        yield from (position for event in as_logged(rows) for position in event.payload.positions)


def _select_kept(workspace: str, positions: Collection[int]) -> Select[int]:
    return select(content.c.position).where(
        content.c.workspace == workspace, among(content.c.position, positions)
    )


async def kept_among(snapshot: Snapshot, positions: Collection[int]) -> set[int]:
    """Those that are not erased."""
    return {position for (position,) in await snapshot.rows(_select_kept(snapshot.workspace, positions))}


def still_kept(batch: Batch, positions: Collection[int]) -> set[int]:
    """As `kept_among`, for a fold."""
    return set(batch.connection.scalars(_select_kept(batch.workspace, positions))) if positions else set()


def unerased(batch: Batch, topic: str) -> list[Logged]:
    """The batch's events of a topic that still have content. A rebuild thus never sees the others."""
    found = [event for event in batch.events if event.topic == topic]
    kept = still_kept(batch, [event.position for event in found])
    return [event for event in found if event.position in kept]


def follow_erasures(batch: Batch, columns: Iterable[Column[Any]]) -> None:
    """Delete the rows in which one of these columns names an erased event. Call it last in a fold."""
    erasures = (event.payload for event in batch.events if event.topic == ContentErased.topic)
    if gone := [position for erasure in erasures for position in erasure.positions]:
        for column in columns:
            own = column.table.c.workspace == batch.workspace
            batch.connection.execute(delete(column.table).where(own, among(column, gone)))
