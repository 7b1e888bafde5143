"""Queries of the log as an audit trail, and of the content beside it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, select

from mindscape.domain.errors import Refused
from mindscape.domain.events import Payload
from mindscape.domain.instants import from_micros
from mindscape.domain.topics import PAYLOADS
from mindscape.projections.clearance import readable
from mindscape.projections.consulted import consulted
from mindscape.projections.folding import Logged
from mindscape.projections.log import (
    among,
    as_logged,
    content,
    events,
    select_logged,
    whole_label,
    workspaces,
)
from mindscape.projections.paging import Page, Window
from mindscape.projections.prebuilt import Prebuilt, Statement, given
from mindscape.projections.snapshot import AnyRow, Snapshot

_AFFAIRS = sorted(
    topic for topic in PAYLOADS if topic.startswith(("token.", "channel.", "folder.", "vault.", "backup."))
)
"""The server's own, which are closed to a model under their own fields too."""


def _chosen(snapshot: Snapshot, topics: Sequence[str] | None) -> ColumnElement[bool]:
    conditions = [snapshot.known(events)]
    if snapshot.at is not None:
        conditions.append(events.c.occurred_at <= from_micros(snapshot.at))
    if snapshot.clearance.for_model:
        conditions.append(events.c.topic.not_in(_AFFAIRS))
    if topics is not None:
        if unknown := set(topics) - PAYLOADS.keys():
            raise Refused(
                f"No topic is named {min(unknown)[:80]!r}. Choose from: {', '.join(sorted(PAYLOADS))}."
            )
        conditions.append(events.c.topic.in_(topics))
    return and_(*conditions)


def _select(snapshot: Snapshot, topics: Sequence[str] | None) -> Select[*tuple[Any, ...]]:
    beside = and_(content.c.workspace == snapshot.workspace, content.c.position == events.c.position)
    label = select(whole_label).where(beside, readable(snapshot, content.c.position)).scalar_subquery()
    return select(events, label.label("label")).where(_chosen(snapshot, topics))


async def event_page(snapshot: Snapshot, topics: Sequence[str] | None, window: Window) -> Page[AnyRow]:
    rows = await snapshot.rows(
        window.narrow(_select(snapshot, topics), [events.c.position], descending=False)
    )
    consulted(row.position for row in rows if row.label)
    return window.page(rows, lambda row: (row.position, ""))


async def event_count(snapshot: Snapshot, topics: Sequence[str] | None) -> int:
    if snapshot.at is None and topics is None and not snapshot.clearance.for_model:
        return snapshot.position
    [(count,)] = await snapshot.rows(select(func.count()).where(_chosen(snapshot, topics)))
    return int(count)


async def event_rows(snapshot: Snapshot, positions: Sequence[int]) -> Sequence[AnyRow]:
    """Those that the snapshot sees, as a page has them."""
    chosen = _select(snapshot, None).where(among(events.c.position, positions))
    rows = await snapshot.rows(chosen.order_by(events.c.position))
    consulted(row.position for row in rows if row.label)
    return rows


@Prebuilt
def _select_logged_at(snapshot: Snapshot) -> Statement:
    return select_logged(snapshot.workspace).where(among(events.c.position, given("positions")))


async def events_at(snapshot: Snapshot, positions: Sequence[int]) -> dict[int, Logged]:
    if not positions:
        return {}
    rows = await _select_logged_at.rows(snapshot, positions=positions)
    return {event.position: event for event in as_logged(rows)}


async def last_of(snapshot: Snapshot, kind: type[Payload]) -> Logged | None:
    """For topics whose latest event stands."""
    statement = select_logged(snapshot.workspace).where(_chosen(snapshot, [kind.topic])).order_by(None)
    rows = await snapshot.rows(statement.order_by(events.c.position.desc()).limit(1))
    return next(iter(as_logged(rows)), None)


async def labels_at(snapshot: Snapshot, positions: Sequence[int]) -> list[str | None]:
    return await _content_at(snapshot, "label", positions)


async def bodies_at(snapshot: Snapshot, positions: Sequence[int]) -> list[str | None]:
    return await _content_at(snapshot, "body", positions)


@Prebuilt
def _select_content(snapshot: Snapshot, part: str) -> Statement:
    c = content.c
    own = c.workspace == snapshot.workspace, among(c.position, given("positions"))
    return select(c.position, whole_label if part == "label" else c.body).where(
        *own, readable(snapshot, c.position)
    )


async def _content_at(snapshot: Snapshot, part: str, positions: Sequence[int]) -> list[str | None]:
    if not positions:
        return []
    found = {row[0]: row[1] for row in await _select_content.rows(snapshot, part, positions=positions)}
    consulted(position for position, text in found.items() if text)
    return [found.get(position) for position in positions]


async def workspace_key(snapshot: Snapshot) -> bytes:
    [(key,)] = await snapshot.rows(
        select(workspaces.c.key).where(workspaces.c.workspace == snapshot.workspace)
    )
    return bytes(key)
