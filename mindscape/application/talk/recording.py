"""Writing a turn into the log: its events, and the trace of its reply."""

import asyncio
import json
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Any

from mindscape.application.clock import now
from mindscape.application.memory.journal import Journal, step_of
from mindscape.application.talk.occasion import Occasion
from mindscape.application.talk.opening import introduce_cast
from mindscape.application.talk.purse import charges
from mindscape.domain.events import Cause
from mindscape.domain.language import ModelCall
from mindscape.domain.steps import Step, StepKind, StepOutcome
from mindscape.domain.talk.bundle import Bundle
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.crisis import CrisisLevel
from mindscape.domain.talk.cuts import cut
from mindscape.domain.talk.replies import Ending, Reply, ToolStatus, ToolUse
from mindscape.domain.talk.turns import Setting, TurnAnswered, TurnAsked
from mindscape.domain.wording import counted

_ERASED = "Something that this reply drew on was erased meanwhile, so it is not kept."
_NOTHING: frozenset[int] = frozenset()

_CHECKED = {
    CrisisLevel.NONE: "No marker",
    CrisisLevel.LOW: "A possible marker: the answer ends with a caring line",
    CrisisLevel.HIGH: "A marker: the reply points to human help",
}


def crisis_step(occasion: Occasion) -> Step:
    return Step(
        kind=StepKind.DECISION,
        name="Crisis check",
        parent_id=occasion.span,
        started_at=occasion.began,
        chosen=_CHECKED[occasion.crisis.level],
        reason=", ".join(occasion.crisis.concerns) or None,
    )


async def pay(occasion: Occasion, organism: str, parent: str, calls: Collection[ModelCall]) -> None:
    """At once, so that the next step's look at the budget counts them."""
    if calls:
        journal = occasion.journal()
        for call in calls:
            journal.add(organism, replace(step_of(call), parent_id=parent))
        journal.beside(*charges(calls))
        await asyncio.to_thread(journal.close, occasion.services.rates)


class Record:
    """Steps that hold words bear the asker's name, which hides them from other tokens that have a ceiling."""

    def __init__(self, occasion: Occasion) -> None:
        self._occasion = occasion
        self._root = Step(kind=StepKind.MILESTONE, name="Reply", id=occasion.span, started_at=occasion.began)
        self._gathered = now()
        self._tools: list[Step] = []

    async def asked(self, setting: Setting, bundle: Bundle, read: Collection[int]) -> None:
        occasion, journal = self._occasion, self._occasion.journal()
        place, cause = occasion.place, Cause(occasion.asker.actor, occasion.began)
        asked = TurnAsked(place.thread, place.turn, place.message, occasion.crisis.level)
        journal.beside(place.event(asked, cause, read, setting, bundle))
        journal.add(ASSISTANT.name, self._root)
        self._worded(journal, crisis_step(occasion), ())
        gathered = Step(
            kind=StepKind.MICRO_STEP,
            name="Gather the context",
            parent_id=occasion.span,
            started_at=occasion.began,
            ended_at=max(occasion.began, self._gathered),
            reason=f"{counted(len(setting.about), 'thing')} selected,"
            f" {counted(len(occasion.history), 'earlier turn')}"
            f" and {counted(len(occasion.context.usable), 'result')} of tracks.",
        )
        journal.add(ASSISTANT.name, gathered)

        def write() -> None:
            introduce_cast(occasion.workspace)
            if not any(record.topic == asked.topic for record in journal.close().added):
                occasion.workspace.observe([place.event(asked, cause, (), setting)])

        await asyncio.to_thread(write)

    def used(self, name: str, arguments: Any, use: ToolUse, told: str, began: datetime) -> None:
        ran = use.status in (ToolStatus.DONE, ToolStatus.WAITING)
        step = Step(
            kind=StepKind.TOOL,
            name=name,
            parent_id=self._occasion.span,
            started_at=began,
            ended_at=max(began, now()),
            outcome=StepOutcome.OK if ran else StepOutcome.ERROR,
            message=None if ran else use.summary,
            reason=use.summary,
            input=cut(json.dumps(arguments, ensure_ascii=False, default=str), 8000),
            output=told,
        )
        self._tools.append(step)

    async def answered(
        self, answered: TurnAnswered, reply: Reply, read: Collection[int]
    ) -> tuple[Reply, int]:
        occasion = self._occasion
        place, cause = occasion.place, occasion.cause()
        failed = answered.ending in (Ending.CUT, Ending.REFUSED)
        root = replace(self._root, ended_at=cause.at, outcome=StepOutcome.ERROR if failed else StepOutcome.OK)

        def write(reply: Reply, read: Collection[int]) -> tuple[bool, int]:
            journal = occasion.journal()
            for step in self._tools if read is not _NOTHING else ():
                self._worded(journal, step, read)
            reason = " ".join(reply.notices) or None
            self._worded(journal, replace(root, input=occasion.text, output=reply.words, reason=reason), read)
            journal.beside(place.event(answered, cause, read, body=reply))
            appended = journal.close()
            return any(record.topic == answered.topic for record in appended.added), appended.position

        is_kept, position = await asyncio.to_thread(write, reply, read)
        if not is_kept:
            reply = Reply((), (_ERASED,))
            is_kept, position = await asyncio.to_thread(write, reply, _NOTHING)
        if not is_kept:
            # The question itself is gone. The trace must end all the same.
            journal = occasion.journal()
            journal.add(ASSISTANT.name, root)
            position = (await asyncio.to_thread(journal.close)).position
        return reply, position

    def _worded(self, journal: Journal, step: Step, read: Collection[int]) -> None:
        sources = tuple(sorted({self._occasion.place.message, *read}))
        journal.add(ASSISTANT.name, step, sources, self._occasion.asker.actor)
