"""The listener: follows spans as they are projected, to remember what was said and keep the erased out."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Engine, select

from mindscape.application.control.obeying import introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.memory.hearing_runs import hear_runs
from mindscape.application.memory.hearing_services import hear_service
from mindscape.application.memory.scribe import LIVE_FOR, Scribe
from mindscape.application.memory.sweeping import sweep
from mindscape.application.outages import is_circumstance
from mindscape.application.reading import now_micros
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.instants import from_micros
from mindscape.domain.keeping import LISTENER
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.checkpoints import as_progress, select_progress
from mindscape.projections.folding import Logged
from mindscape.projections.log import among, as_logged, events, select_logged
from mindscape.projections.memory import posts
from mindscape.projections.notes import NOTES
from mindscape.projections.traces.fold import TRACES
from mindscape.settings import Settings

_BATCH = 1000
_MOST_LIVE = 200
"""More fresh events than this at once are a flood too, and wait their turn."""

logger = logging.getLogger(__name__)

Duty = Callable[[Scribe, Sequence[Logged]], Awaitable[Sequence[Logged]]]
"""Returns the events that it cannot judge yet. Doing it again changes nothing."""


@dataclass
class _Cursor:
    stored: int
    read: int
    glanced: int = 0
    """How far live events were taken, ahead of the older ones before them."""
    waiting: Sequence[Logged] = field(default_factory=list)


class Listener:
    def __init__(self, engine: Engine, settings: Settings, clock: Callable[[], int] = now_micros) -> None:
        self._engine = engine
        self._settings = settings
        self._clock = clock
        self._cursors: dict[tuple[str, str], _Cursor] = {}

    def carry_out(self, workspace: Workspace, override: Override) -> Answer:
        introduce(workspace, LISTENER)
        if override.sent.kind is OverrideKind.PAUSE:
            return Answer(True, "It remembers nothing until resumed, and still keeps erased text out.")
        return Answer(True, "It goes on from where it stopped.")

    def turn(self, workspace: Workspace, calm: bool) -> bool:
        name, keeping = workspace.name, workspace.keeping()
        hearing = posts.hearing_posts(keeping, self._settings.remember_runs)
        if hearing and is_paused(workspace, LISTENER.name):
            hearing = []
        starts = {post.name: posts.reached(name, post.name, post.after) for post in hearing}
        starts[posts.SWEEPER] = posts.reached(name, posts.SWEEPER, posts.before_first_erasure(name))
        with self._engine.connect() as connection:
            stored = dict(zip(starts, connection.execute(select(*starts.values())).one(), strict=True))
            if not hearing and stored[posts.SWEEPER] is None:
                return False
            progress = as_progress(connection.execute(select_progress(name)).all(), (TRACES.name, NOTES.name))
        snapshot = BlockingSnapshot(self._engine, name, progress.projected, self._clock())
        scribe = Scribe(workspace, snapshot, keeping, self._settings.max_message_bytes)
        duties: dict[str, Duty] = {
            post.name: partial(hear_service, post.service) if post.service else hear_runs for post in hearing
        }
        if stored[posts.SWEEPER] is not None:
            duties[posts.SWEEPER] = sweep
        worked = [self._follow(scribe, post, stored[post], duty, calm) for post, duty in duties.items()]
        return any(worked)

    def _follow(self, scribe: Scribe, post: str, stored: int, duty: Duty, calm: bool) -> bool:
        name, projected = scribe.workspace.name, scribe.snapshot.position
        cursor = self._cursors.get((name, post))
        if cursor is None or cursor.stored != stored:
            cursor = self._cursors[name, post] = _Cursor(stored, stored)
        if not calm or projected - cursor.read > _BATCH:
            self._glance(scribe, cursor, duty)
        if not calm:
            return False
        upto = max(cursor.read, min(projected, cursor.read + _BATCH))
        batch = [*cursor.waiting, *self._read(name, cursor.read, upto)]
        cursor.waiting = self._attempt(scribe, duty, batch) if batch else []
        moved, cursor.read = upto > cursor.read, upto
        done = min((event.position - 1 for event in cursor.waiting), default=upto)
        if done > stored:
            with self._engine.begin() as connection:
                posts.advance(connection, name, post, done)
            cursor.stored = done
        return moved

    def _glance(self, scribe: Scribe, cursor: _Cursor, duty: Duty) -> None:
        """Live work does not wait behind an import. The checkpoint passes over it again later."""
        snapshot = scribe.snapshot
        after = max(cursor.read, cursor.glanced, snapshot.position - 50 * _BATCH)
        fresh = self._read(snapshot.workspace, after, snapshot.position, snapshot.now - LIVE_FOR)
        if 0 < len(fresh) <= _MOST_LIVE:
            self._attempt(scribe, duty, fresh)
        cursor.glanced = snapshot.position

    def _read(self, workspace: str, after: int, upto: int, since: int | None = None) -> list[Logged]:
        if upto <= after:
            return []
        e = events.c
        statement = select_logged(workspace).where(
            e.position.between(after + 1, upto), among(e.topic, posts.TOPICS)
        )
        if since is not None:
            statement = statement.where(e.occurred_at >= from_micros(since)).limit(_MOST_LIVE + 1)
        with self._engine.connect() as connection:
            return as_logged(connection.execute(statement).all())

    def _attempt(self, scribe: Scribe, duty: Duty, batch: Sequence[Logged]) -> Sequence[Logged]:
        """An event that makes it fail costs only its own turn."""

        async def attend() -> Sequence[Logged]:
            return await duty(scribe, batch)

        try:
            return asyncio.run(attend())
        except Exception as error:
            if is_circumstance(error):
                raise
            if len(batch) == 1:
                where = (batch[0].position, scribe.workspace.name)
                logger.error("The listener gave up on event %d of workspace %s.", *where, exc_info=error)
                return []
        half = len(batch) // 2
        return [*self._attempt(scribe, duty, batch[:half]), *self._attempt(scribe, duty, batch[half:])]
