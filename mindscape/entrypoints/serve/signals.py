"""Ctrl-C, SIGTERM and SIGHUP, turned into one orderly stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


class StopSignals:
    """A signal is only noted, unless a block below says otherwise, so that none can tear the clean-up."""

    def __init__(self) -> None:
        self._received = False
        self._react: Callable[[], None] | None = None
        self._previous: dict[signal.Signals, Any] = {}

    def __enter__(self) -> "StopSignals":
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As `nohup` leaves it.
            numbers.append(signal.SIGHUP)
        self._previous = {number: signal.signal(number, self._handle) for number in numbers}
        return self

    def __exit__(self, *_: object) -> bool:
        # After a stop the process is about to end, and a second Ctrl-C could only add a traceback.
        for number, handler in self._previous.items():
            signal.signal(number, signal.SIG_IGN if self._received else handler)
        # Whatever an interrupted step raised, the user asked for this.
        return self._received

    @contextmanager
    def calling(self, react: Callable[[], None]) -> Iterator[None]:
        """Within the block, each signal calls `react`. One that came earlier skips the block."""
        self._react = react
        try:
            if self._received:
                raise KeyboardInterrupt
            yield
        finally:
            self._react = None

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        """Within the block, the first signal raises KeyboardInterrupt."""

        def interrupt() -> None:
            self._react = None
            raise KeyboardInterrupt

        with self.calling(interrupt):
            yield

    def _handle(self, number: int, frame: FrameType | None) -> None:
        self._received = True
        if self._react:
            self._react()
