"""Keep the worker and the private Postgres running for as long as the server does."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from mindscape.domain.errors import MindscapeError

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0

logger = logging.getLogger(__name__)


class Child(Protocol):
    def start(self) -> object: ...

    def alive(self) -> bool: ...


class WorkerProcess:
    """The worker ends when its stdin does, so it cannot outlive a server that was killed."""

    def __init__(self, database_url: str) -> None:
        self._database_url = database_url
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self.stop()
        self._process = subprocess.Popen(
            # Without -P, a folder named `mindscape` or `graphql` where we were started would be imported.
            [sys.executable, "-P", "-m", "mindscape", "worker", "--supervised"],
            env={**os.environ, "MINDSCAPE_DATABASE_URL": self._database_url},
            stdin=subprocess.PIPE,
            stdout=sys.stderr,  # Our stdout carries the banner alone.
            start_new_session=True,  # Ctrl-C reaches only us, and we choose the order of stopping.
        )

    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def stop(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            self._process.kill()  # It commits whole batches or nothing, so this loses no work.
            self._process.wait()


@contextmanager
def supervised(name: str, child: Child) -> Iterator[None]:
    """Within the block, start `child` again whenever it has ended."""
    leaving = threading.Event()
    watcher = threading.Thread(target=_watch, args=(name, child, leaving), name=f"Watching {name}")
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()


def _watch(name: str, child: Child, leaving: threading.Event) -> None:
    pause, started = FIRST_PAUSE, time.monotonic()
    while not leaving.wait(FIRST_PAUSE):
        if child.alive():
            continue
        if time.monotonic() - started > LONGEST_PAUSE:
            pause = FIRST_PAUSE
        if leaving.wait(pause):
            return
        logger.warning("%s stopped. Starting it again.", name)
        try:
            child.start()
        except (MindscapeError, OSError) as error:
            logger.error("%s", error)
        pause, started = min(2 * pause, LONGEST_PAUSE), time.monotonic()
