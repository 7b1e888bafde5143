"""Entity Extraction, the Confidence Scorer and the Graph Builder, on one batch."""

from collections.abc import Mapping, Sequence

from mindscape.application.memory.journal import Journal
from mindscape.application.memory.ports import Vectors
from mindscape.domain.memory.messages import Episode


class Understander:
    def run(
        self,
        journal: Journal,
        episodes: Sequence[Episode],
        vectors: Mapping[int, Vectors],
        rounds: Mapping[int, int],
    ) -> None:
        pass
