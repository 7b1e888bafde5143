"""The worker: keeps every workspace's projections at the head of its log, and runs reactors beside them."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

import psycopg

from mindscape.application.backups.bookkeeper import Bookkeeper
from mindscape.application.control.obeying import Obedience
from mindscape.application.health import HealthMonitor, steer_monitor
from mindscape.application.memory.listener import Listener
from mindscape.application.memory.steering import LaneSteering
from mindscape.application.night.resting import CHANNEL as REST
from mindscape.application.outages import outages
from mindscape.application.projector import BATCH, Projector
from mindscape.application.retention import Retention
from mindscape.application.talk.tools.errands import Errands
from mindscape.application.workspaces import Workspaces
from mindscape.bootstrap import Storage, make_lane, make_shelf, open_storage
from mindscape.domain.errors import Unavailable
from mindscape.domain.health import MONITOR
from mindscape.domain.keeping import LISTENER, RETENTION
from mindscape.domain.workspaces import DEFAULT_WORKSPACE
from mindscape.entrypoints.chores import Chores
from mindscape.entrypoints.reactors import Reactor, Reactors
from mindscape.entrypoints.senses import Senses
from mindscape.entrypoints.shifts import Shifts
from mindscape.entrypoints.sweep import Sweep
from mindscape.entrypoints.timekeeper import Timekeeper
from mindscape.infrastructure.machine import Gauge
from mindscape.infrastructure.models.loading import unload_idle_models
from mindscape.infrastructure.postgres.appending import CHANNEL, REPLACED
from mindscape.infrastructure.postgres.engines import KEEPALIVE, connection_options
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.prices import listed_models
from mindscape.projections.traces.fold import TRACES
from mindscape.projections.traces.turns import OBSERVATIONS
from mindscape.projections.traces.usage import metered_models
from mindscape.projections.vitals import REPORT_FOR_WORK
from mindscape.settings import Settings

_SWEEP_SECONDS = 10
_WAKE_SECONDS = 0.25
_WAKE_IN_A_FLOOD = 1.0

_MANY, _GATHERING = 400, 0.11
"""After a step of so many events the next waits until so many seconds have passed: fuller ones cost less."""

logger = logging.getLogger(__name__)


def run_worker(url: str, stop: threading.Event) -> None:
    with open_storage(url) as storage:
        worker = _Worker(url, storage, stop)
        # Daemons, since a model may be in the middle of a long call. What they leave undone is done again.
        reacting = threading.Thread(target=worker.reactors.run, name="reactors", daemon=True)
        timed = threading.Thread(target=worker.timekeeper.run, name="timekeeper", daemon=True)
        reacting.start()
        timed.start()
        for name, keeper in worker.listeners.items():
            threading.Thread(target=keeper.run, name=name, daemon=True).start()
        while not stop.is_set():
            try:
                with outages():
                    worker.follow()
            except Unavailable as error:
                if worker.connected and not stop.wait(0.2):
                    logger.warning("The worker is waiting. %s", error)
                worker.connected = False
                stop.wait(0.5)
        reacting.join(2)
        timed.join(1)


def _workspaces_of(notices: Iterable[psycopg.Notify], workspaces: Workspaces) -> Iterator[str]:
    for notice in notices:
        if notice.channel == REPLACED:
            workspaces.forget(notice.payload)
        if notice.channel == REST:
            unload_idle_models()
        else:
            yield notice.payload


class _Worker:
    def __init__(self, url: str, storage: Storage, stop: threading.Event) -> None:
        self._url = url
        self._storage = storage
        self._stop = stop
        self._projector = Projector(storage.views, storage.workspaces, PROJECTIONS)
        self._repriced: set[str] = set()
        self._has_news: set[str] = set()
        """Those with other events than spans since they were last woken."""
        self._woken_at: dict[str, float] = {}
        self._widest_stride = 0
        settings = replace(Settings.from_environment(), database_url=url)
        self._lane = make_lane(storage, settings)
        listener, retention = Listener(storage.views, settings), Retention(storage.views, settings)
        self._chores = Chores(storage, settings, stop)
        self.timekeeper = Timekeeper(storage.workspaces, self._chores.all, stop)
        senses = Senses(storage, settings, stop)
        self.listeners = {
            name: Timekeeper(storage.workspaces, own, stop) for name, own in senses.threads.items()
        }
        duties = LaneSteering(storage.views, self._lane).duties() | self._chores.duties | senses.duties
        duties |= {
            LISTENER.name: listener.carry_out,
            RETENTION.name: retention.carry_out,
            MONITOR: steer_monitor,
        }
        bookkeeper = Bookkeeper(make_shelf(storage, settings))
        errands = Errands(storage.views, settings.max_message_bytes)
        reactors: list[Reactor] = [Obedience(duties), errands, listener, self._lane, retention, bookkeeper]
        self.reactors = Reactors(storage, reactors, stop)
        gauge = Gauge(settings.home)
        self._monitor = HealthMonitor(storage.views, storage.workspaces, self._projector, gauge)
        # The first reading of the CPU needs a moment to average over.
        self._visit_at = time.monotonic() + 1
        self.connected = True

    def follow(self) -> None:
        with psycopg.connect(**connection_options(self._url), autocommit=True) as listener:
            listener.execute(REPORT_FOR_WORK)
            listener.execute(f"LISTEN {CHANNEL}; LISTEN {REST}; LISTEN {REPLACED}; {KEEPALIVE}")
            shifts = Shifts(listener)
            workspaces = self._storage.workspaces
            workspaces.forget()
            self._lane.introduce(self._storage.workspaces.get(DEFAULT_WORKSPACE))
            self._chores.introduce(self._storage.workspaces.get(DEFAULT_WORKSPACE))
            behind: set[str] = set()
            sweep, sweep_at = Sweep(), 0.0
            while not self._stop.is_set():
                if time.monotonic() >= sweep_at:
                    behind.update(sweep.due(self._storage.workspaces.heads()))
                    sweep_at = time.monotonic() + _SWEEP_SECONDS
                if time.monotonic() >= self._visit_at:
                    self._visit_at = time.monotonic() + _SWEEP_SECONDS
                    self._sample()
                # One batch each in turn, so that an import in one workspace starves no other.
                began, self._widest_stride = time.monotonic(), 0
                behind = shifts.take(behind, self._step)
                self.connected = True
                if _MANY <= self._widest_stride < BATCH:
                    self._stop.wait(began + _GATHERING - time.monotonic())
                if not behind:
                    behind.update(_workspaces_of(listener.notifies(timeout=0.25, stop_after=1), workspaces))
                behind.update(_workspaces_of(listener.notifies(timeout=0), workspaces))

    def _sample(self) -> None:
        try:
            with outages():
                self._monitor.visit(self._storage.workspaces.heads(), datetime.now().astimezone())
        except (OSError, Unavailable) as error:
            logger.debug("The Health Monitor took no sample. %s", error)

    def _step(self, workspace: str) -> bool:
        stepped = self._projector.step(workspace)
        now, tide = time.monotonic(), self.reactors.tide
        if stepped:
            tide.note(self._projector.stride, now)
            self._widest_stride = max(self._widest_stride, self._projector.stride.total())
            if self._projector.stride.keys() - OBSERVATIONS:
                self._has_news.add(workspace)
        # Seldom while it is behind: reactors would take the interpreter from the folds that readers wait for.
        pause = _WAKE_SECONDS if stepped else 0
        if not tide.is_calm(now) and workspace not in self._has_news:
            pause = _WAKE_IN_A_FLOOD
        if now >= self._woken_at.get(workspace, 0) + pause:
            self._woken_at[workspace] = now
            self._has_news.discard(workspace)
            self.reactors.wake(workspace)
            for keeper in (self.timekeeper, *self.listeners.values()):
                keeper.wake(workspace)
        if stepped:
            return True
        if workspace not in self._repriced:
            self._reprice(workspace)
            self._repriced.add(workspace)
        return False

    def _reprice(self, workspace: str) -> None:
        """An upgrade may bring a new edition of the price list, which applies to the models seen so far."""
        rates = self._storage.rates
        projected = self._projector.progress(workspace).checkpoints[TRACES.name].position
        with self._storage.views.connect() as connection:
            models = metered_models(connection, workspace, projected) - listed_models(
                connection, workspace, rates.edition
            )
        rates.copy(self._storage.workspaces.get(workspace), models)
