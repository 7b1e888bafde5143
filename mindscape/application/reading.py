"""Choosing the position that a request reads at."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

from sqlalchemy import Executable, select
from sqlalchemy.ext.asyncio import AsyncEngine

from mindscape.application.ports import Pulse, Replica
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.instants import FOREVER
from mindscape.projections.checkpoints import Progress, as_progress, select_progress
from mindscape.projections.folding import Projection
from mindscape.projections.memory.jobs import select_owed
from mindscape.projections.memory.posts import Post, select_unheard
from mindscape.projections.snapshot import Snapshot, fetch

HEAD_WAIT = 0.25
POSITION_WAIT = 5.0


def now_micros() -> int:
    return time.time_ns() // 1000


async def wait_for(signal: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await signal.wait()


@lru_cache(maxsize=64)
def _select_backlog(workspace: str, posts: tuple[Post, ...]) -> Executable:
    """Kept, since whoever waits for the lane asks again and again."""
    counts = (select_owed(workspace), select_unheard(workspace, posts))
    return select(*(count.scalar_subquery() for count in counts))


class Reader:
    def __init__(
        self,
        engine: AsyncEngine,
        pulse: Pulse,
        projections: Sequence[Projection],
        clock: Callable[[], int] = now_micros,
        replica: Replica | None = None,
    ) -> None:
        self._engine = engine
        self._names = [projection.name for projection in projections]
        self.pulse = pulse
        self.clock = clock
        self.replica = replica

    async def progress(self, workspace: str) -> Progress:
        return as_progress(await fetch(self._engine, select_progress(workspace)), self._names)

    async def backlog(self, workspace: str, posts: Sequence[Post]) -> int:
        """In one statement, since the listener's work becomes the lane's."""
        [owed] = await fetch(self._engine, _select_backlog(workspace, tuple(posts)))
        return int(sum(owed))

    async def snapshot(self, reader: Principal, at: int | None, position: int | None) -> Snapshot:
        workspace = reader.workspace
        if position is not None and position < 0:
            raise Refused("A position is 0 or more.", field="position")
        deadline = time.monotonic() + (HEAD_WAIT if position is None else POSITION_WAIT)
        wanted = position
        while True:
            signal = self.pulse.projected(workspace)
            progress = await self.progress(workspace)
            wanted = progress.head if wanted is None else wanted
            patience = deadline - time.monotonic()
            if progress.readable >= wanted or patience <= 0:
                break
            await wait_for(signal, patience)
        if position is not None and progress.readable < position:
            raise Unavailable(
                f"Position {position} was not reached within {POSITION_WAIT:.0f} s: the log ends at "
                f"{progress.head}, and projections are at {progress.readable}."
            )
        chosen = progress.readable if position is None else position
        snapshot = self.as_of(reader, progress, chosen, at, patient=True)
        snapshot.pinned = position is not None
        return snapshot

    def whole_log(self, reader: Principal) -> Snapshot:
        """For reading one stream as it is now. No projection can answer for it, and no replica."""
        return Snapshot(
            self._engine, reader.workspace, FOREVER, None, self.clock(), clearance=reader.clearance
        )

    def as_of(
        self,
        reader: Principal,
        progress: Progress,
        position: int,
        at: int | None = None,
        *,
        patient: bool = False,
    ) -> Snapshot:
        """Unless it is `patient`, it does not wait for a replica: subscribers and replies are in a hurry."""
        halted = {
            name: (
                f"The {name} projection is halted at event {checkpoint.halted_at} ({checkpoint.failure}). "
                f"`mindscape skip {name}` passes over that event."
            )
            for name, checkpoint in progress.checkpoints.items()
            if checkpoint.halted_at and checkpoint.position < position
        }
        now = self.clock() if at is None else at
        route = self.replica.route(reader.workspace, progress, patient=patient) if self.replica else None
        return Snapshot(
            self._engine, reader.workspace, position, at, now, halted, clearance=reader.clearance, route=route
        )
