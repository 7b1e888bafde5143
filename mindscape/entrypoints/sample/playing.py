"""Filling the sample's past, and keeping a little going while someone looks."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import cycle

from mindscape.application.clock import now
from mindscape.application.control.obeying import Obedience
from mindscape.application.workspaces import Workspace
from mindscape.bootstrap import open_storage
from mindscape.domain.errors import Unavailable
from mindscape.domain.workspaces import DEFAULT_WORKSPACE, SAMPLE_WORKSPACE
from mindscape.entrypoints.sample.programme import LIVE, first_moment, opening_scenes, scenes_between, written
from mindscape.entrypoints.sample.prompter import Prompter, is_held
from mindscape.entrypoints.sample.scene import Scene
from mindscape.entrypoints.sample.stage import Stage
from mindscape.projections.traces.fold import TRACES

_REST_SECONDS = 6
_UNSEEN_REST = timedelta(minutes=15)
"""With nobody subscribed, scenes are this far apart, so that a server left running stays small."""

_OBEY_SECONDS = 0.5
_BEAT = timedelta(seconds=0.2)

logger = logging.getLogger(__name__)


def has_own_data(database_url: str) -> bool:
    with open_storage(database_url) as storage:
        log = storage.workspaces.get(DEFAULT_WORKSPACE).store
        return any(log.select_notifications(None, 1, topics=[topic]) for topic in TRACES.topics)


@contextmanager
def playing_sample(database_url: str, is_watched: Callable[[str], bool]) -> Iterator[None]:
    """A new sample is filled before the block begins."""
    with open_storage(database_url) as storage:
        player = _Player(Stage(storage), storage.workspaces.get(SAMPLE_WORKSPACE), is_watched)
        threads = [
            threading.Thread(target=player.run, name="Playing the sample", daemon=True),
            threading.Thread(target=player.obey, name="Steering the sample", daemon=True),
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            player.stop.set()
            for thread in threads:
                thread.join(5)


class _Player:
    def __init__(self, stage: Stage, workspace: Workspace, is_watched: Callable[[str], bool]) -> None:
        self.stop = threading.Event()
        self._stage = stage
        self._workspace = workspace
        self._prompter = Prompter()
        self._is_watched = is_watched
        self._filled_until: datetime | None = None
        if stage.is_new:
            with stage.undisturbed():
                self._fill()

    def obey(self) -> None:
        obedience = Obedience(self._prompter.duties())
        while not self.stop.wait(_OBEY_SECONDS):
            with suppress(Unavailable):
                obedience.turn(self._workspace)

    def run(self) -> None:
        scripts, due = cycle(LIVE), now()
        while not self.stop.is_set():
            try:
                self._fill()
                paused = self._workspace.steering().paused
                encore = self._prompter.encore(now(), paused)
                if encore or self._is_watched(SAMPLE_WORKSPACE) or now() >= due:
                    script = encore or next(scripts)
                    scene = written(script, now())
                    if self._prompter.allows(script, scene, paused):
                        self._play(scene)
                        due = now() + _UNSEEN_REST
                        self.stop.wait(_REST_SECONDS)
            except Unavailable:
                self._stage.clear()
            except Exception:
                logger.exception("The sample has stopped playing.")
                return
            self.stop.wait(1)

    def _fill(self) -> None:
        until = now()
        if self._filled_until is None:
            self._stage.introduce(first_moment(until))
        scenes = list(scenes_between(self._filled_until or first_moment(until) - _BEAT, until))
        if self._filled_until is None:
            scenes += opening_scenes(until)
        paused = self._workspace.steering().paused
        scenes = [scene for scene in scenes if not is_held(scene, paused)]
        self._stage.perform(cue for scene in scenes for cue in scene.cues if not cue.only_live)
        self._stage.clear()
        self._stage.tend()
        self._filled_until = until

    def _play(self, scene: Scene) -> None:
        cues = scene.cues
        while cues:
            if self.stop.wait(max(0, (cues[0].at + _BEAT - now()).total_seconds())):
                # Played to its end at once, so that nothing is left running.
                self._stage.perform(cue for cue in cues if not cue.only_live)
                break
            moment = now()
            self._stage.perform(cue for cue in cues if cue.at <= moment)
            cues = [cue for cue in cues if cue.at > moment]
        self._stage.clear()
