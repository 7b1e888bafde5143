"""Calling the assistant's tools. Each call is shown, traced and reported, whether it ran or not."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from mindscape.application.clock import now
from mindscape.application.talk.ports import ToolSpec
from mindscape.application.talk.question import Question
from mindscape.application.talk.recording import Record
from mindscape.domain.errors import MindscapeError
from mindscape.domain.talk.cuts import cut
from mindscape.domain.talk.replies import ToolStatus, ToolUse
from mindscape.domain.text import storable

A = TypeVar("A")

LONGEST_RESULT = 8000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    status: ToolStatus
    summary: str
    """One line for the asker."""
    result: str = ""
    """For the model, if it needs more than the summary."""
    action: str | None = None

    @property
    def told(self) -> str:
        heading = _HEADINGS.get(self.status, "")
        return f"{heading}{cut(self.result or self.summary, LONGEST_RESULT)}"


_HEADINGS = {
    ToolStatus.NOT_RUN: "THIS CALL DID NOT RUN. ",
    ToolStatus.WAITING: "THIS CALL HAS NOT RUN YET. ",
    ToolStatus.FAILED: "THIS CALL FAILED. ",
}


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    """A msgspec struct."""
    use: Callable[[Question, A], Awaitable[Outcome]]
    """A `MindscapeError` is told as the reason why it failed."""


class Toolbox:
    def __init__(
        self,
        question: Question,
        tools: Sequence[Tool[Any]],
        record: Record,
        show: Callable[[tuple[ToolUse, ...]], None],
    ) -> None:
        self._question, self._record, self._show = question, record, show
        self._tools = {tool.name: tool for tool in tools}
        self.specs = [ToolSpec(tool.name, tool.description, tool.arguments) for tool in tools]
        self.uses: list[ToolUse] = []

    async def call(self, name: str, arguments: Any, *, refusal: str | None = None) -> Outcome:
        """With a `refusal`, it is only reported. Once it has begun, it ends, even if the reply is stopped."""
        calling = asyncio.ensure_future(self._call(name, arguments, refusal))
        try:
            return await asyncio.shield(calling)
        finally:
            await calling

    async def _call(self, name: str, arguments: Any, refusal: str | None) -> Outcome:
        began, place, shown = now(), len(self.uses), storable(name)[:64] or "(unnamed)"
        self.uses.append(ToolUse(shown, ToolStatus.RUNNING))
        self._show(tuple(self.uses))
        await self._question.stored()
        outcome = Outcome(ToolStatus.NOT_RUN, refusal) if refusal else await self._use(name, arguments)
        self.uses[place] = use = ToolUse(shown, outcome.status, cut(outcome.summary, 500), outcome.action)
        self._show(tuple(self.uses))
        self._record.used(
            name if name in self._tools else "unknown tool", arguments, use, outcome.told, began
        )
        return outcome

    async def _use(self, name: str, arguments: Any) -> Outcome:
        if (tool := self._tools.get(name)) is None:
            return Outcome(ToolStatus.NOT_RUN, "There is no such tool.")
        try:
            checked = msgspec.convert(arguments, tool.arguments, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            return Outcome(ToolStatus.NOT_RUN, f"Its arguments do not fit: {error}.")
        try:
            return await tool.use(self._question, checked)
        except MindscapeError as error:
            return Outcome(ToolStatus.FAILED, str(error))
        except Exception:
            logger.exception("The assistant's tool %s failed.", name)
            return Outcome(ToolStatus.FAILED, "Something went wrong in the server. Its log has the details.")
