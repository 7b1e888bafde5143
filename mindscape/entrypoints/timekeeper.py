"""The worker's third thread: work that falls due at an hour, and may take minutes."""

import logging
import threading
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Protocol

from mindscape.application.clock import now
from mindscape.application.night.night import Interrupted
from mindscape.application.outages import outages
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain.errors import Unavailable

_TICK = 0.25
_AFTER_AN_OUTAGE = timedelta(seconds=2)
_AFTER_A_FAULT = timedelta(minutes=1)

logger = logging.getLogger(__name__)


class Chore(Protocol):
    def visit(self, workspace: Workspace) -> datetime | None:
        """Do what is due, and return when to come again.

        It is also called soon after any event, up to four times a second, and by every worker. So finding
        nothing due must be cheap, and what is due is done `exclusively`.
        """


class Timekeeper:
    """It compares with the wall clock at each tick, since timers stand still while a laptop sleeps."""

    def __init__(self, workspaces: Workspaces, chores: Sequence[Chore], stop: threading.Event) -> None:
        self._workspaces = workspaces
        self._chores = chores
        self._stop = stop
        self._woken: set[str] = set()
        self._next: dict[str, datetime] = {}

    def wake(self, workspace: str) -> None:
        self._woken.add(workspace)

    def run(self) -> None:
        try:
            while not self._stop.wait(_TICK):
                present = now()
                for name in {*self._woken.copy(), *(n for n, due in self._next.items() if due <= present)}:
                    self._woken.discard(name)
                    self._next.pop(name, None)
                    if times := [due for chore in self._chores if (due := self._visit(chore, name))]:
                        self._next[name] = min(times)
        except Interrupted:
            return

    def _visit(self, chore: Chore, name: str) -> datetime | None:
        try:
            with outages():
                return chore.visit(self._workspaces.get(name))
        except Unavailable:
            return now() + _AFTER_AN_OUTAGE
        except Exception:
            logger.exception("Timed work in workspace %s failed. It will be tried again.", name)
            self._stop.wait(1)
            return now() + _AFTER_A_FAULT
