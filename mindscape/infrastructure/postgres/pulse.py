"""The process's one LISTEN."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import NoReturn

import psycopg

from mindscape.application.night.resting import CHANNEL as REST
from mindscape.application.projector import CHANNEL as PROJECTED
from mindscape.infrastructure.postgres.appending import CHANNEL as APPENDED
from mindscape.infrastructure.postgres.appending import REPLACED
from mindscape.infrastructure.postgres.engines import connection_options


class PostgresPulse:
    def __init__(self, url: str, rest: Callable[[], object] = lambda: None) -> None:
        self._rest = rest
        self._options = connection_options(url)
        self._signals: dict[tuple[str, str], asyncio.Event] = defaultdict(asyncio.Event)

    def appended(self, workspace: str) -> asyncio.Event:
        return self._signals[APPENDED, workspace]

    def projected(self, workspace: str) -> asyncio.Event:
        return self._signals[PROJECTED, workspace]

    def has_readers(self, workspace: str) -> bool:
        return (APPENDED, workspace) in self._signals or (PROJECTED, workspace) in self._signals

    async def listen(self, forget: Callable[[str | None], None]) -> NoReturn:
        """`forget` is told of a workspace whose log was replaced; None if any may have been."""
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(
                    **self._options, autocommit=True
                ) as connection:
                    channels = (APPENDED, PROJECTED, REST, REPLACED)
                    await connection.execute("; ".join(f"LISTEN {channel}" for channel in channels))
                    # Anything may have happened while nobody listened.
                    forget(None)
                    for key in list(self._signals):
                        self._wake(*key)
                    async for notice in connection.notifies():
                        if notice.channel == REST:
                            await asyncio.to_thread(self._rest)
                        if notice.channel == REPLACED:
                            forget(notice.payload)
                        self._wake(notice.channel, notice.payload)
            except psycopg.Error:
                await asyncio.sleep(0.5)

    def _wake(self, channel: str, workspace: str) -> None:
        if signal := self._signals.pop((channel, workspace), None):
            signal.set()
