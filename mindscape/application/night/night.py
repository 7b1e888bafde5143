"""What a step of the night is, and what it is given to work with."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Protocol
from zoneinfo import ZoneInfo

from sqlalchemy import Engine

from mindscape.application.memory.journal import Milestone
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import Halted
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.reports import Registration
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.checkpoints import as_progress, select_progress
from mindscape.projections.folding import Projection

_GLANCE = 0.02


class Interrupted(BaseException):
    """The worker is stopping. The step will be begun again."""


def caught_up(
    views: Engine,
    workspace: Workspace,
    now: Callable[[], datetime],
    wait: Callable[[float], None],
    needed: Sequence[Projection] = (),
) -> BlockingSnapshot:
    """All that the log holds now, once the projections that are needed have it. By default all are."""
    name, head = workspace.name, workspace.store.max_notification_id() or 0
    names = [projection.name for projection in needed or PROJECTIONS]
    while True:
        with views.connect() as connection:
            progress = as_progress(connection.execute(select_progress(name)).all(), names)
        if halted := [each for each, reached in progress.checkpoints.items() if reached.halted_at]:
            raise Halted(f"The projection {halted[0]} has halted. `mindscape status` says why.")
        if progress.projected >= head:
            return BlockingSnapshot(views, name, head, to_micros(now()))
        wait(_GLANCE)


@dataclass(frozen=True)
class Night:
    workspace: Workspace
    views: Engine
    day: date
    zone: ZoneInfo
    id: str
    """Of this round, and of its trace. It stays the same after a crash."""
    simulated: bool
    """It takes place in the past, so a step should leave the machine and its files alone."""
    now: Callable[[], datetime]
    """The only clock that a step may read."""
    stop: threading.Event

    @property
    def cause(self) -> Cause:
        return Cause(SYSTEM, self.now())

    def wait(self, seconds: float = 0) -> None:
        """Raises `Interrupted`. Long work calls it between batches."""
        if self.stop.wait(seconds):
            raise Interrupted

    def record(self, events: Iterable[Event[Any]]) -> int:
        """Append observations, and return how many were new."""
        self.wait()
        return len(self.workspace.observe(events).added)

    def snapshot(self, *needed: Projection) -> BlockingSnapshot:
        snapshot = caught_up(self.views, self.workspace, self.now, self.wait, needed)
        snapshot.at = snapshot.now if self.simulated else None
        return snapshot


class NightStep(Protocol):
    @property
    def organism(self) -> Registration:
        """One of `cast.STEPS`."""

    @property
    def title(self) -> str:
        """Of its milestone in the trace."""

    def run(self, night: Night, milestone: Milestone) -> None:
        """Work out from the present state what is left to do, and record it as `Deed` events.

        It is run again after a crash, and whenever a night is asked for, and must then repeat nothing.
        `milestone.summary` says what came of it. The message of a `MindscapeError` is shown in the trace, so
        it may hold no user's words.
        """
