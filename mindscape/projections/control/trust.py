"""Queries of trust."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, FromClause, and_, func, select, true

from mindscape.domain.events import Event
from mindscape.projections.control.actions import as_event
from mindscape.projections.control.tables import ACTIONS, trust_changes
from mindscape.projections.events import event_rows
from mindscape.projections.paging import Page, Window
from mindscape.projections.snapshot import Snapshot


def _seen(snapshot: Snapshot, table: FromClause, agent: Any, action: Any) -> ColumnElement[bool]:
    named = [
        table.c[name] == value for name, value in (("agent", agent), ("action", action)) if value is not None
    ]
    return and_(snapshot.known(table), table.c.at_us <= snapshot.cut, *named)


async def last_changes(snapshot: Snapshot, agent: str | None, action: str | None) -> list[Event[Any]]:
    """The last event of each pair, by agent and class of action."""
    return await _events(snapshot, await last_positions(snapshot, agent, action))


async def last_positions(snapshot: Snapshot, agent: str | None, action: str | None) -> list[int]:
    pair, change = trust_changes, trust_changes.alias()
    own = select(change.c.position).where(_seen(snapshot, change, pair.c.agent, pair.c.action))
    last = own.order_by(change.c.position.desc()).limit(1).lateral()
    statement = select(last.c.position).select_from(pair.join(last, true()))
    statement = statement.where(_seen(snapshot, pair, agent, action), pair.c.first)
    rows = await snapshot.rows(statement.order_by(pair.c.agent, pair.c.action), ACTIONS.name)
    return [row.position for row in rows]


async def change_page(snapshot: Snapshot, agent: str, action: str, window: Window) -> Page[Event[Any]]:
    """Newest first. A key begins with the event's position."""
    position = trust_changes.c.position
    statement = select(position).where(_seen(snapshot, trust_changes, agent, action))
    rows = await snapshot.rows(window.narrow(statement, [position], descending=True), ACTIONS.name)
    page = window.page(rows, lambda row: (row.position, ""))
    keys = [key for key, _ in page.entries]
    events = await _events(snapshot, [key[0] for key in keys])
    return Page(list(zip(keys, events, strict=True)), page.has_previous, page.has_next)


async def change_count(snapshot: Snapshot, agent: str, action: str) -> int:
    statement = select(func.count()).where(_seen(snapshot, trust_changes, agent, action))
    [(count,)] = await snapshot.rows(statement, ACTIONS.name)
    return int(count)


async def _events(snapshot: Snapshot, positions: Sequence[int]) -> list[Event[Any]]:
    found = {row.position: row for row in await event_rows(snapshot, positions)} if positions else {}
    return [as_event(found[position]) for position in positions]
