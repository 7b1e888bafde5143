"""The log itself, read as tables. Alembic defines them; only the recorder writes them."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    BindParameter,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    FromClause,
    Integer,
    LargeBinary,
    MetaData,
    Select,
    SmallInteger,
    Table,
    Text,
    TypeDecorator,
    Uuid,
    any_,
    bindparam,
    cast,
    func,
    literal,
    select,
    true,
)

from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.topics import decode_payload
from mindscape.projections.folding import Batch, Logged
from mindscape.projections.packing import Body, whole

_metadata = MetaData(schema="mindscape")

workspaces = Table(
    "workspaces",
    _metadata,
    Column("workspace", Text),
    Column("head", BigInteger),
    Column("hash", LargeBinary),
    Column("key", LargeBinary),
    Column("recorded_at", DateTime(timezone=True)),
)

installation = Table("installation", _metadata, Column("id", Uuid), Column("restoring", Boolean))

events = Table(
    "events",
    _metadata,
    Column("workspace", Text),
    Column("position", BigInteger),
    Column("stream_id", Uuid),
    Column("stream_version", BigInteger),
    Column("topic", Text),
    Column("topic_version", Integer),
    Column("occurred_at", DateTime(timezone=True)),
    Column("utc_offset", Integer),
    Column("recorded_at", DateTime(timezone=True)),
    Column("actor", Text),
    Column("sources", ARRAY(BigInteger)),
    Column("label_digest", LargeBinary),
    Column("body_digest", LargeBinary),
    Column("payload", LargeBinary),
    Column("hash", LargeBinary),
)

content = Table(
    "content",
    _metadata,
    Column("workspace", Text),
    Column("position", BigInteger),
    Column("label_salt", LargeBinary),
    Column("body_salt", LargeBinary),
    Column("label", Text),
    Column("body", Body),
)

whole_label = whole(content.c.label, content.c.body).label("label")
"""The column holds only the start of a packed span's label."""

links = Table(
    "links", _metadata, Column("workspace", Text), Column("holder", BigInteger), Column("origin", BigInteger)
)

levels = Table(
    "levels",
    _metadata,
    Column("workspace", Text),
    Column("position", BigInteger),
    Column("scope", Text),
    Column("conversation", Text),
    Column("actor", Text),
    Column("level", SmallInteger),
    Column("corrected", Boolean),
)

jobs = Table(
    "jobs",
    _metadata,
    Column("workspace", Text),
    Column("position", BigInteger),
    Column("conversation", Text),
    Column("stage", SmallInteger),
    Column("round", BigInteger),
    Column("bulk", Boolean),
    Column("blocked", Boolean),
)


class _Ids(TypeDecorator[Collection[int | str]]):
    """Numbers or hex ids, as one text. The driver takes milliseconds over a list of hundreds."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Collection[int | str] | None, dialect: Any) -> str:
        return " ".join(map(str, value or ()))


def _array(values: Collection[Any] | BindParameter[Any], kind: Any) -> ColumnElement[Any]:
    if isinstance(values, BindParameter):
        return cast(func.string_to_array(bindparam(values.key, type_=_Ids()), " "), ARRAY(kind))
    return literal(list(values), ARRAY(kind))


def among(column: ColumnElement[Any], values: Collection[Any]) -> ColumnElement[bool]:
    """IN, as one array parameter, so that the statement is the same for any number of values."""
    return column == any_(_array(values, column.type))


def each(values: Collection[Any], kind: type[Text | BigInteger | Uuid[Any]] = Text) -> FromClause:
    """A table of `key`s, to look up one by one through an index whatever the planner estimates."""
    return func.unnest(_array(values, kind)).table_valued("key").render_derived()


def heads(connection: Connection) -> dict[str, int]:
    rows = connection.execute(select(workspaces.c.workspace, workspaces.c.head).order_by("workspace"))
    return {row.workspace: row.head for row in rows}


def select_logged(workspace: str | BindParameter[str]) -> Select[*tuple[Any, ...]]:
    e = events.c
    columns = (e.position, e.topic, e.topic_version, e.occurred_at, e.recorded_at, e.payload)
    return select(*columns).where(e.workspace == workspace).order_by(e.position)


def as_logged(rows: Sequence[Sequence[Any]]) -> list[Logged]:
    return [
        Logged(position, topic, version, to_micros(occurred), to_micros(recorded), payload)
        for position, topic, version, occurred, recorded, payload in rows
    ]


_STRETCH = select_logged(bindparam("in_workspace")).where(
    events.c.position > bindparam("after"), events.c.position <= bindparam("upto")
)


def read_log(connection: Connection, workspace: str, after: int, upto: int, at: int | None) -> list[Logged]:
    statement, values = _STRETCH, {"in_workspace": workspace, "after": after, "upto": upto}
    if at is not None:
        statement = statement.where(events.c.occurred_at <= from_micros(at))
    return as_logged(connection.execute(statement, values).all())


def read_again(batch: Batch, wanted: FromClause, folded: Select[int]) -> Iterator[tuple[int, Any]]:
    """For a fold's cache: the payloads at the positions that `folded` finds for each wanted key, in order."""
    known, e = folded.offset(0).lateral(), events.c
    logged = select(e.topic, e.topic_version, e.payload)
    event = logged.where(e.workspace == batch.workspace, e.position == known.c.position).limit(1).lateral()
    statement = select(known.c.position, event).select_from(wanted.join(known, true()).join(event, true()))
    for position, topic, version, stored in batch.connection.execute(statement.order_by(known.c.position)):
        yield position, decode_payload(topic, version, stored)
