"""Making, switching, comparing and dropping the Postgres schemas that hold projections' tables."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256

from sqlalchemy import (
    Column,
    Connection,
    Executable,
    MetaData,
    Table,
    Text,
    delete,
    except_all,
    func,
    insert,
    inspect,
    select,
    union_all,
)
from sqlalchemy.schema import CreateIndex, CreateSchema, CreateTable, DropSchema

from mindscape.projections import checkpoints, marks
from mindscape.projections.folding import LIVE, Projection

_metadata = MetaData(schema=LIVE)
_layouts = Table(
    "layouts",
    _metadata,
    Column("projection", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("tables", Text, nullable=False),
)


def ensure_tables(connection: Connection, schema: str, projections: Iterable[Projection]) -> None:
    """Create what is missing, and start afresh any projection whose tables or rules have changed."""
    connection.execution_options(schema_translate_map={LIVE: schema})
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(schema, 0))))
    if not schema_exists(connection, schema):
        connection.execute(CreateSchema(schema))
    _metadata.create_all(connection)
    checkpoints.metadata.create_all(connection)
    marks.metadata.create_all(connection)
    stored = {row.projection: row for row in connection.execute(select(_layouts))}
    for projection in projections:
        fingerprint = _fingerprint(connection, projection)
        if (old := stored.get(projection.name)) is not None:
            if old.fingerprint == fingerprint:
                continue
            for name in old.tables.split():
                Table(name, MetaData(), schema=LIVE).drop(connection, checkfirst=True)
            for table in (_layouts, checkpoints.checkpoints):
                connection.execute(delete(table).where(table.c.projection == projection.name))
        projection.metadata.create_all(connection)
        names = " ".join(table.name for table in projection.metadata.sorted_tables)
        connection.execute(insert(_layouts).values((projection.name, fingerprint, names)))


def _fingerprint(connection: Connection, projection: Projection) -> str:
    parts = [str(projection.version)]
    for table in projection.metadata.sorted_tables:
        parts.append(str(CreateTable(table).compile(connection)))
        parts.extend(sorted(str(CreateIndex(index).compile(connection)) for index in table.indexes))
    return sha256("".join("".join(parts).split()).encode()).hexdigest()


def schema_exists(connection: Connection, schema: str) -> bool:
    connection_inspector = inspect(connection)
    return schema in connection_inspector.get_schema_names()


def drop_schema(connection: Connection, schema: str) -> None:
    connection.execute(DropSchema(schema, cascade=True, if_exists=True))


def hold(connection: Connection, schema: str, projections: Iterable[str], *, exclusive: bool) -> None:
    """Folds share a projection's lock until they commit; a switch takes it alone."""
    connection.execute(_select_locks(schema, tuple(projections), exclusive))


@lru_cache(maxsize=256)
def _select_locks(schema: str, projections: tuple[str, ...], exclusive: bool) -> Executable:
    lock = func.pg_advisory_xact_lock if exclusive else func.pg_advisory_xact_lock_shared
    return select(*(lock(func.hashtextextended(f"{schema}.{name}", 0)) for name in projections))


def analyze(connection: Connection, schema: str, projection: Projection) -> None:
    for table in projection.metadata.sorted_tables:
        connection.exec_driver_sql(f"ANALYZE {_qualified(connection, schema, table)}")


def switch(connection: Connection, fresh: str, projection: Projection) -> None:
    """Put a projection's fresh tables and checkpoints in the place of the live ones."""
    for table in projection.metadata.sorted_tables:
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {_qualified(connection, LIVE, table)}")
        connection.exec_driver_sql(f"ALTER TABLE {_qualified(connection, fresh, table)} SET SCHEMA {LIVE}")
    live, theirs = checkpoints.checkpoints, _in_schema(checkpoints.checkpoints, fresh)
    connection.execute(delete(live).where(live.c.projection == projection.name))
    reached = select(theirs).where(theirs.c.projection == projection.name)
    connection.execute(insert(live).from_select(live.columns.keys(), reached))


def differences(
    connection: Connection, fresh: str, projection: Projection, workspace: str, upto: int
) -> Iterator[tuple[str, int, int]]:
    """For each table whose live and fresh rows differ: its name, how many do, and the first position."""
    for table in projection.metadata.sorted_tables:
        ours, theirs = (
            select(each).where(each.c.workspace == workspace, each.c.position <= upto)
            for each in (table, _in_schema(table, fresh))
        )
        odd = union_all(except_all(ours, theirs), except_all(theirs, ours)).subquery()
        count, first = connection.execute(select(func.count(), func.min(odd.c.position))).one()
        if count:
            yield table.name, count, first


@lru_cache(maxsize=256)
def _in_schema(table: Table, schema: str) -> Table:
    """The same object each time, so that statements on it are compiled once."""
    return table.to_metadata(MetaData(), schema=schema)


def _qualified(connection: Connection, schema: str, table: Table) -> str:
    quote = connection.dialect.identifier_preparer.quote_identifier
    return f"{quote(schema)}.{quote(table.name)}"
