"""The one way into the log: lock the head, number, chain, COPY."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from psycopg import Cursor

from mindscape.application.ports import Record
from mindscape.domain.chain import SALT_BYTES, chain_hash, content_digest, event_digest
from mindscape.domain.instants import to_micros
from mindscape.projections.packing import pack

CHANNEL = "mindscape_appended"
REPLACED = "mindscape_replaced"
"""An imported log has taken an empty workspace's place, with another key."""

_LOCK = """
    SELECT head, hash, greatest(clock_timestamp(), recorded_at), key FROM mindscape.workspaces
    WHERE workspace = %s FOR UPDATE
"""
# Lateral, so that it is one index look-up for each stream, and never a join with the whole log.
_TAKEN = """
    SELECT offered.n FROM unnest(%b::uuid[], %b::bigint[]) WITH ORDINALITY AS offered (id, version, n),
    LATERAL (
        SELECT FROM mindscape.events
        WHERE workspace = %s AND stream_id = offered.id AND stream_version = offered.version LIMIT 1
    ) AS taken
"""
_MOVE = f"""
    UPDATE mindscape.workspaces SET head = %s, hash = %s, recorded_at = %s WHERE workspace = %s
    RETURNING pg_notify('{CHANNEL}', workspace)
"""
EVENT_COLUMNS = {
    "workspace": "text",
    "position": "int8",
    "recorded_at": "timestamptz",
    "hash": "bytea",
    "stream_id": "uuid",
    "stream_version": "int8",
    "topic": "text",
    "topic_version": "int4",
    "occurred_at": "timestamptz",
    "utc_offset": "int4",
    "actor": "text",
    "sources": "int8[]",
    "label_digest": "bytea",
    "body_digest": "bytea",
    "payload": "bytea",
}
CONTENT_COLUMNS = {
    "workspace": "text",
    "position": "int8",
    "label_salt": "bytea",
    "label": "text",
    "body_salt": "bytea",
    "body": "bytea",
}
_SECOND = timedelta(seconds=1)


@dataclass(slots=True)
class Sealed:
    """A record with all the work done that needs no lock."""

    record: Record
    stream_id: UUID
    digest: bytes
    event: tuple[Any, ...]
    content: tuple[Any, ...] | None


@dataclass(frozen=True)
class Head:
    position: int
    hash: bytes
    now: datetime
    key: bytes


def seal(records: Sequence[Record]) -> list[Sealed]:
    size = 2 * SALT_BYTES
    salts = os.urandom(size * len(records))
    columns = pack([(record.topic, record.label, record.body) for record in records])
    return [_seal(record, salts[n * size : (n + 1) * size], *columns[n]) for n, record in enumerate(records)]


def _seal(record: Record, salts: bytes, name: str | None, stored: bytes | None) -> Sealed:
    label, body = record.label, record.body
    label_salt = None if label is None else salts[:SALT_BYTES]
    body_salt = None if body is None else salts[SALT_BYTES:]
    label_digest = None if label is None else content_digest(salts[:SALT_BYTES], label)
    body_digest = None if body is None else content_digest(salts[SALT_BYTES:], body)
    id = record.originator_id if isinstance(record.originator_id, UUID) else UUID(record.originator_id)
    offset = record.occurred_at.utcoffset()
    assert offset is not None
    digest = event_digest(
        stream_id=id,
        stream_version=record.originator_version,
        topic=record.topic,
        topic_version=record.topic_version,
        occurred_us=to_micros(record.occurred_at),
        utc_offset=offset // _SECOND,
        actor=record.actor,
        sources=record.sources,
        label_digest=label_digest,
        body_digest=body_digest,
        payload=record.state,
    )
    event = (
        id,
        record.originator_version,
        record.topic,
        record.topic_version,
        record.occurred_at,
        offset // _SECOND,
        record.actor,
        list(record.sources) or None,
        label_digest,
        body_digest,
        record.state,
    )
    content = None if label is None and body is None else (label_salt, name, body_salt, stored)
    return Sealed(record, id, digest, event, content)


def lock_head(cursor: Cursor[Any], workspace: str) -> Head:
    """Held until the commit, so no event can become visible behind a reader."""
    [row] = cursor.execute(_LOCK, (workspace,)).fetchall()
    return Head(*row)


def untaken(cursor: Cursor[Any], workspace: str, offered: Sequence[Sealed]) -> list[Sealed]:
    unique: dict[tuple[UUID, int], Sealed] = {}
    for each in offered:
        unique.setdefault((each.stream_id, each.record.originator_version), each)
    ids, versions = [id for id, _ in unique], [version for _, version in unique]
    taken = {number for (number,) in cursor.execute(_TAKEN, (ids, versions, workspace))}
    return [each for number, each in enumerate(unique.values(), 1) if number not in taken]


def write(cursor: Cursor[Any], workspace: str, head: Head, batch: Sequence[Sealed]) -> int:
    """Returns the new head's position."""
    if not batch:
        return head.position
    position, hash, recorded_us = head.position, head.hash, to_micros(head.now)
    events, contents = [], []
    for each in batch:
        position += 1
        hash = chain_hash(hash, position, recorded_us, each.digest)
        events.append((workspace, position, head.now, hash, *each.event))
        if each.content is not None:
            contents.append((workspace, position, *each.content))
    copy_rows(cursor, "events", EVENT_COLUMNS, events)
    copy_rows(cursor, "content", CONTENT_COLUMNS, contents)
    cursor.execute(_MOVE, (position, hash, head.now, workspace))
    return position


def copy_rows(
    cursor: Cursor[Any], table: str, columns: dict[str, str], rows: Sequence[tuple[Any, ...]]
) -> None:
    if rows:
        with cursor.copy(f"COPY mindscape.{table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(list(columns.values()))
            for row in rows:
                copy.write_row(row)
