"""Obeying overrides. One thread listens and another runs handlers, so a slow handler delays no pause."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mindscape_client import encoding
from mindscape_client.blocks import Wait
from mindscape_client.finding import Finder
from mindscape_client.hearing import Hearing
from mindscape_client.overrides import Changed, CouldNot, Override
from mindscape_client.reporter import Reporter

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Handler = Callable[[Override], Any]

_LASTING = ("pause", "resume")
_FIRST_WORD = 5.0
"""Seconds that the first pause point waits to learn whether a pause from before the start still holds."""

_GLANCE = 0.02


class Steering:
    def __init__(self, finder: Finder, reporter: Reporter) -> None:
        self._reporter = reporter
        self._hearing = Hearing(finder, reporter.sender, reporter.presence.name)
        self._paused = False
        self.reset()

    def reset(self) -> None:
        """A forked child stops at pause points too, but leaves all other overrides to its parent."""
        self.runs_freely = False
        """The server has been asked, and no pause holds. It is all that a pause point usually looks at."""
        self._changed = threading.Condition()
        self._handlers: dict[str, Handler] = {}
        self._loop: AbstractEventLoop | None = None
        self._worker: threading.Thread | None = None
        self._doubts_until = 0.0
        self._has_points = self._busy = self._told_paused = False
        self._owed: list[Override] = []
        self._unstopped: Override | None = None
        """A pause that is acknowledged, and is answered when a loop stops."""
        self._stopped: str | None = None

    def handle(self, kind: str, handler: Handler) -> None:
        import asyncio

        with self._changed:
            self._handlers[kind] = handler
            with suppress(RuntimeError):
                self._loop = asyncio.get_running_loop()
            if kind == "pause" and self._paused:
                self._told_paused = False
                waiting = (each for each in self._owed if each.kind == "pause")
                self._owe(self._unstopped or next(waiting, Override("pause")))
            self._start()
        self._reporter.take(_LASTING if kind in _LASTING else (kind,))

    def stop_here(self, doing: str | None, timeout: float | None) -> bool:
        self._arrive()
        with self._changed:
            self._changed.wait_for(self._knows, self._doubts_until - time.monotonic())
        if (goes_on := self._goes_on(doing)) or timeout == 0:
            return goes_on
        with self._waiting(doing), self._changed:
            return self._changed.wait_for(lambda: self._goes_on(doing), timeout)

    async def astop_here(self, doing: str | None, timeout: float | None) -> bool:
        """It looks again and again, since a thread that waited could not be cancelled."""
        import asyncio

        self._loop = asyncio.get_running_loop()
        self._arrive()
        while not self._knows():  # noqa: ASYNC110
            await asyncio.sleep(_GLANCE)
        if (goes_on := self._goes_on(doing)) or timeout == 0:
            return goes_on
        began = time.monotonic()
        with self._waiting(doing):
            while not self._goes_on(doing):
                if timeout is not None and time.monotonic() >= began + timeout:
                    return False
                await asyncio.sleep(_GLANCE)
        return True

    def settle(self, timeout: float) -> None:
        """Let what is being carried out be answered, before the client closes."""
        if threading.current_thread() is not self._worker:
            with self._changed:
                self._changed.wait_for(lambda: not self._busy and self._next() is None, timeout)

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _arrive(self) -> None:
        if not self._has_points:
            with self._changed:
                self._has_points = True
                self._start()
            self._reporter.take(_LASTING)

    def _knows(self) -> bool:
        return time.monotonic() >= self._doubts_until

    def _goes_on(self, doing: str | None) -> bool:
        with self._changed:
            self.runs_freely = not self._paused
            if self._paused and self._stopped is None:
                self._stopped = f"It stopped before: {doing}" if doing else "It stopped at a pause point."
                self._changed.notify_all()
            return self.runs_freely

    def _waiting(self, doing: str | None) -> Wait:
        return Wait(
            self._reporter, "A resume", "It is paused." + ("" if doing is None else f" Next: {doing}")
        )

    def _start(self) -> None:
        if self._worker is None:
            self._doubts_until = time.monotonic() + _FIRST_WORD
            self._worker = threading.Thread(target=self._work, name="mindscape-handlers", daemon=True)
            self._worker.start()
            listen, replies = self._hearing.listen, (self._heard, self._missed)
            threading.Thread(target=listen, args=replies, name="mindscape-overrides", daemon=True).start()
        self._changed.notify_all()

    def _missed(self) -> None:
        """Without a server, all stays as it was last heard."""
        with self._changed:
            self._doubts_until = 0
            self._changed.notify_all()

    def _heard(self, paused: bool, overrides: list[Override]) -> None:
        with self._changed:
            if paused != self._paused:
                self._paused, self.runs_freely, self._stopped = paused, False, None
                self._owe(Override("pause" if paused else "resume"))
            for override in overrides:
                self._owe(override)
            self._missed()

    def _owe(self, override: Override) -> None:
        """Of pauses and resumes only the last counts. What is owed comes again after each reconnection."""
        if override.kind in _LASTING:
            self._unstopped = None
            self._owed = [each for each in self._owed if each.kind not in _LASTING]
        if all(each.id != override.id for each in self._owed):
            self._owed.append(override)

    def _next(self) -> Override | None:
        """One without a handler stays unacknowledged: a later handler or another process may take it."""
        if self._unstopped and self._stopped:
            return self._unstopped
        return next((each for each in self._owed if each.kind in (*_LASTING, *self._handlers)), None)

    def _work(self) -> None:
        sender = self._reporter.sender
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: sender.closed or self._next())
                if sender.closed or (override := self._next()) is None:
                    return
                self._busy, stopped = True, self._stopped if override is self._unstopped else None
                if stopped:
                    self._unstopped = None
                else:
                    self._owed.remove(override)
            if stopped:
                self._hearing.answer(override, True, Changed(stopped))
            elif override.kind in _LASTING:
                self._turn(override)
            elif self._hearing.acknowledge(override):
                self._hearing.answer(override, *self._run(override))

    def _turn(self, override: Override) -> None:
        """Every process of the organism obeys a pause or a resume, whichever acknowledges it."""
        is_ours = override.id is not None and self._hearing.acknowledge(override)
        pausing = override.kind == "pause"
        with self._changed:
            is_news, self._told_paused = self._told_paused != pausing, pausing
            is_handled = override.kind in self._handlers
            if is_ours and pausing and not is_handled and self._paused:
                self._unstopped = override
        if is_handled and is_news:
            done, changed = self._run(override)
        else:
            done, changed = True, Changed("It has stopped." if pausing else "It goes on.")
        if is_ours and (is_handled or not pausing):
            self._hearing.answer(override, done, changed)

    def _run(self, override: Override) -> tuple[bool, Changed]:
        try:
            outcome = self._handlers[override.kind](override)
            if isinstance(outcome, Coroutine):
                outcome = self._await(outcome)
        except CouldNot as reason:
            return False, Changed(encoding.printed(reason))
        except BaseException as error:
            why = f"{type(error).__name__}: {encoding.printed(error)}"
            self._reporter.complain(f"on {override.kind}", f"The handler of {override.kind} failed. {why}")
            return False, Changed(why)
        if isinstance(outcome, Changed):
            return True, outcome
        return True, Changed("" if outcome is None else encoding.text(outcome))

    def _await(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        import asyncio

        if self._loop is not None and self._loop.is_running():
            return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()
        return asyncio.run(coroutine)
