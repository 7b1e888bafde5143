"""The thread that delivers reports, so that the agent never waits for the server."""

import queue
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from mindscape_client import lifetime, stamps
from mindscape_client.buffer import Buffer, Kind
from mindscape_client.delivery import BATCH_ITEMS, Courier
from mindscape_client.errors import Absent, Complaints, Denied, MindscapeError
from mindscape_client.finding import Finder
from mindscape_client.presence import Presence
from mindscape_client.remembering import Postbag

if TYPE_CHECKING:
    from mindscape_client.steering import Steering

_LONGEST_PAUSE = 5.0


class Flush:
    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.done = threading.Event()
        self.delivered = False


class Sender:
    def __init__(
        self, finder: Finder, max_items: int, max_bytes: int, interval: float, exit_timeout: float
    ) -> None:
        self.presences: dict[str, Presence] = {}
        self.steerings: dict[str, Steering] = {}
        self.complaints = Complaints()
        self.exit_timeout = exit_timeout
        self.closed = False
        self._finder = finder
        self._bounds = max_items, max_bytes
        self._interval = interval
        self._plenty = min(BATCH_ITEMS, max_items // 2)
        self.reset()

    def reset(self) -> None:
        """Also in a forked child: the thread is gone, locks may be held, and the parent sends the rest."""
        self.buffer = Buffer(*self._bounds)
        self.courier = Courier(self._finder, self.buffer, self.complaints)
        self.postbag = Postbag(*self._bounds, self.complaints)
        # Unlike an Event, this queue may be used from a signal handler.
        self._calls: queue.SimpleQueue[Flush | None] = queue.SimpleQueue()
        self.unstarted = [True]  # A list, since only one thread can win a pop.
        self._hurried = False
        for presence in self.presences.values():
            presence.reset()
        for steering in self.steerings.values():
            steering.reset()

    def put(self, presence: Presence, kind: Kind, json: str) -> None:
        buffer = self.buffer
        if self.closed:
            buffer.count_lost(presence)
            self.complaints.once("closed", "Reports made after the client was closed are dropped.")
            return
        buffer.put((presence, kind, json.encode("utf-8", "backslashreplace")))  # `utf8`, without its call.
        if self.unstarted:
            self.start()
        if not self._hurried and (buffer.count >= self._plenty or 2 * buffer.size > buffer.max_bytes):
            self._hurried = True
            self._calls.put(None)

    def post(self, message: bytes) -> None:
        if self.closed:
            self.postbag.lose()
            self.complaints.once("closed", "Messages given after the client was closed are dropped.")
            return
        self.postbag.put(message)
        self.start()
        buffer = self.postbag.buffer
        if not self._hurried and (buffer.count >= self._plenty or 2 * buffer.size > buffer.max_bytes):
            self._hurried = True
            self._calls.put(None)

    def start(self) -> None:
        try:
            self.unstarted.pop()
        except IndexError:
            return
        lifetime.watch(self)
        try:
            threading.Thread(target=self._run, name="mindscape-client", daemon=True).start()
        except RuntimeError as error:
            self.closed = True
            self.complaints.once("closed", f"Reports are dropped, for want of a thread: {error}.")

    def flush(self, timeout: float) -> bool:
        if self.closed or self.unstarted:
            return not self._holds_any()
        flush = Flush(timeout)
        self._calls.put(flush)
        flush.done.wait(timeout)
        return flush.delivered

    def finish(self, timeout: float) -> bool:
        """Flush. If a backlog is too long for that, keep the last of the time to say how much was lost."""
        deadline = time.monotonic() + timeout
        for steering in list(self.steerings.values()):
            steering.settle(deadline - 0.5 * timeout - time.monotonic())
        if self.flush(max(deadline - 0.25 * timeout - time.monotonic(), 0)):
            return True
        left = deadline - time.monotonic()
        if left <= 0.25 * timeout and self._holds_any():
            self.buffer.shed()
            self.flush(max(left, 0))
            self.complaints.once("away", "The server was too slow to take the last reports.")
        return False

    def close(self, timeout: float) -> bool:
        if self.closed:
            return not self._holds_any()
        delivered = self.finish(timeout)
        self.closed = True
        self._calls.put(None)
        for steering in list(self.steerings.values()):
            steering.wake()
        lifetime.forget(self)
        if not delivered:
            self.postbag.abandon()
            self.buffer.shed(ends_too=True)
            for item in self.courier.held():
                self.buffer.lose(item)
        return delivered

    def _holds_any(self) -> bool:
        return bool(self.buffer.count or self.courier.held() or self.postbag.holds_any())

    def _run(self) -> None:
        flushes: list[Flush] = []
        failures = 0
        while True:
            pause = self._interval
            if failures:
                pause = stamps.jittered(min(0.125 * 2 ** min(failures, 8), _LONGEST_PAUSE))
            flushes += self._wait(min(pause, 0.25) if flushes else pause)
            if self.closed:
                break
            failure = self._deliver()
            failures = failures + 1 if failure else 0
            self._hurried = bool(failure)
            hopeless, clock = isinstance(failure, Absent | Denied), time.monotonic()
            for flush in flushes:
                if not failure or hopeless or clock > flush.deadline:
                    flush.delivered = not failure
                    flush.done.set()
            flushes = [flush for flush in flushes if not flush.done.is_set()]
        for flush in flushes:
            flush.done.set()

    def _wait(self, seconds: float) -> list[Flush]:
        calls = []
        with suppress(queue.Empty):
            calls.append(self._calls.get(timeout=seconds))
            while True:
                calls.append(self._calls.get_nowait())
        return [call for call in calls if call]

    def _deliver(self) -> Exception | None:
        if self.buffer.overflowed:
            self.complaints.once(
                "full", "The buffer is full, so the oldest reports are dropped, and counted."
            )
        try:
            self.postbag.deliver(self.courier.command)
            self.courier.deliver(self.presences)
        except Exception as error:
            why = str(error) if isinstance(error, MindscapeError) else f"The sender failed: {error!r}."
            kind = "denied" if isinstance(error, Denied) else "away"
            self.complaints.once(kind, f"{why} Reports wait in memory meanwhile.")
            return error
        return None
