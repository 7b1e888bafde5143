"""Putting an exported log in the place of an empty workspace's own, in one transaction.

Events name each other by position, so they cannot be appended after the few that are there.
"""

import struct
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import psycopg
from sqlalchemy import Connection, Engine, delete, exc, select, update

from mindscape.application.mapper import to_record
from mindscape.application.outages import outages
from mindscape.application.verify import check_chain
from mindscape.application.workspaces import Workspace
from mindscape.domain.backups.arrival import GRANTS, PREPARATIONS, LogImported, arrival
from mindscape.domain.backups.exports import Header, Line
from mindscape.domain.errors import Refused
from mindscape.domain.events import SYSTEM, Cause, Event, Payload
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.domain.workspaces import SAMPLE_WORKSPACE, is_workspace_name
from mindscape.infrastructure.backups.exported import ExportReader, damaged
from mindscape.infrastructure.postgres import appending
from mindscape.infrastructure.postgres.engines import PATIENT, cursor_of
from mindscape.projections import checkpoints, marks, schemas
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.folding import LIVE
from mindscape.projections.log import among, content, events, links, workspaces
from mindscape.projections.memory import posts
from mindscape.projections.packing import pack

_BATCH = 2000
_BATCH_CHARACTERS = 8 << 20
_MESSAGE = {"workspace": "text", "position": "int8"}
_TABLES = {
    "events": appending.EVENT_COLUMNS,
    "content": appending.CONTENT_COLUMNS,
    "links": {"workspace": "text", "holder": "int8", "origin": "int8"},
    "levels": _MESSAGE
    | {"scope": "text", "conversation": "text", "actor": "text", "level": "int2", "corrected": "bool"},
    "jobs": _MESSAGE
    | {"conversation": "text", "stage": "int2", "round": "int8", "bulk": "bool", "blocked": "bool"},
    "vectors": _MESSAGE | {"passage": "int2", "scope": "text", "model": "text", "embedding": "bytea"},
}
_REFUSED_ROW = (psycopg.DataError, psycopg.IntegrityError, psycopg.errors.ProgramLimitExceeded, struct.error)


@dataclass(frozen=True)
class Imported:
    added: int
    position: int
    settling: list[Event[Any]]
    """What was appended after it."""


def import_log(engine: Engine, workspace: Workspace, reader: ExportReader, cause: Cause) -> Imported:
    name, header = workspace.name, reader.header
    if not header.head or not is_workspace_name(header.workspace):
        raise damaged("its header names no log.")
    with outages(), engine.begin() as connection, cursor_of(connection) as cursor:
        cursor.execute(f"{PATIENT}; SET LOCAL synchronous_commit = on; SET LOCAL mindscape.replacing = on")
        head = appending.lock_head(cursor, name)
        if _holds(connection, name, header):
            for _ in reader.events():
                pass
            reader.finish()
            return Imported(0, head.position, [])
        own = workspace.keyring()
        _clear(connection, name)
        try:
            granted = _load(connection, cursor, name, reader)
            if finding := next(check_chain(connection, name), None):
                raise damaged(f"at event {finding.position}: {finding.problem}")
            reader.finish()
            settling = arrival(LogImported(header.workspace, header.head), granted, own, cause)
            sealed = appending.seal([to_record(event) for event in settling])
            position = appending.write(cursor, name, appending.lock_head(cursor, name), sealed)
        except (*_REFUSED_ROW, exc.DataError, KeyError, AttributeError) as error:
            raise damaged(f"its events do not fit together ({type(error).__name__}).") from error
        _restart_projections(connection, name, header)
        cursor.execute("SELECT pg_notify(%s, %s)", (appending.REPLACED, name))
    return Imported(header.head, position, settling)


def _holds(connection: Connection, name: str, header: Header) -> bool:
    """A hash stands for all that came before it."""
    last = select(events.c.hash).where(events.c.workspace == name, events.c.position == header.head)
    return bool(connection.scalar(last) == bytes.fromhex(header.hash))


def _clear(connection: Connection, name: str) -> None:
    e = events.c
    used = select(e.topic).where(e.workspace == name, e.actor != SYSTEM, ~among(e.topic, PREPARATIONS))
    if name == SAMPLE_WORKSPACE or connection.scalar(used.limit(1)):
        raise Refused(
            f"The workspace {name!r} is not empty, and an exported log goes only into an empty one. "
            "Make one with `mindscape workspace create NAME`, and import with `-w NAME`."
        )
    for table in (events, content, links):
        connection.execute(delete(table).where(table.c.workspace == name))


def _load(
    connection: Connection, cursor: psycopg.Cursor[Any], name: str, reader: ExportReader
) -> list[Event[Any]]:
    """Returns the events that grant something."""
    granted, size = [], 0
    rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for line, payload in reader.events():
        _spread(rows, name, line, payload)
        if line.stream_id in GRANTS:
            place = (line.stream_id, line.stream_version)
            granted.append(Event(*place, payload, line.occurred_at, line.actor, label=line.label))
        size += len(line.body or "")
        if line.position % _BATCH == 0 or size > _BATCH_CHARACTERS or line.position == reader.header.head:
            for table, columns in _TABLES.items():
                appending.copy_rows(cursor, table, columns, rows.pop(table, ()))
            size = 0
    header = reader.header
    log = {"key": bytes.fromhex(header.key), "head": header.head, "hash": bytes.fromhex(header.hash)}
    moved = update(workspaces).where(workspaces.c.workspace == name)
    connection.execute(moved.values(**log, recorded_at=line.recorded_at))
    return granted


def _bytes(hex: str | None) -> bytes | None:
    return None if hex is None else bytes.fromhex(hex)


def _spread(rows: dict[str, list[tuple[Any, ...]]], name: str, line: Line, payload: Payload) -> None:
    at = (name, line.position)
    stream = (line.stream_id, line.stream_version, line.topic, line.topic_version)
    cause = (line.occurred_at, line.utc_offset, line.actor, list(line.sources) or None)
    digests = (_bytes(line.label_digest), _bytes(line.body_digest))
    rows["events"].append((*at, line.recorded_at, _bytes(line.hash), *stream, *cause, *digests, line.stored))
    if line.label is not None or line.body is not None or line.kept:
        [(label, body)] = pack([(line.topic, line.label, line.body)])
        rows["content"].append((*at, _bytes(line.label_salt), label, _bytes(line.body_salt), body))
    rows["links"] += [(*at, origin) for origin in line.holds]
    if (memory := line.memory) and isinstance(payload, MessageRemembered):
        scope, conversation = payload.scope, payload.conversation
        rows["levels"].append((*at, scope, conversation, line.actor, memory.level, memory.corrected))
        if job := memory.job:
            rows["jobs"].append((*at, conversation, job.stage, job.round, job.bulk, job.blocked))
        for passage, vector in enumerate(memory.vectors):
            halfvec = struct.pack(">hh", len(vector) // 2, 0) + vector
            rows["vectors"].append((*at, passage, scope, memory.model, halfvec))


def _restart_projections(connection: Connection, name: str, header: Header) -> None:
    """Last of all, since every workspace's folds wait from here to the commit."""
    names, table = [projection.name for projection in PROJECTIONS], checkpoints.checkpoints
    schemas.hold(connection, LIVE, names, exclusive=True)
    own = table.c.workspace == name
    begun = set(connection.scalars(select(table.c.projection).where(own, table.c.position > 0)))
    views = [each for projection in PROJECTIONS for each in projection.metadata.sorted_tables]
    for each in (*views, table, marks.marks):
        connection.execute(delete(each).where(each.c.workspace == name))
    # A worker may hold a batch of the old log, which can commit only from the checkpoint that it found. So
    # those at 0 move to 1, past `workspace.created`, which nothing folds.
    for post, position in (header.posts | dict.fromkeys(set(names) - begun, 1)).items():
        if post not in begun.intersection(names):
            posts.advance(connection, name, post, position)
