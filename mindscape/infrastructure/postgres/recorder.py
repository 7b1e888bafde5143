"""`eventsourcing`'s recorder, on one workspace's log."""

import os
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from functools import cache
from typing import Any
from uuid import UUID

import psycopg
from eventsourcing.persistence import (
    ApplicationRecorder,
    IntegrityError,
    Notification,
    StoredEvent,
    Subscription,
)
from sqlalchemy import Connection, Engine, Executable, Uuid, and_, select, true

from mindscape.application.outages import outages
from mindscape.application.ports import Appended, Log, Record
from mindscape.domain.chain import GENESIS
from mindscape.domain.errors import NotFound, Unavailable
from mindscape.domain.events import OBSERVED, SYSTEM
from mindscape.domain.instants import at_offset
from mindscape.infrastructure.postgres.appending import Head, Sealed, lock_head, seal, untaken, write
from mindscape.infrastructure.postgres.consequences import erased_among, follow_up
from mindscape.infrastructure.postgres.engines import cursor_of, single_statement, transaction
from mindscape.projections.erasure import select_reach
from mindscape.projections.log import content, each, events, heads, whole_label, workspaces
from mindscape.projections.prebuilt import given
from mindscape.projections.snapshot import AnyRow

BULK = 1000
"""A bulk append commits after this many events, which lets other writers in."""

_LAST_VERSION = 2**63 - 1
_SELECT_HEAD = select(workspaces.c.head).where(workspaces.c.workspace == given("in_workspace"))


@cache
def _select_stream(desc: bool) -> Executable:
    """Built once: every command reads streams, and building this takes longer than running it."""
    e = events.c
    beside = and_(content.c.workspace == e.workspace, content.c.position == e.position)
    label, body = (
        select(part).where(beside).scalar_subquery().label(part.name)
        for part in (whole_label, content.c.body)
    )
    statement = select(events, label, body).where(
        e.workspace == given("in_workspace"),
        e.stream_id == given("stream"),
        e.stream_version > given("gt"),
        e.stream_version <= given("lte"),
    )
    return statement.order_by(e.stream_version.desc() if desc else e.stream_version).limit(given("most"))


class PostgresLog(Log):
    def __init__(self, engine: Engine, workspace: str, key: bytes) -> None:
        self._engine = engine
        self._workspace = workspace
        self._held = threading.local()
        self.key = key

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Sequence[int]:
        batch = seal([_as_record(event) for event in stored_events])
        try:
            with transaction(self._engine) as cursor:
                head = self._lock(cursor)
                if len(self._of_unerased(cursor, batch)) < len(batch):
                    raise NotFound("What it quotes has been erased.")
                last = self._write(cursor, head, batch)
        except psycopg.errors.UniqueViolation as error:
            raise IntegrityError("A version of this stream is taken.") from error
        return list(range(head.position + 1, last + 1))

    def append_new(self, records: Sequence[Record]) -> Appended:
        added: list[Record] = []
        position = 0 if records else self.max_notification_id() or 0
        for start in range(0, len(records), BULK):
            offered = seal(records[start : start + BULK])
            with transaction(self._engine) as cursor:
                head = self._lock(cursor)
                batch = self._of_unerased(cursor, untaken(cursor, self._workspace, offered))
                position = self._write(cursor, head, batch)
            added.extend(sealed.record for sealed in batch)
        return Appended(added, position)

    def positions_of(self, observations: Collection[UUID]) -> dict[UUID, int]:
        if not observations:
            return {}
        wanted, e = each(observations, Uuid), events.c
        own = and_(e.workspace == self._workspace, e.stream_id == wanted.c.key, e.stream_version == OBSERVED)
        found = select(e.stream_id, e.position).where(own).limit(1).lateral()
        rows = self.rows(select(found).select_from(wanted.join(found, true())))
        return {row.stream_id: row.position for row in rows}

    def erase(
        self, positions: Collection[int], record: Callable[[Sequence[int]], Sequence[Record]]
    ) -> Appended:
        with outages(), self._engine.begin() as connection, cursor_of(connection) as cursor:
            head = self._lock(cursor)
            records = record(connection.scalars(select_reach(self._workspace, positions)).all())
            return Appended(records, self._write(cursor, head, seal(records)))

    def _lock(self, cursor: psycopg.Cursor[Any]) -> Head:
        head = lock_head(cursor, self._workspace)
        if head.key != self.key:
            self.replaced = True
            raise Unavailable("A log was imported into this workspace just now. Try again.")
        return head

    def _of_unerased(self, cursor: psycopg.Cursor[Any], batch: list[Sealed]) -> list[Sealed]:
        sources = list({source for sealed in batch for source in sealed.record.sources})
        if not sources or not (erased := erased_among(cursor, self._workspace, sources)):
            return batch
        return [sealed for sealed in batch if erased.isdisjoint(sealed.record.sources)]

    def _write(self, cursor: psycopg.Cursor[Any], head: Head, batch: Sequence[Sealed]) -> int:
        position = write(cursor, self._workspace, head, batch)
        follow_up(cursor, self._workspace, head.position, [sealed.record for sealed in batch])
        return position

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[Record]:
        values = {"in_workspace": self._workspace, "stream": originator_id, "most": limit}
        values |= {"gt": -1 if gt is None else gt, "lte": _LAST_VERSION if lte is None else lte}
        return [
            Record(
                row.stream_id,
                row.stream_version,
                row.topic,
                row.payload,
                row.topic_version,
                at_offset(row.occurred_at, row.utc_offset),
                row.actor,
                tuple(row.sources or ()),
                row.label,
                row.body,
            )
            for row in self.rows(_select_stream(desc), values)
        ]

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> Sequence[Notification]:
        e = events.c
        statement = select(e.stream_id, e.stream_version, e.topic, e.payload, e.position)
        statement = statement.where(e.workspace == self._workspace)
        if start is not None:
            statement = statement.where(e.position >= start if inclusive_of_start else e.position > start)
        if stop is not None:
            statement = statement.where(e.position <= stop)
        if topics:
            statement = statement.where(e.topic.in_(topics))
        return [Notification(*row) for row in self.rows(statement.order_by(e.position).limit(limit))]

    def max_notification_id(self) -> int | None:
        [(head,)] = self.rows(_SELECT_HEAD, {"in_workspace": self._workspace})
        return head or None

    def subscribe(
        self, gt: int | None = None, topics: Sequence[str] = ()
    ) -> Subscription[ApplicationRecorder]:
        return _PollingSubscription(self, gt, topics)

    def rows(self, statement: Executable, values: Mapping[str, Any] | None = None) -> Sequence[AnyRow]:
        held: Connection | None = getattr(self._held, "connection", None)
        with nullcontext(held) if held else single_statement(self._engine) as connection:
            return connection.execute(statement, values).all()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with single_statement(self._engine) as self._held.connection:
            try:
                yield
            finally:
                del self._held.connection


def _as_record(event: StoredEvent) -> Record:
    if isinstance(event, Record):
        return event
    return Record(
        event.originator_id, event.originator_version, event.topic, event.state, 1, datetime.now(UTC), SYSTEM
    )


class _PollingSubscription(Subscription[ApplicationRecorder]):
    """For `eventsourcing`'s own followers. It holds no connection while it waits."""

    def __init__(self, recorder: ApplicationRecorder, gt: int | None, topics: Sequence[str]) -> None:
        super().__init__(recorder, gt, topics)
        self._unread: deque[Notification] = deque()
        self._stopping = threading.Event()

    def stop(self) -> None:
        super().stop()
        self._stopping.set()

    def __next__(self) -> Notification:
        while not self._stopping.is_set():
            if self._unread:
                notification = self._unread.popleft()
                self._last_notification_id = notification.id
                return notification
            self._unread.extend(
                self._recorder.select_notifications(
                    self._last_notification_id, BULK, topics=self._topics, inclusive_of_start=False
                )
            )
            if not self._unread:
                self._stopping.wait(0.1)
        raise StopIteration


class PostgresLogs:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def create(self, workspace: str, first: Record) -> bool:
        with transaction(self._engine) as cursor:
            cursor.execute(
                "INSERT INTO mindscape.workspaces (workspace, hash, key) VALUES (%s, %s, %s) "
                "ON CONFLICT DO NOTHING",
                (workspace, GENESIS, os.urandom(32)),
            )
            if not cursor.rowcount:
                return False
            write(cursor, workspace, lock_head(cursor, workspace), seal([first]))
        return True

    def open(self, workspace: str) -> Log | None:
        with outages(), self._engine.connect() as connection:
            key = connection.scalar(select(workspaces.c.key).where(workspaces.c.workspace == workspace))
        return None if key is None else PostgresLog(self._engine, workspace, key)

    def heads(self) -> dict[str, int]:
        with outages(), self._engine.connect() as connection:
            return heads(connection)
