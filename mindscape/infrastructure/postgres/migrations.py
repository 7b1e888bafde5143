"""Checking a database, and bringing its log's tables up to date."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection, Engine, exc, select

from mindscape.domain.errors import Refused, Unavailable
from mindscape.projections.log import installation

_OLDEST_POSTGRES = 15
_PACKAGE = Path(__file__).parents[2]


def _scripts() -> Path:
    packaged = _PACKAGE / "migrations"
    return packaged if packaged.is_dir() else _PACKAGE.parent / "alembic"


def upgrade(connection: Connection, revision: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_scripts()).replace("%", "%%"))
    command.upgrade(config, revision)


def is_known_revision(revision: str) -> bool:
    return any(each.revision == revision for each in ScriptDirectory(str(_scripts())).walk_revisions())


def migrate(engine: Engine) -> None:
    with migrating(engine) as connection:
        upgrade(connection, "head")
        if connection.scalar(select(installation.c.restoring)):
            raise Refused("A restore into this database has not ended. If it was cut off, run it again.")


@contextmanager
def migrating(engine: Engine) -> Iterator[Connection]:
    """A transaction on a database that is fit for Mindscape. Only one process has it at a time."""
    try:
        with engine.begin() as connection:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtextextended('mindscape', 0))")
            _check(connection)
            yield connection
    except CommandError as error:
        raise Refused(
            f"The database was set up by a later release of Mindscape ({error}). Upgrade Mindscape."
        ) from error
    except exc.DBAPIError as error:
        if isinstance(error.orig, psycopg.errors.InsufficientPrivilege):
            raise Refused(
                f"The database refused: {_reason(error)}. Give the user in MINDSCAPE_DATABASE_URL "
                "the CREATE right on the database."
            ) from error
        if isinstance(error.orig, psycopg.errors.ReadOnlySqlTransaction):
            raise Refused(
                "The database is read-only. Point MINDSCAPE_DATABASE_URL at the primary."
            ) from error
        if isinstance(error, exc.OperationalError):
            raise Unavailable(
                f"Cannot reach the database: {_reason(error)}. Start it, or correct MINDSCAPE_DATABASE_URL."
            ) from error
        raise


def _reason(error: exc.DBAPIError) -> str:
    line = str(error.orig).strip().splitlines()[0].removeprefix("connection failed: ")
    return re.sub(r"\s+", " ", line).rstrip(".")


def _check(connection: Connection) -> None:
    version, encoding, available, installed = connection.exec_driver_sql(
        """
        SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
            EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector'),
            EXISTS (SELECT FROM pg_extension WHERE extname = 'vector')
        """
    ).one()
    if version < _OLDEST_POSTGRES:
        raise Refused(f"The database runs Postgres {version}. Use Postgres {_OLDEST_POSTGRES} or later.")
    if not available:
        raise Refused(
            "The database server lacks the pgvector extension. Install pgvector there, "
            "or unset MINDSCAPE_DATABASE_URL to use the private Postgres."
        )
    if encoding != "UTF8":
        raise Refused(f"The database is encoded in {encoding}. Create one with ENCODING 'UTF8'.")
    if not installed:
        try:
            connection.exec_driver_sql("CREATE EXTENSION vector")
        except exc.ProgrammingError as error:
            raise Refused(
                "The pgvector extension is not enabled in this database, and this user may not enable it. "
                "Run `CREATE EXTENSION vector` there as a superuser."
            ) from error
    found = connection.exec_driver_sql(
        "SELECT extversion FROM pg_extension WHERE extname = 'vector'"
    ).scalar_one()
    if tuple(map(int, re.findall(r"\d+", found))) < (0, 8):
        raise Refused(
            f"The database has pgvector {found}. Install 0.8 or later, "
            "and run `ALTER EXTENSION vector UPDATE`."
        )
