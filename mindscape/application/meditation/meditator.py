"""The chore that begins a meditation when one is due, and holds it to its time."""

import asyncio
import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Engine

from mindscape.application import clock
from mindscape.application.control.obeying import Duty, introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.exclusion import exclusively
from mindscape.application.meditation.deciding import announce, request_meditation
from mindscape.application.meditation.occasions import Occasions, has_news
from mindscape.application.meditation.sitting import Means, Sitting
from mindscape.application.memory.journal import Journal
from mindscape.application.night.commands import zone_of
from mindscape.application.night.night import Interrupted, caught_up
from mindscape.application.outages import is_circumstance
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.errors import Refused
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.meditation.cast import MEDITATION
from mindscape.domain.meditation.changes import ProposalApplied
from mindscape.domain.meditation.practice import LOST, Ending, MeditationEnded, Occasion
from mindscape.domain.organisms import OrganismState
from mindscape.domain.steps import Step, StepKind, StepOutcome
from mindscape.domain.wording import counted

_LOOK_AGAIN = timedelta(seconds=2)
_REASONS = {
    Occasion.NIGHTLY: "It is due each night.",
    Occasion.MORNING: "It is due each morning.",
    Occasion.MIDDAY: "It is due at midday.",
    Occasion.FAILURE: "Something failed seriously.",
    Occasion.FEEDBACK: "The owner gave feedback.",
    Occasion.ASKED: "It was asked for.",
}

logger = logging.getLogger(__name__)


class _TimeIsUp(BaseException):
    pass


def meditating_alone(workspace: Workspace, views: Engine) -> AbstractContextManager[bool]:
    return exclusively(views, f"meditation of {workspace.name}")


class Meditator:
    def __init__(
        self,
        views: Engine,
        means: Means,
        stop: threading.Event,
        *,
        by_the_clock: bool = True,
        now: Callable[[], datetime] = clock.now,
    ) -> None:
        self._views, self._means, self._stop, self._now = views, means, stop, now
        self._occasions = Occasions(views, by_the_clock=by_the_clock)

    def duties(self) -> dict[str, Duty]:
        return {MEDITATION.name: self._carry_out}

    def visit(self, workspace: Workspace) -> datetime | None:
        occasion, again = self._occasions.due(workspace, self._now())
        if not (occasion or workspace.practice().running) or is_paused(workspace, MEDITATION.name):
            return again
        with meditating_alone(workspace, self._views) as held:
            if not held:
                return self._now() + _LOOK_AGAIN
            if lost := workspace.practice().running:
                self._end(workspace, MeditationEnded(lost, Ending.FAILED, LOST))
            elif occasion and self._occasions.still_stands(workspace, occasion, self._now()):
                self._meditate(workspace, occasion)
        return self._now()

    def _meditate(self, workspace: Workspace, occasion: Occasion) -> None:
        id, zone, upto = secrets.token_hex(16), zone_of(workspace), workspace.store.max_notification_id() or 0
        workspace.decide(lambda: workspace.practice().begin(id, occasion, self._now(), zone, upto))
        practice, began = workspace.practice(), self._now()
        if (begun := practice.running) is None:
            return None
        deadline = began + timedelta(microseconds=practice.time_left(begun.day))

        def breathe(seconds: float = 0) -> None:
            if self._stop.wait(seconds):
                raise Interrupted
            if self._now() >= deadline:
                raise _TimeIsUp

        journal = Journal(workspace, bulk=False, trace=id, within=id[:16], now=self._now)
        root = Step(
            kind=StepKind.MILESTONE,
            name=f"Meditation: {occasion}",
            id=id[:16],
            started_at=began,
            reason=_REASONS[occasion],
        )
        try:
            snapshot = caught_up(self._views, workspace, self._now, breathe)
            if not asyncio.run(has_news(workspace, snapshot, begun)):
                return self._end(workspace, MeditationEnded(begun, Ending.QUIET, self._since(began)))
            introduce(workspace, MEDITATION)
            journal.add(MEDITATION.name, root)
            self._sit(
                Sitting(workspace, snapshot, begun, self._means, journal, self._now, breathe), root, began
            )
        except _TimeIsUp:
            self._give_up(journal, root, MeditationEnded(begun, Ending.CUT, self._since(began)))
        except Interrupted:
            self._give_up(journal, root, MeditationEnded(begun, Ending.FAILED, self._since(began)))
            raise
        except Exception as error:
            if not is_circumstance(error):
                logger.exception("A meditation failed in workspace %s.", workspace.name)
            self._give_up(journal, root, MeditationEnded(begun, Ending.FAILED, self._since(began)))

    def _sit(self, sitting: Sitting, root: Step, began: datetime) -> None:
        workspace, journal, decided = sitting.workspace, sitting.journal, list[Event[Any]]()
        sitting.review()
        acts = sitting.history.acts if sitting.history else ()
        read = (acts[0].start, max(it.end for it in acts)) if acts else (None, None)
        journal.end(MEDITATION.name, root)
        metric = counted(len(sitting.findings), "finding")
        journal.state(MEDITATION.name, OrganismState.IDLE, metric=metric, trace_id=journal.trace)
        journal.close(self._means.rates)

        def decision() -> list[Event[Any]]:
            decided[:], remarks = sitting.conclude()
            ended = MeditationEnded(
                sitting.begun, Ending.WHOLE, self._since(began), tuple(sitting.findings), *read
            )
            return [*decided, workspace.practice().end(ended, remarks, self._now())]

        workspace.decide_all(decision)
        for event in decided:
            if isinstance(event.payload, ProposalApplied):
                announce(workspace, event.payload.number, self._now())

    def _since(self, began: datetime) -> int:
        return max(0, to_micros(self._now()) - to_micros(began))

    def _give_up(self, journal: Journal, root: Step, ended: MeditationEnded) -> None:
        why = "It ran out of the day's time." if ended.ending is Ending.CUT else "It failed, or was stopped."
        journal.end(MEDITATION.name, replace(root, outcome=StepOutcome.ERROR, message=why))
        journal.state(MEDITATION.name, OrganismState.IDLE, reasoning=why, trace_id=journal.trace)
        journal.close(self._means.rates)
        self._end(journal.workspace, ended)

    def _end(self, workspace: Workspace, ended: MeditationEnded) -> None:
        def decision() -> Event[Any] | None:
            practice = workspace.practice()
            return practice.end(ended, {}, self._now()) if practice.running == ended.begun else None

        workspace.decide(decision)

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        if override.sent.kind is OverrideKind.PAUSE:
            return Answer(True, "It begins no meditation, and so changes nothing.")
        if override.sent.kind is OverrideKind.RESUME:
            return Answer(True, "Its next meditation covers all that it has missed.")
        try:
            request_meditation(workspace, Cause(SYSTEM, self._now()))
        except Refused as refusal:
            return Answer(False, str(refusal))
        return Answer(True, "A meditation begins now.")
