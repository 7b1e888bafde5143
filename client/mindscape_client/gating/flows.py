"""Logic that waits is written once, as a generator of blocking calls, and run with or without `await`."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

Flow: TypeAlias = Generator[Callable[[], Any], Any, T]
"""It is sent each call's result, or thrown its exception. Ctrl-C and cancellation arrive that way too."""


def run(flow: Flow[T]) -> T:
    resume: Callable[[Any], Callable[[], Any]] = flow.send
    value: Any = None
    while True:
        try:
            call = resume(value)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        try:
            resume, value = flow.send, call()
        except BaseException as error:
            resume, value = flow.throw, error


async def arun(flow: Flow[T]) -> T:
    import asyncio  # Slow to import, and already there for whoever awaits.

    resume: Callable[[Any], Callable[[], Any]] = flow.send
    value: Any = None
    while True:
        try:
            call = resume(value)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        try:
            resume, value = flow.send, await asyncio.wrap_future(_in_thread(call))
        except BaseException as error:
            resume, value = flow.throw, error


def _in_thread(call: Callable[[], T]) -> Future[T]:
    """Not the loop's executor: a few long waits would fill it, and hold up the loop's end."""
    from concurrent.futures import Future

    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def settle() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=settle, name="mindscape-gate", daemon=True).start()
    return future
