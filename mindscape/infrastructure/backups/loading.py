"""From a backup into an empty database, in one transaction."""

from collections.abc import Callable

from psycopg import sql
from sqlalchemy import Connection, Engine, delete, inspect, select, update

from mindscape.domain.errors import Refused
from mindscape.infrastructure.backups.archive import Archive
from mindscape.infrastructure.backups.dumping import copy_statement
from mindscape.infrastructure.postgres.engines import PATIENT, cursor_of
from mindscape.infrastructure.postgres.migrations import migrating, upgrade
from mindscape.projections import schemas
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.folding import LIVE
from mindscape.projections.log import installation
from mindscape.projections.memory import posts

_INDEXES = """
    SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
    JOIN pg_class AS t ON t.oid = indrelid
    WHERE t.relnamespace = 'mindscape'::regnamespace AND NOT indisunique
"""
# The vectors' index is built many times faster while it fits in memory. Parallel workers would need that
# memory to be shared, of which a container has little.
_ROOMY = "SET LOCAL maintenance_work_mem = '512MB'; SET LOCAL max_parallel_maintenance_workers = 0"


def load(engine: Engine, archive: Archive, remedy: str, report: Callable[[int, int], None]) -> None:
    """No server starts on it until `release`. `remedy` is for a database that is not empty."""
    manifest = archive.manifest
    done, total = 0, sum(table.data.size for table in manifest.tables)
    with migrating(engine) as connection, cursor_of(connection) as cursor:
        cursor.execute(f"{PATIENT}; {_ROOMY}")
        _make_room(connection, remedy)
        # Its rows go into the tables of their own release, which are then migrated like any others.
        upgrade(connection, manifest.schema)
        connection.execute(delete(installation))
        indexes = cursor.execute(_INDEXES).fetchall()
        for name, _ in indexes:
            cursor.execute(f"DROP INDEX {name}")
        for table in manifest.tables:
            with cursor.copy(copy_statement(table.name, table.columns, sql.SQL("FROM STDIN"))) as copy:
                for chunk in archive.read(table.data):
                    copy.write(chunk)
                    report(done := done + len(chunk), total)
        for _, definition in indexes:
            cursor.execute(definition)
        upgrade(connection, "head")
        connection.execute(update(installation).values(restoring=True))
        schemas.ensure_tables(connection, LIVE, PROJECTIONS)
        for post in manifest.posts:
            posts.advance(connection, *post)
        for name in inspect(connection).get_table_names("mindscape"):
            cursor.execute(sql.SQL("ANALYZE {}").format(sql.Identifier("mindscape", name)))


def release(engine: Engine) -> None:
    with engine.begin() as connection:
        connection.exec_driver_sql("SET LOCAL synchronous_commit = on")
        connection.execute(update(installation).values(restoring=False))


def _make_room(connection: Connection, remedy: str) -> None:
    """Only what an unfinished restore has left may go."""
    if tables := inspect(connection).get_table_names("mindscape"):
        if installation.name not in tables or not connection.scalar(select(installation.c.restoring)):
            raise Refused(f"An installation is here already, and a restore replaces nothing. {remedy}")
        schemas.drop_schema(connection, "mindscape")
    schemas.drop_schema(connection, LIVE)
