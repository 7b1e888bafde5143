"""The Health Monitor's samples, and what it asks of the database."""

from sqlalchemy import ColumnElement, Connection, and_, func, select

from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.instants import to_micros
from mindscape.domain.reports import StateReported
from mindscape.domain.spans import SpanObserved
from mindscape.projections.events import events_at
from mindscape.projections.folding import Logged
from mindscape.projections.log import events
from mindscape.projections.organisms.steps import by_position
from mindscape.projections.organisms.tables import NAME, samples
from mindscape.projections.paging import Page, Window
from mindscape.projections.snapshot import Snapshot

_WORK = (SpanObserved.topic, SpanGlimpsed.topic, StateReported.topic)


def _taken(snapshot: Snapshot) -> ColumnElement[bool]:
    return and_(snapshot.known(samples), samples.c.at_us <= snapshot.cut)


async def sample_page(snapshot: Snapshot, window: Window) -> Page[Logged]:
    key = [samples.c.at_us, samples.c.position]
    statement = by_position(window).narrow(select(*key).where(_taken(snapshot)), key, descending=True)
    positions = [row.position for row in await snapshot.rows(statement, NAME)]
    found = await events_at(snapshot, positions) if positions else {}
    return window.page(
        [found[each] for each in positions], lambda event: (event.occurred_us, str(event.position))
    )


async def sample_count(snapshot: Snapshot) -> int:
    [(count,)] = await snapshot.rows(select(func.count()).where(_taken(snapshot)), NAME)
    return int(count)


def work_period(connection: Connection, workspace: str) -> tuple[int, int] | None:
    """When others than Mindscape first and last recorded work."""
    e = events.c
    ends = (
        select(e.recorded_at)
        .where(e.workspace == workspace, e.topic == topic, e.actor != SYSTEM)
        .order_by(order)
        .limit(1)
        .scalar_subquery()
        for topic in _WORK
        for order in (e.position.asc(), e.position.desc())
    )
    times = [to_micros(time) for time in connection.execute(select(*ends)).one() if time is not None]
    return (min(times), max(times)) if times else None


def recorded_at(connection: Connection, workspace: str, position: int) -> int | None:
    e = events.c
    time = connection.scalar(select(e.recorded_at).where(e.workspace == workspace, e.position == position))
    return None if time is None else to_micros(time)


def database_bytes(connection: Connection) -> int:
    return int(connection.execute(select(func.pg_database_size(func.current_database()))).scalar_one())
