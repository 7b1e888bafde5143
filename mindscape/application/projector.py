"""Folds workspaces' logs into one schema's tables, in batches."""

import logging
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from sqlalchemy import Engine, func, select

from mindscape.application.kept_folds import KeptFolds
from mindscape.application.outages import is_circumstance
from mindscape.application.workspaces import Workspaces
from mindscape.projections import schemas
from mindscape.projections.checkpoints import Checkpoint, Progress, as_progress, move, select_progress
from mindscape.projections.folding import LIVE, Batch, Logged, Projection
from mindscape.projections.log import read_log

BATCH = 2000
_TRICKLE = 100
"""So few events cost less to fold than a transaction would. Projections that want no more share one."""

_HEAVY = 500

CHANNEL = "mindscape_projected"

logger = logging.getLogger(__name__)


class _Stretch(NamedTuple):
    projection: Projection
    after: int
    upto: int
    events: list[Logged]


class Projector:
    """Any number may run on one schema: a checkpoint moves only from where its mover found it."""

    def __init__(
        self,
        engine: Engine,
        workspaces: Workspaces,
        projections: Sequence[Projection],
        *,
        schema: str = LIVE,
        at: int | None = None,
        batch: int = BATCH,
    ) -> None:
        self._engine = engine.execution_options(schema_translate_map={LIVE: schema})
        self._reader = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        self._workspaces = workspaces
        self._projections = projections
        self._schema = schema
        self._at = at
        self._batch = batch
        self._folds = KeptFolds()
        # A halted projection gets one more try from each new process, whose code may have been mended.
        self._failed: set[tuple[str, str, int]] = set()

        self.stride: Counter[str] = Counter()
        """How many events of each topic the last step read."""

    def progress(self, workspace: str) -> Progress:
        with self._reader.connect() as connection:
            rows = connection.execute(select_progress(workspace)).all()
        return as_progress(rows, (projection.name for projection in self._projections))

    def step(self, workspace: str, upto: int | None = None) -> bool:
        """Give each projection one batch. False if none had anything to do."""
        progress = self.progress(workspace)
        goal = progress.head if upto is None else min(upto, progress.head)
        if progress.projected >= goal:
            return False
        skipped = self._workspaces.get(workspace).skips().skipped
        read: dict[int, list[Logged]] = {}
        due: list[_Stretch] = []
        for projection in self._projections:
            after = progress.checkpoints[projection.name].position
            stuck = (workspace, projection.name, after + 1) in self._failed
            if after >= goal or (stuck and (projection.name, after + 1) not in skipped):
                continue
            last = min(goal, after + self._batch)
            if after not in read:
                with self._reader.connect() as connection:
                    read[after] = read_log(connection, workspace, after, last, self._at)
            wanted = [
                event
                for event in read[after]
                if event.topic in projection.topics and (projection.name, event.position) not in skipped
            ]
            due.append(_Stretch(projection, after, last, wanted))
        light = [each for each in due if len(read) == 1 and len(each.events) <= _TRICKLE]
        if len(light) > 1 and self._fold_together(workspace, light):
            due = [each for each in due if len(each.events) > _TRICKLE]
        self._advance_each(workspace, due, goal)
        self.stride = Counter(event.topic for event in max(read.values(), key=len, default=[]))
        if read:
            self._announce(workspace)
        return bool(read)

    def _advance_each(self, workspace: str, due: Sequence[_Stretch], goal: int) -> None:
        """A long way behind, two at a time: one computes while Postgres writes the rows of the other.

        While it keeps up, that would only take a core from those who append.
        """
        if sum(len(each.events) >= _HEAVY and each.upto < goal for each in due) < 2:
            for stretch in due:
                self._advance(workspace, *stretch)
            return
        with ThreadPoolExecutor(2, thread_name_prefix="fold") as threads:
            list(threads.map(lambda stretch: self._advance(workspace, *stretch), due))

    def _fold_together(self, workspace: str, due: Sequence[_Stretch]) -> bool:
        """Readers wait for the last projection. On any failure each tries alone, which finds the cause."""
        try:
            return self._fold(workspace, due)
        except Exception as error:
            if is_circumstance(error):
                raise
            return False

    def _advance(
        self, workspace: str, projection: Projection, after: int, upto: int, events: list[Logged]
    ) -> bool:
        """Fold a stretch of the log. If that fails, halve it until the event at fault stands alone."""
        try:
            return self._fold(workspace, [_Stretch(projection, after, upto, events)])
        except Exception as error:
            if is_circumstance(error):
                raise
            if upto == after + 1:
                self._halt(workspace, projection, after, getattr(error, "orig", error))
                return False
        middle = (after + upto) // 2
        first = [event for event in events if event.position <= middle]
        return self._advance(workspace, projection, after, middle, first) and self._advance(
            workspace, projection, middle, upto, events[len(first) :]
        )

    def _fold(self, workspace: str, due: Sequence[_Stretch]) -> bool:
        """One stretch of the log, for all of these projections or for none."""
        after, upto, names = due[0].after, due[0].upto, [each.projection.name for each in due]
        with self._engine.connect() as connection, connection.begin() as transaction:
            schemas.hold(connection, self._schema, names, exclusive=False)
            if not move(connection, workspace, names, after, Checkpoint(upto)):
                transaction.rollback()
                return False
            folds = [self._folds.take(workspace, each.projection, after) for each in due]
            for fold, each in zip(folds, due, strict=True):
                fold.apply(Batch(workspace, after, upto, each.events, connection, self._schema))
        self._folds.keep(workspace, dict(zip(names, folds, strict=True)), after, upto)
        return True

    def _halt(self, workspace: str, projection: Projection, after: int, error: BaseException) -> None:
        logger.error(
            "The %s projection halted at event %d of workspace %s.",
            projection.name,
            after + 1,
            workspace,
            exc_info=error,
        )
        failure = f"{type(error).__name__}: {error}".splitlines()[0][:300].replace("\0", "")
        with self._engine.begin() as connection:
            move(connection, workspace, [projection.name], after, Checkpoint(after, failure))
        self._failed.add((workspace, projection.name, after + 1))

    def _announce(self, workspace: str) -> None:
        if self._schema == LIVE:
            with self._reader.connect() as connection:
                connection.execute(select(func.pg_notify(CHANNEL, workspace)))
