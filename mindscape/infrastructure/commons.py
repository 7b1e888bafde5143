"""What the nodes of one installation share: through Redis, or in the memory of the only one."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from litestar.stores.memory import MemoryStore

from mindscape.application.talk.ports import Commons, Relay
from mindscape.domain.errors import Refused, Unavailable

if TYPE_CHECKING:
    from redis.asyncio import Redis

_SWEEP = 600.0
_PATIENCE = 0.25
_REST = 2.0
"""Seconds after a failure in which Redis is not asked, so that not every turn waits for it."""

_AWAY = "Redis is not answering (MINDSCAPE_REDIS_URL). Turns do without their shared context meanwhile."

logger = logging.getLogger(__name__)


class MemoryCommons:
    def __init__(self) -> None:
        self._store = MemoryStore()
        self._swept = time.monotonic()

    async def get(self, key: str) -> bytes | None:
        return await self._store.get(key)

    async def set(self, key: str, value: bytes, seconds: int) -> None:
        await self._store.set(key, value, seconds)
        if time.monotonic() > self._swept + _SWEEP:
            self._swept = time.monotonic()
            await self._store.delete_expired()


class RedisCommons:
    def __init__(self, redis: "Redis") -> None:
        from litestar.stores.redis import RedisStore

        self._redis = redis
        self._store = RedisStore(redis, "mindscape")
        # Channels are common to all of a server's databases.
        self._channel = f"mindscape:{redis.connection_pool.connection_kwargs.get('db', 0)}:drafts"
        self._rest_until = 0.0
        self._is_away = False

    async def get(self, key: str) -> bytes | None:
        async with self._asking():
            return await self._store.get(key)

    async def set(self, key: str, value: bytes, seconds: int) -> None:
        async with self._asking():
            await self._store.set(key, value, seconds)

    async def send(self, message: bytes) -> None:
        async with self._asking():
            await self._redis.publish(self._channel, message)

    async def receive(self) -> AsyncIterator[bytes]:
        from litestar.channels.backends.redis import RedisChannelsPubSubBackend
        from redis import RedisError

        channels = RedisChannelsPubSubBackend(redis=self._redis)
        try:
            await channels.subscribe([self._channel])
            async for _, message in channels.stream_events():
                yield message
        except (RedisError, OSError) as error:
            raise Unavailable(_AWAY) from error
        finally:
            await channels.on_shutdown()

    @asynccontextmanager
    async def _asking(self) -> AsyncIterator[None]:
        from redis import RedisError

        if time.monotonic() < self._rest_until:
            raise Unavailable(_AWAY)
        try:
            async with asyncio.timeout(_PATIENCE):
                yield
        except (RedisError, OSError) as error:
            if not self._is_away:
                logger.warning(_AWAY)
            self._is_away, self._rest_until = True, time.monotonic() + _REST
            raise Unavailable(_AWAY) from error
        self._is_away = False


@asynccontextmanager
async def open_commons(url: str | None) -> AsyncIterator[tuple[Commons, Relay | None]]:
    if url is None:
        yield MemoryCommons(), None
        return
    from redis.asyncio import Redis

    try:
        redis = Redis.from_url(url, health_check_interval=10)
    except ValueError:
        raise Refused("MINDSCAPE_REDIS_URL must be a URL such as redis://localhost:6379/0.") from None
    try:
        commons = RedisCommons(redis)
        yield commons, commons
    finally:
        await redis.aclose()
