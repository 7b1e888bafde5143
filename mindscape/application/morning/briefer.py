"""The Morning Briefing as an organism: once a day, after the night, with a trace."""

import asyncio
from collections.abc import Callable
from datetime import date, datetime, timedelta

from sqlalchemy import Engine

from mindscape.application import clock
from mindscape.application.control.obeying import Duty, introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.exclusion import exclusively
from mindscape.application.memory.journal import Journal
from mindscape.application.morning.sections import PARTS, Morning, Part
from mindscape.application.night.commands import zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.instants import to_micros
from mindscape.domain.morning.briefing import BRIEFING
from mindscape.domain.night.cast import GARDEN
from mindscape.domain.night.schedule import next_instant
from mindscape.domain.organisms import OrganismState
from mindscape.domain.wording import counted
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.checkpoints import as_progress, select_progress

_LOOK_AGAIN = timedelta(seconds=1)


class Briefer:
    def __init__(
        self, views: Engine, *, by_the_clock: bool = True, now: Callable[[], datetime] = clock.now
    ) -> None:
        self._views = views
        self._by_the_clock = by_the_clock
        self._now = now
        self._awaited: dict[str, int] = {}

    def duties(self) -> dict[str, Duty]:
        return {BRIEFING.name: self._carry_out}

    def visit(self, workspace: Workspace) -> datetime | None:
        if not self._by_the_clock:
            return None
        if self._due(workspace) is None or is_paused(workspace, BRIEFING.name):
            return next_instant(self._now(), workspace.mornings().hour, zone_of(workspace))
        if self._is_night(workspace):
            self._awaited.pop(workspace.name, None)
            return self._now() + _LOOK_AGAIN
        # Only what is there by now is waited for, or steady work would put it off for ever.
        upto = self._awaited.setdefault(workspace.name, workspace.store.max_notification_id() or 0)
        if self._snapshot(workspace).position >= upto:
            del self._awaited[workspace.name]
            with exclusively(self._views, f"briefing of {workspace.name}") as held:
                if held and self._due(workspace):
                    self.assemble(workspace, due=True)
        return self._now() + _LOOK_AGAIN

    def _due(self, workspace: Workspace) -> date | None:
        return workspace.mornings().due(self._now(), zone_of(workspace), workspace.created_at)

    def _is_night(self, workspace: Workspace) -> bool:
        garden = workspace.garden()
        owed = garden.requested or garden.due(self._now(), zone_of(workspace), workspace.created_at)
        return bool(garden.running or garden.simulations or owed) and not is_paused(workspace, GARDEN.name)

    def _snapshot(self, workspace: Workspace) -> BlockingSnapshot:
        with self._views.connect() as connection:
            rows = connection.execute(select_progress(workspace.name)).all()
        progress = as_progress(rows, [projection.name for projection in PROJECTIONS])
        snapshot = BlockingSnapshot(self._views, workspace.name, progress.readable, to_micros(self._now()))
        snapshot.at = snapshot.now
        return snapshot

    def assemble(self, workspace: Workspace, *, due: bool) -> int:
        """Returns how many lines it has."""
        zone, name = zone_of(workspace), BRIEFING.name
        morning = Morning(self._snapshot(workspace), self._now().astimezone(zone).date(), zone)
        why = "It is due each morning." if due else "It was asked for."
        introduce(workspace, BRIEFING)
        journal = Journal(workspace, bulk=False, now=self._now)
        journal.state(name, OrganismState.ACTIVE, reasoning=why, trace_id=journal.trace)
        with journal.milestone(name, f"The briefing of {morning.day}") as whole:
            whole.summary = why
            lines = {part.name: found for part in PARTS if (found := _count(journal, part, morning))}
        total = sum(lines.values())
        journal.state(name, OrganismState.IDLE, metric=counted(total, "line"), trace_id=journal.trace)
        journal.close()
        workspace.decide(
            lambda: workspace.mornings().assemble(morning.day, journal.trace, lines, due, self._now())
        )
        return total

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        if override.sent.kind is OverrideKind.PAUSE:
            return Answer(True, "It assembles and sends nothing. The page still shows the briefing.")
        if override.sent.kind is OverrideKind.RESUME:
            return Answer(True, "It makes up for today's, if that was missed.")
        if is_paused(workspace, BRIEFING.name):
            return Answer(False, "It is paused. Resume it first.")
        total = self.assemble(workspace, due=False)
        return Answer(True, f"Assembled a briefing of {counted(total, 'line')}.")


def _count(journal: Journal, part: Part, morning: Morning) -> int:
    """The trace holds numbers alone, since it outlasts erasures."""
    with journal.milestone(BRIEFING.name, part.title, candid=True) as milestone:
        total = asyncio.run(part.section(morning)).total
        milestone.summary = (
            f"Found {counted(total, 'line')}." if total else "Nothing to tell, so it is left out."
        )
    return total
