"""Reads that many callers want at once, each as fresh as if it were their own."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


def shared(work: Coroutine[Any, Any, V]) -> asyncio.Task[V]:
    """Its failure is for those who wait for it, and they may all have left."""
    task = asyncio.create_task(work)
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    return task


class Together(Generic[K, V]):
    """Callers share a read that has not begun yet, never one that is under way."""

    def __init__(self, read: Callable[[K], Awaitable[V]]) -> None:
        self._read = read
        self._next: dict[K, asyncio.Task[V]] = {}

    async def __call__(self, key: K) -> V:
        if (task := self._next.get(key)) is None:
            task = self._next[key] = shared(self._run(key))
        return await asyncio.shield(task)

    async def _run(self, key: K) -> V:
        del self._next[key]
        return await self._read(key)
