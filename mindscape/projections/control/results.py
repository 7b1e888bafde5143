"""The list of reported results."""

from sqlalchemy import ColumnElement, and_, func, select

from mindscape.projections.control.signals import SIGNALS, results
from mindscape.projections.events import event_rows
from mindscape.projections.paging import Page, Window
from mindscape.projections.snapshot import AnyRow, Snapshot


def _chosen(snapshot: Snapshot, name: str | None) -> ColumnElement[bool]:
    named = [] if name is None else [results.c.name == name]
    return and_(snapshot.known(results), results.c.at_us <= snapshot.cut, *named)


async def result_page(snapshot: Snapshot, name: str | None, window: Window) -> Page[AnyRow]:
    """Their events, the one reported last first."""
    statement = select(results.c.position).where(_chosen(snapshot, name))
    rows = await snapshot.rows(window.narrow(statement, [results.c.position], descending=True), SIGNALS.name)
    events = {row.position: row for row in await event_rows(snapshot, [row.position for row in rows])}
    return window.page([events[row.position] for row in rows], lambda row: (row.position, ""))


async def result_count(snapshot: Snapshot, name: str | None) -> int:
    [(count,)] = await snapshot.rows(select(func.count()).where(_chosen(snapshot, name)), SIGNALS.name)
    return int(count)
