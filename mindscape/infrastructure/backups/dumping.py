"""From one snapshot of the database into a backup. It uses COPY, so no pg_dump has to match the server."""

from collections.abc import Callable, Generator
from contextlib import closing
from datetime import date, datetime
from importlib.metadata import version
from typing import IO, Any

from psycopg import Cursor, sql
from sqlalchemy import Engine, select

from mindscape.application.outages import outages
from mindscape.infrastructure.backups.archive import (
    CHUNK,
    FORMAT,
    VERSION,
    HomeFile,
    Manifest,
    Table,
    writing,
)
from mindscape.infrastructure.home import Home
from mindscape.infrastructure.postgres.engines import PATIENT, cursor_of
from mindscape.projections.checkpoints import checkpoints
from mindscape.projections.log import heads, installation
from mindscape.projections.memory.posts import is_post

# From the catalogue, so that no later table can be forgotten. Those that refer to others come last.
_TABLES = """
    SELECT relname::text, array(
        SELECT attname::text FROM pg_attribute
        WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
    )
    FROM pg_class AS t
    WHERE relnamespace = 'mindscape'::regnamespace AND relkind = 'r' AND relname <> 'alembic_version'
    ORDER BY EXISTS (SELECT FROM pg_constraint WHERE conrelid = t.oid AND contype = 'f'), relname
"""


def dump(
    engine: Engine,
    home: Home,
    file: IO[bytes],
    now: datetime,
    night: date | None,
    meanwhile: Callable[[], None],
) -> None:
    snapshot = engine.execution_options(isolation_level="REPEATABLE READ")
    with outages(), snapshot.begin() as connection, cursor_of(connection) as cursor, writing(file) as archive:
        cursor.execute(PATIENT)
        tables = []
        for name, columns in cursor.execute(_TABLES).fetchall():
            with closing(_copied(cursor, name, columns, meanwhile)) as chunks:
                tables.append(Table(name, columns, archive.add(f"tables/{name}.copy", chunks)))
        c = checkpoints.c
        posts = connection.execute(select(c.workspace, c.projection, c.position).where(is_post()))
        [(schema,)] = cursor.execute("SELECT version_num FROM mindscape.alembic_version")
        manifest = Manifest(
            FORMAT,
            VERSION,
            release=version("mindscape"),
            schema=schema,
            installation=connection.scalars(select(installation.c.id)).one(),
            made_at=now,
            night=night,
            heads=heads(connection),
            posts=[(workspace, name, position) for workspace, name, position in posts],
            tables=tables,
            home=str(home.path),
            files=[
                HomeFile(path, executable, archive.add(f"home/{path}", [content]))
                for path, executable, content in home.valuables()
            ],
        )
        archive.finish(manifest)


def copy_statement(table: str, columns: list[str], way: sql.SQL) -> sql.Composed:
    listed = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({}) {} (FORMAT BINARY)").format(sql.Identifier("mindscape", table), listed, way)


def _copied(
    cursor: Cursor[Any], table: str, columns: list[str], meanwhile: Callable[[], None]
) -> Generator[bytes, None, None]:
    chunk = bytearray()
    with cursor.copy(copy_statement(table, columns, sql.SQL("TO STDOUT"))) as copy:
        for row in copy:
            chunk += row
            if len(chunk) >= CHUNK:
                meanwhile()
                yield bytes(chunk)
                chunk.clear()
    yield bytes(chunk)
