"""The Nightly Garden: begins a night when one is due, and leads it through its steps."""

import logging
import secrets
import threading
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Engine

from mindscape.application import clock
from mindscape.application.control.obeying import Duty, introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.exclusion import exclusively
from mindscape.application.memory.journal import Journal
from mindscape.application.night.commands import request_night, zone_of
from mindscape.application.night.night import Night, NightStep
from mindscape.application.outages import is_outage
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.errors import MindscapeError, Refused
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.memory.lane import open_stages
from mindscape.domain.night.cast import GARDEN, STEPS
from mindscape.domain.night.garden import MOST_ATTEMPTS, Ending, Round
from mindscape.domain.night.schedule import NIGHT, next_instant
from mindscape.domain.organisms import OrganismState
from mindscape.domain.steps import Step, StepKind
from mindscape.domain.wording import counted
from mindscape.projections.memory import jobs

_LOOK_AGAIN = timedelta(seconds=2)

logger = logging.getLogger(__name__)


class Gardener:
    def __init__(
        self,
        views: Engine,
        steps: Sequence[NightStep],
        stop: threading.Event,
        *,
        by_the_clock: bool = True,
        now: Callable[[], datetime] = clock.now,
    ) -> None:
        self._views = views
        self._steps = sorted(steps, key=lambda step: STEPS.index(step.organism))
        self._stop = stop
        self._by_the_clock = by_the_clock
        self._now = now
        self._reading_upto: dict[str, int] = {}

    def duties(self) -> dict[str, Duty]:
        return dict.fromkeys((GARDEN.name, *(step.organism.name for step in self._steps)), self._carry_out)

    def introduce(self, workspace: Workspace) -> None:
        introduce(workspace, GARDEN, *(step.organism for step in self._steps))

    def visit(self, workspace: Workspace) -> datetime | None:
        """Run or resume a night if there is one to run. Returns when to come again."""
        garden, zone = workspace.garden(), zone_of(workspace)
        wanted = garden.running or garden.requested or garden.simulations or self._due(workspace, zone)
        if not wanted or is_paused(workspace, GARDEN.name):
            return next_instant(self._now(), NIGHT, zone) if self._by_the_clock else None
        if not garden.running and self._awaits_the_lane(workspace):
            return self._now() + _LOOK_AGAIN / 8
        with exclusively(self._views, f"night of {workspace.name}") as held:
            if not held:
                return self._now() + _LOOK_AGAIN
            due, id = self._due(workspace, zone), secrets.token_hex(16)
            workspace.decide(lambda: workspace.garden().begin(self._now(), zone, due, id))
            if running := workspace.garden().running:
                self._lead(workspace, running)
        return self._now()

    def _due(self, workspace: Workspace, zone: ZoneInfo) -> date | None:
        if not self._by_the_clock:
            return None
        return workspace.garden().due(self._now(), zone, workspace.created_at)

    def _awaits_the_lane(self, workspace: Workspace) -> bool:
        """Only for what was there when the night fell due, or steady talk would put it off for ever."""
        name, stages = workspace.name, open_stages(workspace.steering().paused)
        upto = self._reading_upto.setdefault(name, workspace.store.max_notification_id() or 0)
        with self._views.connect() as connection:
            if jobs.is_reading(connection, name, stages, upto):
                return True
        del self._reading_upto[name]
        return False

    def _lead(self, workspace: Workspace, round: Round) -> None:
        begun, zone = round.begun, ZoneInfo(round.begun.zone)
        shift = round.at - self._now() if begun.simulated else timedelta()

        def now() -> datetime:
            return (self._now() + shift).astimezone(zone)

        night = Night(
            workspace, self._views, begun.day, zone, begun.trace_id, begun.simulated, now, self._stop
        )
        self.introduce(workspace)
        why = "It was asked for." if begun.due is None and not begun.simulated else "It is due each night."
        root = Step(
            kind=StepKind.MILESTONE,
            name=f"The night of {begun.day}",
            id=night.id[:16],
            started_at=round.at,
            reason=why,
        )
        journal = Journal(workspace, bulk=False, trace=night.id, now=now)
        journal.add(GARDEN.name, root)
        first = workspace.changes().tuning.first_step
        for done, step in enumerate(sorted(self._steps, key=lambda step: step.organism.name != first)):
            if is_paused(workspace, GARDEN.name):
                return
            running = workspace.garden().running
            if running is None or running.begun != begun:
                return
            if step.organism.name not in running.endings:
                words = {"metric": step.organism.label, "reasoning": why, "trace_id": night.id}
                journal.state(GARDEN.name, OrganismState.ACTIVE, progress=done / len(self._steps), **words)
                journal.close()
                self._take(night, step, running.attempts.get(step.organism.name, 0))
        self._finish(night, journal, root)

    def _finish(self, night: Night, journal: Journal, root: Step) -> None:
        running = night.workspace.garden().running
        failed = sum(ending is Ending.FAILED for ending in running.endings.values()) if running else 0
        metric = f"{counted(failed, 'step')} failed" if failed else "All tended"
        journal.end(GARDEN.name, root)
        journal.state(GARDEN.name, OrganismState.IDLE, metric=metric, trace_id=night.id)
        journal.close()
        night.workspace.decide(lambda: night.workspace.garden().end(night.now()))

    def _take(self, night: Night, step: NightStep, attempts: int) -> None:
        workspace, name, ending = night.workspace, step.organism.name, Ending.PAUSED
        night.wait()
        if not is_paused(workspace, name):
            workspace.decide(lambda: workspace.garden().begin_step(name, night.now()))
            ending = self._attempt(night, step, attempts)
        workspace.decide(lambda: workspace.garden().end_step(name, ending, night.now()))

    def _attempt(self, night: Night, step: NightStep, attempts: int) -> Ending:
        """If the database goes away, the step has not failed, and is begun again later."""
        name, ending = step.organism.name, Ending.DONE
        journal = Journal(night.workspace, bulk=False, trace=night.id, within=night.id[:16], now=night.now)
        journal.state(name, OrganismState.ACTIVE, reasoning=f"{step.title}.", trace_id=night.id)
        journal.close()
        try:
            with journal.milestone(name, step.title, candid=True) as milestone:
                if attempts >= MOST_ATTEMPTS:
                    raise Refused(f"Crashes cut this step short {attempts} times, so it was left out.")
                step.run(night, milestone)
            journal.state(name, OrganismState.IDLE, reasoning=milestone.summary, trace_id=night.id)
        except Exception as error:
            if is_outage(error):
                raise
            ending, foreseen = Ending.FAILED, isinstance(error, MindscapeError)
            why = str(error) if foreseen else f"{type(error).__name__}. The server's log has the details."
            where = (step.organism.label, night.workspace.name, why)
            logger.error("%s failed in workspace %s: %s", *where, exc_info=None if foreseen else error)
            words = {"metric": "Failed", "reasoning": why, "waiting_for": "The next night"}
            journal.state(name, OrganismState.BLOCKED, trace_id=night.id, **words)
        journal.close()
        return ending

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        leads = override.sent.organism == GARDEN.name
        if override.sent.kind is OverrideKind.PAUSE:
            return Answer(True, "It begins no further step." if leads else "Nights go on without it.")
        if override.sent.kind is OverrideKind.RESUME:
            return Answer(True, "It makes up for a night missed." if leads else "It joins the next night.")
        try:
            request_night(workspace, Cause(SYSTEM, self._now()))
        except Refused as refusal:
            return Answer(False, str(refusal))
        return Answer(True, "A night begins now. It does only what is left to do.")
