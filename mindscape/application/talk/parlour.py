"""What a process keeps for talk."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Coroutine
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any, TypeVar

from mindscape.application.talk.drafts import Drafts
from mindscape.application.talk.patterns.index import PatternIndex
from mindscape.application.talk.ports import ChatModel, Commons
from mindscape.application.talk.purse import Purses
from mindscape.application.talk.tracks.board import ContextBoard
from mindscape.domain.errors import MindscapeError

T = TypeVar("T")

_GRACE = 2.0

logger = logging.getLogger(__name__)


@dataclass
class Parlour:
    commons: Commons
    drafts: Drafts
    is_intact: Callable[[str, int], bool]
    """Whether a workspace's event still matches the chain, and its content its digests. It blocks."""
    patterns: PatternIndex
    strong: ChatModel | None = None
    cheap: ChatModel | None = None
    purses: Purses = field(default_factory=Purses)
    busy: Counter[str] = field(default_factory=Counter)
    """How many runs of each track are under way."""
    _tasks: set[asyncio.Task[Any]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.contexts = ContextBoard(self.commons)

    def begin(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """It goes on if its caller leaves, and what it reads does not count as the caller's."""
        task = asyncio.create_task(work, context=Context())
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, MindscapeError):
            logger.error("Work on a turn failed.", exc_info=error)

    async def rest(self) -> None:
        """Returns once nothing is under way."""
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def aclose(self) -> None:
        """Replies keep what they have so far."""
        self.drafts.stop_all()
        if self._tasks:
            _, late = await asyncio.wait(self._tasks, timeout=_GRACE)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
