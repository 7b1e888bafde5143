"""The worker's timed work. A step of the night, or another chore, is one line here."""

import threading

from mindscape.application.backups.making import BackupStep
from mindscape.application.control.obeying import Duty, introduce
from mindscape.application.meditation.meditator import Meditator
from mindscape.application.meditation.sitting import Means
from mindscape.application.morning.briefer import Briefer
from mindscape.application.morning.engine import NudgeEngine
from mindscape.application.morning.habit_review import HabitReview
from mindscape.application.night.checking import ConsistencyCheck
from mindscape.application.night.consolidation import Consolidation
from mindscape.application.night.decay import TemporalDecay
from mindscape.application.night.gardener import Gardener
from mindscape.application.night.night import NightStep
from mindscape.application.night.reindexing import Reindex
from mindscape.application.night.resting import LowPowerMode
from mindscape.application.senses.connecting import introduce_sleepers
from mindscape.application.vault.nightly import VaultWriter
from mindscape.application.workspaces import Workspace
from mindscape.bootstrap import Storage, make_embedder, make_language_model, make_shelf
from mindscape.domain.meditation.cast import MEDITATION
from mindscape.domain.morning.briefing import BRIEFING
from mindscape.domain.morning.nudges import ENGINE
from mindscape.entrypoints.timekeeper import Chore
from mindscape.infrastructure.models.loading import unload_idle_models
from mindscape.infrastructure.vault.folder import held_folder
from mindscape.settings import Settings


def night_steps(storage: Storage, settings: Settings) -> list[NightStep]:
    """In any order. `settings.database_url` is filled in."""
    steps: list[NightStep] = []
    steps += [Reindex(make_embedder(settings)), ConsistencyCheck(), LowPowerMode(unload_idle_models)]
    steps.append(TemporalDecay())
    steps.append(Consolidation())
    steps.append(HabitReview())
    steps.append(VaultWriter(held_folder))
    if settings.backup:
        steps.append(BackupStep(make_shelf(storage, settings), storage.workspaces))
    return steps


class Chores:
    def __init__(self, storage: Storage, settings: Settings, stop: threading.Event) -> None:
        self._settings = settings
        steps = night_steps(storage, settings)
        self._gardener = Gardener(storage.views, steps, stop, by_the_clock=settings.nightly)
        self.all: list[Chore] = [self._gardener]
        self.duties: dict[str, Duty] = self._gardener.duties()
        nudges = NudgeEngine(storage.views)
        self.duties[ENGINE.name] = nudges.carry_out
        self.all += [nudges] if settings.nightly else []
        means = Means(storage.rates, make_embedder(settings), make_language_model(settings))
        meditator = Meditator(storage.views, means, stop, by_the_clock=settings.nightly)
        self.all.append(meditator)
        self.duties |= meditator.duties()
        briefer = Briefer(storage.views, by_the_clock=settings.nightly)
        self.all.append(briefer)
        self.duties |= briefer.duties()

    def introduce(self, workspace: Workspace) -> None:
        """So that they can be seen, and paused, before their first hour comes."""
        if self._settings.nightly:
            self._gardener.introduce(workspace)
            introduce(workspace, BRIEFING, ENGINE, MEDITATION)
            introduce_sleepers(workspace)
