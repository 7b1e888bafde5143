"""Loads that several readers need, begun for the first that asks."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

V = TypeVar("V")


class Once:
    def __init__(self) -> None:
        self._begun: dict[Hashable, asyncio.Future[Any]] = {}

    async def __call__(self, key: Hashable, load: Callable[[], Awaitable[V]]) -> V:
        if key not in self._begun:
            self._begun[key] = asyncio.ensure_future(load())
        found: V = await self._begun[key]
        return found
