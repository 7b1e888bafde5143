"""The Embedding Generator."""

from collections.abc import Mapping, Sequence

from mindscape.application.memory.journal import Journal
from mindscape.application.memory.ports import ModelMissing, Vectors
from mindscape.application.workspaces import Workspace
from mindscape.domain.memory.messages import Episode


class EmbeddingGenerator:
    def require(self, patience: float = 0) -> None:
        raise ModelMissing("This build has no embedder.", "A later build")

    def requeue(self, workspace: Workspace) -> None:
        pass

    def run(self, journal: Journal, episodes: Sequence[Episode]) -> Mapping[int, Vectors]:
        raise NotImplementedError
