"""One workspace as of one position and instant: what every query reads through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import psycopg
from sqlalchemy import ColumnElement, Executable, FromClause, Row, and_, exc
from sqlalchemy.ext.asyncio import AsyncEngine

from mindscape.domain.errors import Halted, LimitExceeded, Unavailable
from mindscape.domain.instants import FOREVER
from mindscape.domain.memory.sensitivity import FULL, Clearance

AnyRow = Row[*tuple[Any, ...]]

TOO_LONG = "The query ran longer than MINDSCAPE_MAX_QUERY_SECONDS. Narrow it with `since` and `until`."

_LAST_NANOSECOND = 2**63 - 1


def nanos(micros: int) -> int:
    """The first nanosecond of a microsecond, within what a bigint holds."""
    return max(-_LAST_NANOSECOND, min(micros * 1000, _LAST_NANOSECOND))


async def fetch(
    engine: AsyncEngine, statement: Executable, values: Mapping[str, Any] | None = None
) -> Sequence[AnyRow]:
    async def read() -> Sequence[AnyRow]:
        async with engine.connect() as connection:
            return (await connection.execute(statement, values)).all()

    try:
        try:
            return await read()
        except exc.DBAPIError as error:
            if not error.connection_invalidated:
                raise
            # The pool has now given up all its old connections, as it must after a restart of Postgres.
            return await read()
    except exc.TimeoutError as error:
        raise Unavailable("The server is too busy to answer. Try again shortly.") from error
    except (exc.OperationalError, exc.InterfaceError) as error:
        if isinstance(error.orig, psycopg.errors.QueryCanceled):
            raise LimitExceeded(TOO_LONG) from error
        raise Unavailable("The database is not answering. Try again shortly.") from error


class Route(Protocol):
    """Answers as the primary would, from a replica where it can."""

    async def rows(self, statement: Executable, values: Mapping[str, Any] | None) -> Sequence[AnyRow]: ...


@dataclass(eq=False)
class Snapshot:
    """Tables only grow, so statements bounded by one position agree without sharing a transaction."""

    engine: AsyncEngine
    workspace: str
    position: int
    at: int | None
    now: int
    """`at`, or else the time of the request."""
    halted: Mapping[str, str] = field(default_factory=dict)
    expires: int = FOREVER
    """When the passing of time alone would change something that was read."""
    clearance: Clearance = FULL
    pinned: bool = False
    """The caller chose the position."""
    route: Route | None = None

    @property
    def cut(self) -> int:
        return FOREVER if self.at is None else self.at

    @property
    def cut_ns(self) -> int:
        return nanos(self.cut + 1) - 1

    @property
    def now_ns(self) -> int:
        return nanos(self.now)

    def known(self, table: FromClause) -> ColumnElement[bool]:
        return and_(table.c.workspace == self.workspace, table.c.position <= self.position)

    def seen(self, table: FromClause) -> ColumnElement[bool]:
        """Known, and no later than the instant. For a table that has `occurred_us`."""
        return and_(self.known(table), table.c.occurred_us <= self.cut)

    def expire_by(self, instant: int) -> None:
        self.expires = min(self.expires, instant)

    async def rows(
        self, statement: Executable, projection: str | None = None, values: Mapping[str, Any] | None = None
    ) -> Sequence[AnyRow]:
        if projection is not None and projection in self.halted:
            raise Halted(self.halted[projection])
        if self.route is not None:
            return await self.route.rows(statement, values)
        return await fetch(self.engine, statement, values)
