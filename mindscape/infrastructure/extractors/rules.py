"""The default extractor."""

from collections.abc import Mapping, Sequence

from mindscape.application.memory.ports import Vectors
from mindscape.domain.memory.extraction.rules import read
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.readings import Reading
from mindscape.infrastructure.extractors.lists import load_lexicon


class RuleExtractor:
    def read(self, episodes: Sequence[Episode], vectors: Mapping[int, Vectors]) -> list[Reading]:
        return [read(episode, load_lexicon()) for episode in episodes]
