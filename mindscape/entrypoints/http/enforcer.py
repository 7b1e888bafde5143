"""Verdicts on tool calls. One that is held is a sleeping task, with no thread and no database connection."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from mindscape.application.clock import now
from mindscape.application.control.enforcing import assess, enter_case, look_again, withdraw_call
from mindscape.application.control.lookout import Lookout
from mindscape.application.reading import wait_for
from mindscape.application.services import Services
from mindscape.domain.access import Principal
from mindscape.domain.control.tool_calls import Hold, Permission, Reply, ToolCall
from mindscape.domain.errors import MindscapeError, Unavailable
from mindscape.domain.instants import SECOND
from mindscape.entrypoints.http.intake import Lane

_ROOM = 1000
_GRACE = 5
"""Seconds by which a request outlasts its hold, so that it expires only if it could not be withdrawn."""
_RETRY = 1.0
_LONGEST_ENTRY = 0.25

logger = logging.getLogger(__name__)


@dataclass
class Asking:
    """One hook that waits for its verdict."""

    call: ToolCall
    sender: Principal
    seconds: int
    """For which it may be held."""
    guard: Callable[[], Awaitable[object]]
    """Raises once its token no longer holds."""
    began: float = field(default_factory=time.monotonic)
    news: asyncio.Event = field(default_factory=asyncio.Event)
    is_abandoned: bool = False
    departure: asyncio.Task[None] | None = None
    """Listens for the end of its connection."""

    def abandon(self) -> None:
        self.is_abandoned = True
        self.news.set()


class Enforcer:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._lookout = Lookout(services.reader.pulse)
        # Apart, so that neither a locked log nor many held calls keep a new call from its ruling.
        self._rulings = Lane("rulings", 2, _ROOM)
        self._entries = Lane("actions", 2, _ROOM)
        self._holds = Lane("holds", 2, 2 * _ROOM)
        self._held: dict[asyncio.Task[Reply], Asking] = {}
        self._recordings: set[asyncio.Task[None]] = set()

    async def aclose(self) -> None:
        for asking in self._held.values():
            asking.abandon()
        if tasks := [*self._held, *self._recordings]:
            await asyncio.wait(tasks, timeout=2)
        for lane in (self._rulings, self._entries, self._holds):
            lane.close()

    async def rule(self, asking: Asking) -> Reply:
        workspace = self._services.workspaces.get(asking.sender.workspace)
        case = await self._rulings.run(partial(assess, workspace, asking.call, now()))
        # Whoever gave up has gone ahead without a verdict, so there is none to record.
        if case.trial is None or asking.is_abandoned:
            return case.reply
        seconds = asking.seconds + _GRACE if asking.seconds and len(self._held) < _ROOM else 0

        entering = self._entries.run(partial(enter_case, workspace, case, asking.sender, now(), seconds))
        if case.reply.permission is not Permission.DENY:
            return await entering
        # A sender that tires of waiting lets the call through, so a denial waits only so long for the log.
        await asyncio.wait([self.record_afterwards(entering)], timeout=_LONGEST_ENTRY)
        return case.reply

    def hold(self, asking: Asking, reply: Reply, hold: Hold) -> asyncio.Task[Reply]:
        """A task of its own, so that it withdraws the request however the connection ends."""
        task = asyncio.create_task(self._hold(asking, reply, hold))
        self._held[task] = asking
        task.add_done_callback(self._held.pop)
        return task

    def record_afterwards(self, recording: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        async def record() -> None:
            try:
                await recording
            except MindscapeError as error:
                logger.warning("A tool call was not recorded. %s", error)

        task = asyncio.create_task(record())
        self._recordings.add(task)
        task.add_done_callback(self._recordings.discard)
        return task

    async def recorded(self) -> None:
        """Waits for those that are under way, so that no later hook overtakes them."""
        if self._recordings:
            await asyncio.wait(list(self._recordings))

    async def _hold(self, asking: Asking, reply: Reply, hold: Hold) -> Reply:
        workspace, sender = self._services.workspaces.get(asking.sender.workspace), asking.sender
        expires = time.monotonic() + (hold.expires_us - self._services.reader.clock()) / SECOND
        deadline, fallback = min(asking.began + asking.seconds, expires), replace(reply, hold=None)
        with self._lookout.watching(workspace, hold.action_id, asking.news):
            while reply.hold:
                await wait_for(asking.news, deadline - time.monotonic())
                asking.news.clear()
                last = time.monotonic() >= deadline
                try:
                    await asking.guard()
                    if asking.is_abandoned:
                        break
                    look = partial(look_again, workspace, asking.call, hold.action_id, sender, last=last)
                    reply = await self._holds.run(partial(look, now()))
                except Unavailable:
                    if last or asking.is_abandoned:
                        break
                    await asyncio.sleep(_RETRY)
                    asking.news.set()
                except MindscapeError:
                    break
            else:
                return reply
        with suppress(Unavailable):
            await self._holds.run(partial(withdraw_call, workspace, hold.action_id, sender, now()))
        return fallback
