"""Reindex: vectors for the messages that have none of today's model, and that the lane does not owe one."""

from mindscape.application.control.overrides import is_paused
from mindscape.application.memory.embedding import EmbeddingGenerator
from mindscape.application.memory.journal import Journal, Milestone
from mindscape.application.memory.ports import EmbedderSource, ModelLoading
from mindscape.application.night.night import Night
from mindscape.domain.memory.lane import EMBEDDER
from mindscape.domain.night.cast import REINDEX
from mindscape.domain.night.upkeep import MessagesReindexed, observed
from mindscape.domain.wording import counted
from mindscape.projections.memory import vectors
from mindscape.projections.memory.episodes import as_kept, fitting, select_kept

_BATCH = 64
_MOST_BYTES = 100_000


class Reindex:
    organism = REINDEX
    title = "Make missing and stale vectors"

    def __init__(self, source: EmbedderSource) -> None:
        self._source = source

    def run(self, night: Night, milestone: Milestone) -> None:
        if is_paused(night.workspace, EMBEDDER):
            milestone.summary = "The Embedding Generator is paused."
            return
        with night.views.connect() as connection:
            lacking = vectors.lacking(connection, night.workspace.name, self._source.identity())
        done = 0
        while done < len(lacking):
            self._await_the_model(night)
            done += self._embed(night, lacking[done : done + _BATCH])
        milestone.summary = (
            f"Embedded {counted(done, 'message')}." if done else "Nothing is missing or stale."
        )

    def _await_the_model(self, night: Night) -> None:
        while True:
            try:
                self._source.get()
                return
            except ModelLoading:
                night.wait(0.1)

    def _embed(self, night: Night, positions: list[int]) -> int:
        """Returns how many of them it took on."""
        with night.views.connect() as connection:
            taken = positions[: fitting(connection, night.workspace.name, positions, _MOST_BYTES)]
            rows = connection.execute(select_kept(night.workspace.name, taken))
            episodes = [as_kept(row).episode for row in rows]
        if episodes:
            # Never closed: thousands of batches would bury the night's trace, and each has its deed.
            unwritten = Journal(night.workspace, bulk=True)
            EmbeddingGenerator(night.views, self._source).run(unwritten, episodes)
            deed = MessagesReindexed(night.day, tuple(episode.position for episode in episodes))
            night.record([observed(deed, night.id, night.cause)])
        return len(taken)
