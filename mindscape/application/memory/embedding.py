"""The Embedding Generator."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from sqlalchemy import Engine, select

from mindscape.application.memory.journal import Journal
from mindscape.application.memory.ports import Embedder, EmbedderSource, Vectors
from mindscape.application.workspaces import Workspace
from mindscape.domain.memory.lane import EMBEDDER
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.recall.passages import MOST_EMBEDDED, passages_of
from mindscape.domain.wording import counted
from mindscape.projections.log import levels
from mindscape.projections.memory import vectors


class EmbeddingGenerator:
    def __init__(self, engine: Engine, source: EmbedderSource) -> None:
        self._engine = engine
        self._source = source

    def require(self, patience: float = 0) -> None:
        self._source.get(patience)

    def requeue(self, workspace: Workspace) -> None:
        with self._engine.begin() as connection:
            any_message = select(levels.c.position).where(levels.c.workspace == workspace.name).limit(1)
            if connection.scalar(any_message) is not None:
                vectors.requeue(connection, workspace.name, self._source.identity())

    def run(self, journal: Journal, episodes: Sequence[Episode]) -> Mapping[int, Vectors]:
        import numpy as np

        embedder, workspace = self._source.get(), journal.workspace.name
        with self._engine.connect() as connection:
            kept = vectors.stored(connection, workspace, embedder.name, [each.position for each in episodes])
        found = {position: np.array(rows, np.float32) for position, rows in kept.items()}
        if fresh := [episode for episode in episodes if episode.position not in kept]:
            found |= self._embed(journal, embedder, fresh)
        sums = {position: passages.sum(axis=0) for position, passages in found.items()}
        return {
            position: whole / max(float(np.linalg.norm(whole)), 1e-12) for position, whole in sums.items()
        }

    def _embed(self, journal: Journal, embedder: Embedder, episodes: Sequence[Episode]) -> dict[int, Vectors]:
        with journal.milestone(EMBEDDER, f"Embed {counted(len(episodes), 'message')}") as milestone:
            split = [passages_of(episode.text) for episode in episodes]
            texts = [passages[:MOST_EMBEDDED] for passages in split]
            rows = embedder.embed([passage for passages in texts for passage in passages])
            bounds = pairwise(accumulate(map(len, texts), initial=0))
            embedded = [(episode, rows[a:b]) for episode, (a, b) in zip(episodes, bounds, strict=True)]
            with self._engine.begin() as connection:
                vectors.store(connection, journal.workspace.name, embedder.name, embedded)
            milestone.summary = f"{counted(len(rows), 'vector')} of {rows.shape[1]} dimensions"
            for episode, passages in zip(episodes, split, strict=True):
                if len(passages) > 1:
                    reason = "It is longer than the model reads at once."
                    if len(passages) > MOST_EMBEDDED:
                        reason += f" Beyond the first {MOST_EMBEDDED}, it is found only by keyword."
                    name = f"Split message {episode.position} into {len(passages)} passages"
                    milestone.step([episode.position], name, reason)
        return {episode.position: passages for episode, passages in embedded}
