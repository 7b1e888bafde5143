"""How workers share the folding: each passes over the workspaces that another is at."""

import time
from collections.abc import Callable
from typing import Any

import psycopg

_AGAIN = 0.25
"""Seconds until such a workspace is tried again, in case that other worker has died."""

_TAKE = "SELECT pg_try_advisory_lock(hashtextextended('folds of ' || %s, 0))"
_LEAVE = "SELECT pg_advisory_unlock(hashtextextended('folds of ' || %s, 0))"


class Shifts:
    """Checkpoints keep folds right without it, but every worker would queue behind the same batch."""

    def __init__(self, session: psycopg.Connection[Any]) -> None:
        self._session = session
        self._passed: dict[str, float] = {}

    def take(self, workspaces: set[str], step: Callable[[str], bool]) -> set[str]:
        """One step in each that is free. Returns those in which it found work."""
        now, worked = time.monotonic(), set()
        for name in workspaces | {name for name, due in self._passed.items() if due <= now}:
            if self._session.execute(_TAKE, [name]).fetchone() != (True,):
                self._passed[name] = time.monotonic() + _AGAIN
                continue
            self._passed.pop(name, None)
            # If it fails, the session ends, and the lock with it.
            if step(name):
                worked.add(name)
            self._session.execute(_LEAVE, [name])
        return worked
