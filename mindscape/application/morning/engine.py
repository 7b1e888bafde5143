"""The Nudge Engine as timed work: it looks at what is due once memory has caught up."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta

from sqlalchemy import Engine, select

from mindscape.application import clock
from mindscape.application.control.overrides import is_paused
from mindscape.application.morning.commands import nudging_of
from mindscape.application.morning.nudging import Round
from mindscape.application.night.commands import zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.lane import open_stages
from mindscape.domain.morning.nudges import ENGINE
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.checkpoints import as_progress, select_progress
from mindscape.projections.memory import jobs
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.morning.intentions import INTENTIONS, intentions
from mindscape.projections.morning.nudges import agenda_at

_PACE = timedelta(seconds=1)


class NudgeEngine:
    def __init__(self, views: Engine, now: Callable[[], datetime] = clock.now) -> None:
        self._views = views
        self._now = now
        self._looked: dict[str, datetime] = {}
        self._awaited: dict[str, tuple[int, int]] = {}

    def carry_out(self, _: Workspace, override: Override) -> Answer:
        paused = override.sent.kind is OverrideKind.PAUSE
        return Answer(True, "It raises nothing more." if paused else "It raises what is still due.")

    def visit(self, workspace: Workspace) -> datetime | None:
        name, now = workspace.name, self._now()
        if (last := self._looked.get(name)) and last <= now < last + _PACE:
            return last + _PACE
        self._looked[name] = now
        anything = select(intentions.c.position).where(intentions.c.workspace == name).limit(1)
        with self._views.connect() as connection:
            idle = connection.scalar(anything) is None
        if idle and not any(each.state.is_open for each in nudging_of(workspace).nudges.values()):
            return None
        if is_paused(workspace, ENGINE.name):
            return None
        if (read := self._read_upto(workspace)) is None:
            return now + _PACE
        (version, position), zone = read, zone_of(workspace)
        agenda = asyncio.run(agenda_at(BlockingSnapshot(self._views, name, position, to_micros(now)), zone))
        return Round(workspace, self._views, zone, now).run(agenda, version) or now + _PACE

    def _read_upto(self, workspace: Workspace) -> tuple[int, int] | None:
        """A version of the nudges, and a position that knows it.

        None until what was said before has been read, since it may tell of a promise as kept.
        """
        name, stages = workspace.name, open_stages(workspace.steering().paused)
        if name not in self._awaited:
            self._awaited[name] = nudging_of(workspace).version, workspace.store.max_notification_id() or 0
        version, head = self._awaited[name]
        with self._views.connect() as connection:
            if jobs.is_reading(connection, name, stages, head):
                return None
            rows = connection.execute(select_progress(name)).all()
        if (projected := as_progress(rows, [GRAPH.name, INTENTIONS.name]).projected) < head:
            return None
        del self._awaited[name]
        return version, projected
