"""The worker's second thread: slow work that follows the log, and must not hold projections up."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Protocol

from sqlalchemy import func, select

from mindscape.application.outages import outages
from mindscape.application.workspaces import Workspace
from mindscape.bootstrap import Storage
from mindscape.domain.errors import Unavailable
from mindscape.entrypoints.tide import Tide

logger = logging.getLogger(__name__)


class Reactor(Protocol):
    def turn(self, workspace: Workspace, calm: bool) -> bool:
        """Do one batch, or return False. What can wait is left alone unless all is `calm`."""


class Reactors:
    """Of all workers, one at a time takes a turn in a workspace, which keeps its messages in order."""

    def __init__(self, storage: Storage, reactors: Sequence[Reactor], stop: threading.Event) -> None:
        self._storage = storage
        self._reactors = reactors
        self._stop = stop
        self._due: set[str] = set()
        self._woken = threading.Condition()
        self.tide = Tide()

    def wake(self, workspace: str) -> None:
        with self._woken:
            self._due.add(workspace)
            self._woken.notify()

    def run(self) -> None:
        put_off: set[str] = set()
        while not self._stop.is_set():
            with self._woken:
                if not self._due:
                    self._woken.wait(0.25)
                due, self._due, put_off = self._due | put_off, set(), set()
            calm = self.tide.is_calm(time.monotonic())
            for name in due:
                if self._stop.is_set():
                    return
                if worked := self._turn(name, calm):
                    self.wake(name)
                elif worked is None or not calm:
                    put_off.add(name)
            if due and put_off == due:  # A flood wakes it far more often than it has anything to do.
                self._stop.wait(0.1)

    def _turn(self, name: str, calm: bool) -> bool | None:
        """None if it could not be tried."""
        try:
            with outages(), self._storage.views.begin() as guard:
                key = func.hashtextextended(f"reactors of {name}", 0)
                if not guard.scalar(select(func.pg_try_advisory_xact_lock(key))):
                    return None
                workspace = self._storage.workspaces.get(name)
                return any([reactor.turn(workspace, calm) for reactor in self._reactors])  # noqa: C419
        except Unavailable:
            return None
        except Exception:
            logger.exception("Work on the memory of workspace %s failed. It will be tried again.", name)
            self._stop.wait(1)
            return False
