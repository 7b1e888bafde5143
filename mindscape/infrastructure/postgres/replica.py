"""A streaming replica, which serves a read only once it has all that the primary had when the read began.

Positions, rights and notices all come from the primary. So a replica that lags costs time, but never shows
an erased text or an old sensitivity, and no reader waits for a notice that it cannot give.
"""

import asyncio
import time
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import psycopg
from sqlalchemy import Executable, exc, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from mindscape.domain.errors import LimitExceeded
from mindscape.infrastructure.postgres.engines import read_engine
from mindscape.infrastructure.postgres.replica_watch import VARIABLE, ReplicaWatch, abandon
from mindscape.projections.checkpoints import Progress, as_progress, select_progress
from mindscape.projections.log import events
from mindscape.projections.prebuilt import given
from mindscape.projections.snapshot import TOO_LONG, AnyRow, fetch

PATIENCE = 0.05
"""Seconds for which a query waits for the replica. Under steady writing it is always a moment behind."""

LEASE = 1.0
"""Seconds for which the primary's progress counts as the present. A slow reader then asks for it again."""

_GLANCE = 0.005
_SULK = 1.0
"""After waiting in vain, no query waits for so many seconds."""

# Replay takes a table's lock for a rebuild's switch, and keeps it if it is paused just then.
_SESSION = "SET lock_timeout = '1s'"


@lru_cache(maxsize=256)
def _select_reached(workspace: str) -> Executable:
    """The hash stands for the whole log up to there, so a log that has gone another way does not pass."""
    there = select(events.c.hash).where(events.c.workspace == workspace, events.c.position == given("wanted"))
    return select_progress(workspace).add_columns(there.scalar_subquery().label("hash_there"))


class PostgresReplica:
    def __init__(self, url: str, primary: AsyncEngine, seconds: int) -> None:
        self._engine = read_engine(url, seconds, _SESSION, VARIABLE)
        self.primary = primary
        self.state = ReplicaWatch(url, primary)
        self._wait_again_at = 0.0

    async def aclose(self) -> None:
        await self.state.aclose()
        await self._engine.dispose()

    def route(self, workspace: str, progress: Progress, *, patient: bool) -> "_Route":
        return _Route(self, workspace, progress, patient)

    async def rows(
        self, route: "_Route", statement: Executable, values: Mapping[str, Any] | None
    ) -> Sequence[AnyRow] | None:
        """None if the replica lacks something, or is lost meanwhile."""
        # A task of its own, since the driver would wait for a frozen server even to cancel a statement.
        reading = asyncio.create_task(self._read(route, statement, values))
        either: list[asyncio.Future[Any]] = [reading, self.state.lost]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            return reading.result() if reading.done() else None
        finally:
            abandon(reading)

    async def _read(
        self, route: "_Route", statement: Executable, values: Mapping[str, Any] | None
    ) -> Sequence[AnyRow] | None:
        began = time.monotonic()
        waits = route.is_patient and began >= self._wait_again_at
        while True:
            async with self._engine.connect() as connection:
                if await _has_reached(connection, route.workspace, route.progress):
                    return (await connection.execute(statement, values)).all()
            if not waits:
                return None
            if time.monotonic() >= began + PATIENCE:
                self._wait_again_at = time.monotonic() + _SULK
                return None
            await asyncio.sleep(_GLANCE)


async def _has_reached(connection: AsyncConnection, workspace: str, wanted: Progress) -> bool:
    """Known for each connection: a URL may lead to several replicas, and a restarted one may step back."""
    proven: dict[str, Progress] = connection.info.setdefault("proven", {})
    if proven.get(workspace) == wanted:
        return True
    rows = (await connection.execute(_select_reached(workspace), {"wanted": wanted.head})).all()
    if not rows or rows[0].hash_there != wanted.hash:
        return False
    reached = as_progress(rows, wanted.checkpoints).checkpoints
    if any(reached[name].position < checkpoint.position for name, checkpoint in wanted.checkpoints.items()):
        return False
    proven[workspace] = wanted
    return True


class _Route:
    """One snapshot's way to the replica. Once it has turned to the primary, it stays there."""

    def __init__(self, replica: PostgresReplica, workspace: str, progress: Progress, patient: bool) -> None:
        self._replica = replica
        self.workspace, self.progress, self.is_patient = workspace, progress, patient
        self._has_turned = False

    async def rows(self, statement: Executable, values: Mapping[str, Any] | None) -> Sequence[AnyRow]:
        primary, watch, failure = self._replica.primary, self._replica.state, None
        if watch.is_serving and not self._has_turned:
            if time.monotonic() > self.progress.read_at + LEASE:
                present = await fetch(primary, select_progress(self.workspace))
                self.progress = as_progress(present, self.progress.checkpoints)
            try:
                if (rows := await self._replica.rows(self, statement, values)) is not None:
                    watch.reads["replica"] += 1
                    return rows
            except (exc.DBAPIError, exc.TimeoutError) as error:
                failure = getattr(error, "orig", error)
                if isinstance(failure, psycopg.errors.QueryCanceled):
                    raise LimitExceeded(TOO_LONG) from error
        self._has_turned = True
        rows = await fetch(primary, statement, values)
        watch.reads["primary"] += 1
        if failure is not None:  # Only now is it known that the statement was not at fault.
            watch.failed(failure)
        return rows
