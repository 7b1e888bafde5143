"""The Lane Queue: takes the next batch of messages, and leads it past the other organisms."""

import logging
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Protocol

from sqlalchemy import Engine

from mindscape.application.control.obeying import introduce
from mindscape.application.memory.classifying import classify_all
from mindscape.application.memory.journal import Journal
from mindscape.application.memory.ports import ModelLoading, ModelMissing, Vectors
from mindscape.application.outages import is_circumstance
from mindscape.application.prices import RateCopier
from mindscape.application.workspaces import Workspace
from mindscape.domain.memory.lane import EMBEDDER, QUEUE, Job, Stage, open_stages, registrations
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses.speech.recordings import trace_of
from mindscape.domain.wording import counted
from mindscape.projections.memory import jobs
from mindscape.projections.memory.episodes import Kept, as_kept, fitting, select_kept

_LIVE = 32
_BULK = {Stage.CLASSIFY: 400, Stage.UNDERSTAND: 64, Stage.EMBED: 64}
"""Each takes about a second, which is the longest that a live message waits behind an import."""

_MOST_BYTES = 100_000
_PATIENCE = 20.0
"""Seconds that the first batch waits for the embedder, before it is read without."""

logger = logging.getLogger(__name__)


class Embedding(Protocol):
    def require(self, patience: float = 0) -> None:
        """Raises `ModelLoading` or `ModelMissing` unless the model is ready."""

    def requeue(self, workspace: Workspace) -> None:
        """Queue the messages that have no vector of today's model, and no job. It loads no model."""

    def run(self, journal: Journal, episodes: Sequence[Episode]) -> Mapping[int, Vectors]:
        """Store their vectors, and return one for each by its position."""


class Understanding(Protocol):
    def run(
        self,
        journal: Journal,
        episodes: Sequence[Episode],
        vectors: Mapping[int, Vectors],
        rounds: Mapping[int, int],
    ) -> None:
        """Extract, score and build, in the order given. Doing a message's round again changes nothing."""


class Lane:
    def __init__(
        self,
        engine: Engine,
        embedding: Embedding,
        understanding: Understanding,
        rates: RateCopier | None = None,
    ) -> None:
        self._rates = rates
        self._engine = engine
        self._embedding = embedding
        self._understanding = understanding
        self._visited: set[tuple[str, bytes]] = set()
        self._introduced: set[str] = set()
        self._busy: set[str] = set()
        self._obstacles: dict[str, str | None] = {}
        self._patience = _PATIENCE

    def introduce(self, workspace: Workspace) -> None:
        if workspace.name not in self._introduced:
            introduce(workspace, *registrations())
            self._introduced.add(workspace.name)

    def turn(self, workspace: Workspace, calm: bool) -> bool:
        """Do one batch. False if there was none. Imports are touched only while all is `calm`."""
        if (log := (workspace.name, workspace.store.key)) not in self._visited:
            self._embedding.requeue(workspace)
            self._visited.add(log)
        stages = open_stages(workspace.steering().paused)
        taken = self._take(workspace, stages, calm)
        if taken:
            self.introduce(workspace)
            self._attempt(workspace, stages, taken)
        elif calm:
            self._rest(workspace)
        return bool(taken)

    def _take(self, workspace: Workspace, stages: Set[Stage], calm: bool) -> list[Job]:
        name, reading = workspace.name, sorted(stages - {Stage.EMBED})
        with self._engine.begin() as connection:
            if (live := jobs.take_live(connection, name, reading, _LIVE)) or not calm:
                return live
            for stage in reading:
                if taken := jobs.take_bulk(connection, name, stage, _BULK[stage]):
                    return taken
            if Stage.EMBED not in stages or not jobs.awaits_vectors(connection, name):
                return []
        journal = Journal(workspace, bulk=True)
        obstacle = self._obstacle(journal)
        journal.close()
        with self._engine.begin() as connection:
            jobs.set_blocked(connection, name, Stage.EMBED, isinstance(obstacle, ModelMissing))
            return [] if obstacle else jobs.take_bulk(connection, name, Stage.EMBED, _BULK[Stage.EMBED])

    def _attempt(self, workspace: Workspace, stages: Set[Stage], taken: list[Job]) -> None:
        """A message that makes an organism fail costs only itself. It stays, and is found by keyword."""
        try:
            self._work(workspace, stages, taken)
        except Exception as error:
            if is_circumstance(error):
                raise
            if len(taken) > 1:
                for job in taken:
                    self._attempt(workspace, stages, [job])
                return
            logger.error(
                "The lane gave up on message %d of workspace %s.",
                taken[0].position,
                workspace.name,
                exc_info=error,
            )
            with self._engine.begin() as connection:
                jobs.postpone(connection, workspace.name, taken, Stage.ASIDE)

    def _work(self, workspace: Workspace, stages: Set[Stage], taken: list[Job]) -> None:
        taken, batch = self._load(workspace, taken)
        # Work that is done again, days later perhaps, is no part of a recording's trace.
        trace, within = trace_of(
            batch[j.position].episode for j in taken if j.position in batch and not j.round
        )
        journal = Journal(workspace, bulk=taken[0].bulk, trace=trace, within=within)
        try:
            with journal.milestone(QUEUE, f"Work through {counted(len(taken), 'message')}") as milestone:
                milestone.summary = "Imported, and no live one waits." if journal.bulk else "Live."
                owed = self._lead(journal, stages, taken, batch)
            unread = (job.position for job in taken if job.stage is not Stage.EMBED)
            self._report(journal, sum(owed.get(position) is not Stage.UNDERSTAND for position in unread))
        finally:
            journal.close(self._rates)
        # Last, so that an empty backlog means that everything is in the log.
        with self._engine.begin() as connection:
            jobs.finish(connection, workspace.name, [job for job in taken if job.position not in owed])
            for stage in set(owed.values()):
                later = [job for job in taken if owed.get(job.position) is stage]
                jobs.postpone(connection, workspace.name, later, stage)

    def _load(self, workspace: Workspace, taken: list[Job]) -> tuple[list[Job], dict[int, Kept]]:
        """As many as are short enough together. One that was erased meanwhile is not among the second."""
        with self._engine.connect() as connection:
            positions = [job.position for job in taken]
            count = fitting(connection, workspace.name, positions, _MOST_BYTES)
            rows = connection.execute(select_kept(workspace.name, positions[:count]))
            found = {row.position: as_kept(row) for row in rows}
        return taken[:count], {position: found[position] for position in positions if position in found}

    def _lead(
        self, journal: Journal, working: Set[Stage], taken: list[Job], batch: dict[int, Kept]
    ) -> dict[int, Stage]:
        """Returns what messages still need afterwards."""
        stages = {job.position: job.stage for job in taken}
        if fresh := [kept for position, kept in batch.items() if stages[position] is Stage.CLASSIFY]:
            batch |= {kept.episode.position: kept for kept in classify_all(journal, fresh)}
        episodes = [
            replace(kept.episode, level=kept.level)
            for kept in batch.values()
            if kept.level is not Sensitivity.FORBIDDEN
        ]
        if not episodes or (journal.bulk and fresh):
            # All of an import is classified first, since until then other tokens cannot find it.
            return {episode.position: Stage.UNDERSTAND for episode in episodes}
        if Stage.UNDERSTAND not in working and taken[0].stage is not Stage.EMBED:
            return {episode.position: Stage.UNDERSTAND for episode in episodes}
        patience, self._patience = self._patience, 0
        obstacle = Stage.EMBED not in working or self._obstacle(journal, patience)
        vectors = {} if obstacle else self._embedding.run(journal, episodes)
        if unread := [episode for episode in episodes if stages[episode.position] is not Stage.EMBED]:
            self._understanding.run(journal, unread, vectors, {job.position: job.round for job in taken})
        return {episode.position: Stage.EMBED for episode in episodes if obstacle}

    def _obstacle(self, journal: Journal, patience: float = 0) -> ModelLoading | ModelMissing | None:
        """What keeps the embedder from working. It says so when that changes."""
        obstacle: ModelLoading | ModelMissing | None = None
        try:
            self._embedding.require(patience)
        except (ModelLoading, ModelMissing) as error:
            obstacle = error
        name, why = journal.workspace.name, None if obstacle is None else str(obstacle)
        if name not in self._obstacles or self._obstacles[name] != why:
            self._obstacles[name] = why
            if isinstance(obstacle, ModelMissing):
                words = {"metric": "No model", "reasoning": why, "waiting_for": obstacle.remedy}
                journal.state(EMBEDDER, OrganismState.BLOCKED, **words)
            elif obstacle:
                journal.state(EMBEDDER, OrganismState.WAITING, reasoning=why, waiting_for="Its model")
            else:
                journal.state(EMBEDDER, OrganismState.IDLE, reasoning="Its model is ready.")
        return obstacle

    def _rest(self, workspace: Workspace) -> None:
        """An import was being read, and is held up or set aside."""
        if workspace.name in self._busy:
            journal = Journal(workspace, bulk=True)
            journal.state(QUEUE, OrganismState.IDLE, reasoning="It has nothing that it may hand on.")
            journal.close()
            self._busy.discard(workspace.name)

    def _report(self, journal: Journal, read: int) -> None:
        if not journal.bulk:
            return
        with self._engine.connect() as connection:
            waiting = connection.scalar(jobs.select_unread(journal.workspace.name)) or 0
        if waiting > read:
            metric = f"{counted(waiting - read, 'message')} waiting"
            journal.state(QUEUE, OrganismState.ACTIVE, metric=metric, reasoning="An import is being read.")
            self._busy.add(journal.workspace.name)
        elif journal.workspace.name in self._busy:
            journal.state(QUEUE, OrganismState.IDLE, reasoning="Every message has been read.")
            self._busy.discard(journal.workspace.name)
