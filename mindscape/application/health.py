"""The Health Monitor. It registers and reports as any other organism does."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Engine

from mindscape.application.control.overrides import is_paused
from mindscape.application.projector import Projector
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain import health
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.health import HealthSampled
from mindscape.domain.instants import to_micros
from mindscape.domain.reports import Voice
from mindscape.projections.organisms.health import database_bytes, recorded_at, work_period


class Machine(NamedTuple):
    cpu_percent: float
    memory_used: int
    memory_total: int
    disk_used: int
    disk_total: int


def record_health(workspace: Workspace, sample: HealthSampled, now: datetime) -> int:
    """Only the first sample of each interval is kept."""
    cause = Cause(SYSTEM, now)
    voice = Voice(health.MONITOR, cause, workspace.store.key, own=True)
    introduction = voice.register(health.monitor_of(workspace.name))
    if is_paused(workspace, health.MONITOR):
        # It is always on, and would otherwise be taken for dead.
        return workspace.observe([introduction, voice.heartbeat(now)]).position
    state = voice.state(health.state_of(sample, cause))
    return workspace.observe([introduction, health.observe_health(sample, cause), state]).position


def steer_monitor(_: Workspace, override: Override) -> Answer:
    if override.sent.kind is OverrideKind.PAUSE:
        return Answer(True, "It records no samples of this workspace.")
    return Answer(True, "It records a sample again every five minutes.")


class HealthMonitor:
    def __init__(
        self, engine: Engine, workspaces: Workspaces, projector: Projector, gauge: Callable[[], Machine]
    ) -> None:
        self._engine = engine
        self._workspaces = workspaces
        self._projector = projector
        self._gauge = gauge
        self._slots: dict[str, int] = {}

    def visit(self, names: Iterable[str], now: datetime) -> None:
        """Call it as often as you like: each workspace is looked at once in an interval."""
        instant = to_micros(now)
        slot = health.slot_of(instant)
        fresh = [name for name in names if self._slots.get(name) != slot]
        if due := [name for name in fresh if self._is_watched(name, instant)]:
            machine = self._gauge()
            with self._engine.connect() as connection:
                size = database_bytes(connection)
            for name in due:
                sample = HealthSampled(*machine, size, *self._lag(name, instant))
                record_health(self._workspaces.get(name), sample, now)
        self._slots.update(dict.fromkeys(fresh, slot))

    def _is_watched(self, name: str, now: int) -> bool:
        if name in health.ALWAYS_SAMPLED:
            return True
        with self._engine.connect() as connection:
            period = work_period(connection, name)
        return period is not None and health.is_in_use(*period, now)

    def _lag(self, name: str, now: int) -> tuple[int, int]:
        progress = self._projector.progress(name)
        with self._engine.connect() as connection:
            waiting = recorded_at(connection, name, progress.projected + 1)
        behind = progress.head - progress.projected
        return behind, max(0, now - waiting) // 1000 if behind and waiting else 0
