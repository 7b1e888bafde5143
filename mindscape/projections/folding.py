"""What a projection is made of.

Its tables are append-only, and each row has a `workspace` and the `position` of the event that
wrote it. The rows must not depend on how events were batched: `verify` compares them one by one.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import psycopg
from psycopg import sql
from sqlalchemy import (
    ARRAY,
    DDL,
    BigInteger,
    Boolean,
    Column,
    Connection,
    Integer,
    MetaData,
    SmallInteger,
    Table,
    Text,
    event,
)
from sqlalchemy.sql.schema import SchemaItem

from mindscape.domain.events import Payload
from mindscape.domain.topics import decode_payload

LIVE = "mindscape_views"
"""The schema that serves. Tables are declared in it, and a rebuild maps it to another."""

Name = Text(collation="C")

_NO_STATISTICS = DDL("ALTER TABLE %(fullname)s ALTER workspace SET STATISTICS 0")  # type: ignore[no-untyped-call]
_COPY_TYPES: dict[type, str] = {
    BigInteger: "int8",
    Integer: "int4",
    SmallInteger: "int2",
    Boolean: "bool",
    Text: "text",
    ARRAY: "int8[]",
}


def fact_table(name: str, metadata: MetaData, *columns: SchemaItem) -> Table:
    table = Table(
        name,
        metadata,
        Column("workspace", Name, nullable=False),
        Column("position", BigInteger, nullable=False),
        *columns,
        schema=LIVE,
    )
    # Statistics would have a new workspace hold no rows, and so make every index on it look as good.
    event.listen(table, "after_create", _NO_STATISTICS)
    return table


class Logged:
    """An event as folds see it: without content, so that no table holds text that may be erased."""

    __slots__ = ("_payload", "_stored", "_version", "occurred_us", "position", "recorded_us", "topic")

    def __init__(
        self, position: int, topic: str, version: int, occurred_us: int, recorded_us: int, stored: bytes
    ) -> None:
        self.position = position
        self.topic = topic
        self.occurred_us = occurred_us
        self.recorded_us = recorded_us
        self._version = version
        self._stored = stored
        self._payload: Payload | None = None

    @property
    def payload(self) -> Any:
        # Decoded inside the fold, so that an unreadable event halts only the projections that want it.
        if self._payload is None:
            self._payload = decode_payload(self.topic, self._version, self._stored)
        return self._payload


@dataclass(frozen=True)
class Batch:
    """The events that a fold wants among positions `after` + 1 to `upto`, and the transaction to write in."""

    workspace: str
    after: int
    upto: int
    events: Sequence[Logged]
    connection: Connection
    schema: str

    def append(self, table: Table, rows: Sequence[Iterable[Any]]) -> None:
        """Rows hold every column but the workspace, in the table's order."""
        if not rows:
            return
        driver = self.connection.connection.driver_connection
        assert isinstance(driver, psycopg.Connection)
        statement = sql.SQL("COPY {} FROM STDIN (FORMAT BINARY)").format(
            sql.Identifier(self.schema, table.name)
        )
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            copy.set_types([_COPY_TYPES[type(column.type)] for column in table.columns])
            for row in rows:
                copy.write_row((self.workspace, *row))


class Fold(Protocol):
    """Follows one workspace. It may cache what it wrote: after a failure or a gap it is made anew."""

    def apply(self, batch: Batch) -> None: ...


@dataclass(frozen=True)
class Projection:
    name: str
    version: int
    """Raise it when the fold's rules change. A change to the tables is noticed without that."""
    topics: frozenset[str]
    metadata: MetaData
    fold: Callable[[], Fold]
