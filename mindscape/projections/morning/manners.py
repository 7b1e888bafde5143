"""The owner's choices as they stood at a snapshot. They are few, so they are read from the log itself."""

from typing import Any
from uuid import UUID

from sqlalchemy import select

from mindscape.domain.instants import from_micros
from mindscape.domain.morning.manners import MANNERS_ID, Manners
from mindscape.domain.topics import decode_payload
from mindscape.projections.log import events
from mindscape.projections.snapshot import Snapshot


async def latest_of(snapshot: Snapshot, stream: UUID, topic: str) -> tuple[int, Any] | None:
    """Its position and its payload."""
    e = events.c
    statement = select(e.position, e.topic_version, e.payload)
    statement = statement.where(snapshot.known(events), e.stream_id == stream, e.topic == topic)
    if snapshot.at is not None:
        statement = statement.where(e.occurred_at <= from_micros(snapshot.at))
    for position, version, stored in await snapshot.rows(
        statement.order_by(e.stream_version.desc()).limit(1)
    ):
        return position, decode_payload(topic, version, stored)
    return None


async def manners_at(snapshot: Snapshot) -> Manners:
    found = await latest_of(snapshot, MANNERS_ID, Manners.topic)
    return found[1] if found else Manners()
