"""Overrides with their progress, and who is paused."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
from sqlalchemy import BigInteger, Column, ColumnElement, Index, MetaData, and_, exists, func, select, text
from sqlalchemy.dialects.postgresql import distinct_on

from mindscape.domain.control.overrides import (
    LASTING,
    Override,
    OverrideAcknowledged,
    OverrideAnswered,
    OverrideKind,
    OverrideSent,
    OverrideStatus,
    read_remarks,
    read_values,
)
from mindscape.domain.reports import OrganismRegistered
from mindscape.domain.topics import decode_payload
from mindscape.projections.control.tables import requests
from mindscape.projections.events import bodies_at, event_rows
from mindscape.projections.folding import Batch, Name, Projection, fact_table
from mindscape.projections.log import among, as_logged, events, select_logged
from mindscape.projections.organisms.tables import sightings
from mindscape.projections.paging import Page, Window
from mindscape.projections.prebuilt import Prebuilt, Statement
from mindscape.projections.snapshot import AnyRow, Snapshot

NAME = "overrides"

metadata = MetaData()

sendings = fact_table(
    "override_sendings",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("id", BigInteger, nullable=False),
    Column("organism", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Index("override_sendings_by_id", "workspace", "id"),
    Index("override_sendings_by_organism", "workspace", "organism", "id"),
    Index(
        "override_pauses", "workspace", "organism", "id", postgresql_where=text("kind IN ('pause', 'resume')")
    ),
)

# A row for each status that an override reaches by an event. Expiry takes only time.
advances = fact_table(
    "override_advances",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("id", BigInteger, nullable=False),
    Column("status", Name, nullable=False),
    Index("override_advances_by_id", "workspace", "id"),
)

_ANSWERS = (OverrideStatus.DONE, OverrideStatus.COULD_NOT)


class OverrideFold:
    def apply(self, batch: Batch) -> None:
        sent, advanced = [], []
        for event in batch.events:
            place = (event.position, event.occurred_us)
            match event.payload:
                case OverrideSent(id, organism, kind, _, supersedes):
                    sent.append((*place, id, organism, kind))
                    if supersedes is not None:
                        advanced.append((*place, supersedes, OverrideStatus.SUPERSEDED))
                case OverrideAcknowledged(id):
                    advanced.append((*place, id, OverrideStatus.ACKNOWLEDGED))
                case OverrideAnswered(id, _, done):
                    advanced.append((*place, id, OverrideStatus.DONE if done else OverrideStatus.COULD_NOT))
        batch.append(sendings, sent)
        batch.append(advances, advanced)


_TOPICS = frozenset({OverrideSent.topic, OverrideAcknowledged.topic, OverrideAnswered.topic})
OVERRIDES = Projection(NAME, 1, _TOPICS, metadata, OverrideFold)


def _select_pauses(snapshot: Snapshot) -> Statement:
    s = sendings.c
    # Spelled out, so that the partial index serves a prepared statement too.
    lasting = text(f"kind IN ({', '.join(repr(kind.value) for kind in sorted(LASTING))})")
    latest = select(s.organism, s.kind).where(_sent(snapshot, None), lasting)
    return latest.ext(distinct_on(s.organism)).order_by(s.organism, s.id.desc())


_PAUSES = Prebuilt(_select_pauses, NAME)


async def paused_organisms(snapshot: Snapshot) -> set[str]:
    return {row.organism for row in await _PAUSES.rows(snapshot) if row.kind == OverrideKind.PAUSE}


def _sent(snapshot: Snapshot, organism: str | None) -> ColumnElement[bool]:
    seen = and_(snapshot.known(sendings), sendings.c.at_us <= snapshot.cut)
    return seen if organism is None else and_(seen, sendings.c.organism == organism)


async def override_page(snapshot: Snapshot, organism: str | None, window: Window) -> Page[Override]:
    chosen = window.narrow(
        select(sendings).where(_sent(snapshot, organism)), [sendings.c.id], descending=True
    )
    found = await _overrides(snapshot, await snapshot.rows(chosen, NAME))
    return window.page(found, lambda each: (each.sent.id, ""))


async def override_count(snapshot: Snapshot, organism: str | None) -> int:
    [(count,)] = await snapshot.rows(select(func.count()).where(_sent(snapshot, organism)), NAME)
    return int(count)


async def override_numbered(snapshot: Snapshot, id: int) -> Override | None:
    rows = await snapshot.rows(select(sendings).where(_sent(snapshot, None), sendings.c.id == id), NAME)
    return next(iter(await _overrides(snapshot, rows)), None)


async def _overrides(snapshot: Snapshot, rows: Sequence[AnyRow]) -> list[Override]:
    if not rows:
        return []
    a = advances.c
    since = select(advances).where(
        snapshot.known(advances), a.at_us <= snapshot.cut, among(a.id, [row.id for row in rows])
    )
    steps: dict[int, list[AnyRow]] = defaultdict(list)
    for step in await snapshot.rows(since.order_by(a.position), NAME):
        steps[step.id].append(step)
    spoken = {
        row.id: [row.position, *(step.position for step in steps[row.id] if step.status in _ANSWERS)]
        for row in rows
    }
    positions = [position for own in spoken.values() for position in own]
    logged = {event.position: event for event in await event_rows(snapshot, positions)}
    bodies = dict(zip(positions, await bodies_at(snapshot, positions), strict=True))
    found = []
    for row in rows:
        event = logged[row.position]
        sent = decode_payload(event.topic, event.topic_version, event.payload)
        assert isinstance(sent, OverrideSent)
        remarks = read_remarks(*(logged[position].label for position in spoken[row.id]))
        values = read_values(*(bodies[position] for position in spoken[row.id]))
        progress = _progress(snapshot, sent, steps[row.id])
        found.append(Override(sent, row.at_us, event.actor, remarks, values, *progress))
    return found


def _progress(
    snapshot: Snapshot, sent: OverrideSent, steps: Sequence[AnyRow]
) -> tuple[OverrideStatus, int | None, int | None]:
    """Its status, when it was acknowledged, and when it ended."""
    if steps:
        status = OverrideStatus(steps[-1].status)
        heard = steps[0].at_us if steps[0].status == OverrideStatus.ACKNOWLEDGED else None
        return status, heard, None if status is OverrideStatus.ACKNOWLEDGED else steps[-1].at_us
    if sent.expires_us is not None:
        if snapshot.now >= sent.expires_us:
            return OverrideStatus.EXPIRED, None, sent.expires_us
        snapshot.expire_by(sent.expires_us)
    return OverrideStatus.SENT, None, None


async def registered_overrides(snapshot: Snapshot, organism: str) -> tuple[str, ...] | None:
    """From the log itself, so that no lag refuses an override. None if it has never registered."""
    e, start = events.c, b'{"organism":' + msgspec.json.encode(organism) + b","
    own = select_logged(snapshot.workspace).where(
        e.topic == OrganismRegistered.topic, func.substr(e.payload, 1, len(start)) == start
    )
    latest = own.order_by(None).order_by(e.occurred_at.desc(), e.position.desc()).limit(1)
    return next((event.payload.overrides for event in as_logged(await snapshot.rows(latest))), None)


async def was_sighted(snapshot: Snapshot, organism: str) -> bool:
    """In a span or a report, or asking to act."""
    seen = exists().where(snapshot.known(sightings), sightings.c.name == organism)
    asked = exists().where(snapshot.known(requests), requests.c.agent == organism)
    [(found,)] = await snapshot.rows(select(seen | asked))
    return bool(found)
