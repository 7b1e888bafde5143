"""Connection pools."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Engine, create_engine
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from mindscape.application.outages import outages
from mindscape.domain.errors import Refused

# Compiling a short query takes longer than running it. And the planner takes every workspace for a small
# one, so with bitmap scans it would read and sort all of a list to return its first page.
_SESSION = "SET timezone = 'UTC'; SET jit = off; SET enable_bitmapscan = off"

# A search of the vectors' index goes on until it has enough of one scope.
_NEAREST = "SET hnsw.ef_search = 100; SET hnsw.iterative_scan = relaxed_order"

# Or the locks of a machine that has vanished would be held for two hours.
KEEPALIVE = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4"

# An acknowledged event is on disk, whatever the server's default.
DURABLE = (
    "SET lock_timeout = '5s'; "
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
)

# Rows and checkpoint commit together, and what a crash loses of them is folded again.
DERIVED = "SET synchronous_commit = off"

# Filters multiply the shapes of statements, of which SQLAlchemy would keep only 500 compiled.
_COMPILED = 2000

# For one transaction that copies a whole log, whatever limits the server sets.
PATIENT = "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"


def connection_options(url: str, variable: str = "MINDSCAPE_DATABASE_URL") -> dict[str, Any]:
    """Keywords for psycopg. SQLAlchemy's `postgresql+driver://` form is taken too."""
    scheme, separator, rest = url.partition("://")
    try:
        given = conninfo_to_dict(scheme.partition("+")[0] + separator + rest if separator else url)
    except psycopg.ProgrammingError:
        raise Refused(
            f"{variable} is not a Postgres URL. Write it as postgresql://user:password@host:5432/name."
        ) from None
    defaults = {"connect_timeout": 5, "tcp_user_timeout": 15_000, "application_name": "mindscape"}
    # A prepared plan made while a table was small would go on scanning all of it as it grows.
    return {**defaults, **given, "client_encoding": "UTF8", "prepare_threshold": None}


def sync_engine(url: str, session: str) -> Engine:
    options = connection_options(url)

    def connect() -> psycopg.Connection[Any]:
        connection = psycopg.connect(**options)
        connection.execute(f"{_SESSION}; {KEEPALIVE}; {session}")
        connection.commit()
        return connection

    return create_engine(
        "postgresql+psycopg://",
        creator=connect,
        pool_pre_ping=True,
        pool_size=8,
        max_overflow=8,
        pool_timeout=5,
        query_cache_size=_COMPILED,
    )


def read_engine(
    url: str, seconds: int, session: str = "", variable: str = "MINDSCAPE_DATABASE_URL"
) -> AsyncEngine:
    """It does not test a connection before each use: `fetch` reads again if it finds one broken."""
    options = connection_options(url, variable)

    async def connect() -> psycopg.AsyncConnection[Any]:
        connection = await psycopg.AsyncConnection.connect(**options, autocommit=True)
        await connection.execute(
            f"{_SESSION}; {_NEAREST}; SET statement_timeout = {int(seconds) * 1000}; {session}"
        )
        return connection

    return create_async_engine(
        "postgresql+psycopg://",
        async_creator=connect,
        isolation_level="AUTOCOMMIT",
        skip_autocommit_rollback=True,
        pool_size=10,
        max_overflow=0,
        pool_timeout=seconds,
        query_cache_size=_COMPILED,
    )


@contextmanager
def transaction(engine: Engine) -> Iterator[psycopg.Cursor[Any]]:
    """A plain psycopg cursor, committed at the end of the block."""
    with outages(), engine.begin() as connection, cursor_of(connection) as cursor:
        yield cursor


@contextmanager
def single_statement(engine: Engine) -> Iterator[Connection]:
    """Outside a transaction, which spares a read two of its four round trips."""
    with outages(), engine.connect() as connection:
        driver = connection.connection.driver_connection
        assert isinstance(driver, psycopg.Connection)
        driver.autocommit = True
        try:
            yield connection
        finally:
            if not driver.closed:
                driver.autocommit = False


@contextmanager
def cursor_of(connection: Connection) -> Iterator[psycopg.Cursor[Any]]:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    try:
        with driver.cursor() as cursor:
            yield cursor
    finally:
        if driver.broken:
            connection.invalidate()
