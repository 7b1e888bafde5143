"""Whether the replica is fit to be asked. It is looked at in the background, so no request waits for it."""

import asyncio
import logging
import time
from collections import Counter
from contextlib import suppress
from typing import Any, NoReturn
from uuid import UUID

import psycopg
from sqlalchemy import exc, func, select
from sqlalchemy.ext.asyncio import AsyncEngine

from mindscape.application.outages import outages
from mindscape.domain.errors import MindscapeError, Refused
from mindscape.infrastructure.postgres.engines import connection_options, read_engine
from mindscape.projections.log import installation, workspaces
from mindscape.projections.snapshot import fetch

VARIABLE = "MINDSCAPE_READ_DATABASE_URL"

PACE = 2.0
"""Seconds between two looks. A replica is behind if it lacks what the primary had at the last one."""

_PATIENCE = 3
_FORGOTTEN = 60.0
"""A trouble is told again only if it has been absent for so many seconds."""

_HUNG_UP = ("08", "57P")
"""The states of SQL for a broken connection, and for a server that stops."""

_AWAY = "is not answering"
_BEHIND = "is behind"
_FOREIGN = "is no copy of this installation's database"
_UNREADABLE = "has no tables of Mindscape's that its user may read"

_STANDING = select(installation.c.id, select(func.coalesce(func.sum(workspaces.c.head), 0)).scalar_subquery())
_PLACE = "SELECT current_database(), pg_is_in_recovery(), to_regclass('mindscape.installation') IS NOT NULL"
_ID = "SELECT id FROM mindscape.installation"

logger = logging.getLogger(__name__)


def check_replica(url: str, primary_url: str) -> None:
    """At start. A replica that is away stops no server, but a wrong one does."""
    options = connection_options(url, VARIABLE)
    with outages(), psycopg.connect(**connection_options(primary_url)) as primary:
        [(own_name, *_)], own_id = primary.execute(_PLACE).fetchall(), primary.execute(_ID).fetchall()
    try:
        with psycopg.connect(**options) as replica:
            [(name, is_replaying, is_filled)] = replica.execute(_PLACE).fetchall()
            # At an installation's first start, its tables may still be on their way.
            is_copy = (
                replica.execute(_ID).fetchall() == own_id if is_filled else is_replaying and name == own_name
            )
    except psycopg.errors.InsufficientPrivilege:
        raise Refused(
            f"The user of {VARIABLE} may not read Mindscape's tables. Name the primary's user."
        ) from None
    except psycopg.OperationalError as error:
        logger.warning("%s cannot be checked yet: %s", VARIABLE, str(error).splitlines()[0])
        return
    if not is_copy:
        raise Refused(f"{VARIABLE} {_FOREIGN}. Name the same database on a streaming replica, or unset it.")


def abandon(task: asyncio.Task[Any]) -> None:
    task.cancel()
    task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())


class ReplicaWatch:
    def __init__(self, url: str, primary: AsyncEngine) -> None:
        # Its own connection, so that a busy pool is not taken for a dead server.
        self._engine = read_engine(url, _PATIENCE, variable=VARIABLE)
        self._primary = primary
        self._owed = 0
        self._troubles: dict[str, float] = {}
        self._is_missed = False
        self._tasks: set[asyncio.Task[Any]] = set()
        self.is_serving = False
        self.lag: int | None = None
        """The events of all workspaces that it lacked at the last look; None if it could not say."""
        self.reads: Counter[str] = Counter()
        """Statements that it might have served, by who did: `replica` or `primary`."""
        self.lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done when it stops answering, and then replaced."""

    def start(self) -> None:
        self._tasks.add(asyncio.create_task(self._run()))

    async def aclose(self) -> None:
        for task in list(self._tasks):
            abandon(task)
        await self._engine.dispose()

    def failed(self, error: BaseException) -> None:
        if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(_HUNG_UP):
            self._heed(_AWAY)
        else:  # By its class alone, since its words may quote a statement.
            self._tell(f"failed a read with {type(error).__name__}")

    async def _run(self) -> NoReturn:
        look = None
        while True:
            # While the primary is away, nothing can be said of the replica.
            with suppress(MindscapeError, exc.DBAPIError):
                if look is None or look.done():
                    [(id, had)] = await fetch(self._primary, _STANDING)
                    look = asyncio.create_task(self._look(id, had))
                    self._tasks.add(look)
                    look.add_done_callback(self._tasks.discard)
                await asyncio.wait([look], timeout=_PATIENCE)
                self._heed(look.result() if look.done() else _AWAY)
            await asyncio.sleep(PACE)

    def _heed(self, trouble: str | None) -> None:
        self.is_serving = trouble is None
        if trouble in (_AWAY, _FOREIGN, _UNREADABLE):
            self.lag = None
            self.lost.set_result(None)
            self.lost = asyncio.get_running_loop().create_future()
        if trouble:
            self._is_missed |= self._tell(trouble)
        elif self._is_missed:
            self._is_missed = False
            logger.warning("The replica serves reads again.")

    async def _look(self, id: UUID, had: int) -> str | None:
        """The trouble, if any."""
        try:
            found = await fetch(self._engine, _STANDING)
        except exc.ProgrammingError:
            return _UNREADABLE
        except (MindscapeError, exc.DBAPIError):
            return _AWAY
        if [row.id for row in found] != [id]:
            return _FOREIGN
        owed, self._owed, self.lag = self._owed, had, max(0, int(had - found[0][1]))
        return _BEHIND if found[0][1] < owed else None

    def _tell(self, trouble: str) -> bool:
        last, self._troubles[trouble] = self._troubles.get(trouble), time.monotonic()
        if is_news := last is None or self._troubles[trouble] - last > _FORGOTTEN:
            logger.warning("The replica (%s) %s. The primary serves in its place.", VARIABLE, trouble)
        return is_news
