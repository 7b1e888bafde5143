"""Reads that many callers want at once, each as fresh as if it were their own."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

V = TypeVar("V")


class Together(Generic[V]):
    """Callers share a read that has not begun yet, never one that is under way."""

    def __init__(self, read: Callable[[str], Awaitable[V]]) -> None:
        self._read = read
        self._next: dict[str, asyncio.Task[V]] = {}

    async def __call__(self, key: str) -> V:
        if (task := self._next.get(key)) is None:
            task = self._next[key] = asyncio.create_task(self._run(key))
            # Its failure is for its callers, who may all have left.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(task)

    async def _run(self, key: str) -> V:
        del self._next[key]
        return await self._read(key)
