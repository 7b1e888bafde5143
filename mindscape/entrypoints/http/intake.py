"""Where what agents send is recorded."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mindscape.application.senses.omi.audio import Gatherer
from mindscape.application.services import Services
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Unavailable
from mindscape.entrypoints.http.requests import credentials_in
from mindscape.entrypoints.http.site import Site
from mindscape.infrastructure.sources.hooks.sessions import Sessions

T = TypeVar("T")


class Lane:
    """Has threads of its own, so that a flood of spans cannot hold up sign-ins and commands."""

    def __init__(self, name: str, threads: int, room: int) -> None:
        self.name = name
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._room = room
        self.pending = 0

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def require_room(self) -> None:
        """Ask before reading a body too, so that an overloaded server takes in no more."""
        if self.pending >= self._room:
            raise Unavailable(
                f"{self.pending} {self.name} are waiting (MINDSCAPE_MAX_PENDING_EXPORTS). Try again soon."
            )

    async def run(self, record: Callable[[], T]) -> T:
        self.require_room()
        self.pending += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, record)
        finally:
            self.pending -= 1


class Intake(Lane):
    def __init__(self, services: Services, site: Site) -> None:
        super().__init__("exports", 4, services.settings.max_pending_exports)
        self.services = services
        self.site = site
        self.hooks = Lane("hooks", 2, services.settings.max_pending_exports)
        """An agent waits for these, so they do not queue behind an import."""
        self.sessions = Sessions()
        self.omi = Lane("deliveries", 2, services.settings.max_pending_exports)
        """Nor do a wearable's, which may hold an alarm."""
        self.audio = Gatherer(services.spool)

    def close(self) -> None:
        super().close()
        self.hooks.close()
        self.omi.close()

    async def sender(self, headers: Mapping[str, str]) -> Principal:
        sender = await self.services.authenticator.identify(credentials_in(headers))
        sender.require(Right.RECORD)
        return sender

    async def exporter(self, headers: Mapping[str, str]) -> Principal:
        """A sender of OTLP, who on this machine needs no token."""
        credentials = credentials_in(headers)
        if credentials.token is None and self.site.takes_without_token(headers):
            return await self.services.authenticator.local_exporter(credentials.workspace)
        return await self.sender(headers)
