"""Threads of their own for the tracks, so that one that hangs takes none from a request."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

BEHIND: ContextVar[bool] = ContextVar("behind", default=False)


class TwoPools(ThreadPoolExecutor):
    """As an event loop's default, it serves `asyncio.to_thread` wherever a track calls that."""

    def __init__(self) -> None:
        super().__init__(thread_name_prefix="asyncio")
        self._behind = ThreadPoolExecutor(4, thread_name_prefix="track")

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return (self._behind.submit if BEHIND.get() else super().submit)(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._behind.shutdown(wait=False, cancel_futures=True)
        super().shutdown(wait, cancel_futures=cancel_futures)
