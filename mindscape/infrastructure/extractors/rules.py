"""The extractor: rules, helped by the embedder and, if one is chosen, by a model that spots names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mindscape.application.memory.ports import EmbedderSource, ModelLoading, ModelMissing, Vectors
from mindscape.domain.memory.extraction.lexicon import Hunches
from mindscape.domain.memory.extraction.rules import read
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.readings import Mention, Reading
from mindscape.infrastructure.extractors.lists import load_lexicon
from mindscape.infrastructure.extractors.spotting import SpotterLoader


class RuleExtractor:
    def __init__(self, embedder: EmbedderSource, spotter: SpotterLoader | None = None) -> None:
        self._embedder = embedder
        self._spotter = spotter
        self._hunches: Hunches | None = None

    def read(self, episodes: Sequence[Episode], vectors: Mapping[int, Vectors]) -> list[Reading]:
        hunches = self._load_hunches() if vectors else None
        spotted, remark = self._spot(episodes)
        readings = [
            read(each, load_lexicon(), hunches, names) for each, names in zip(episodes, spotted, strict=True)
        ]
        if remark and readings:
            readings[0] = replace(readings[0], remarks=(remark, *readings[0].remarks))
        return readings

    def _load_hunches(self) -> Hunches | None:
        from mindscape.infrastructure.extractors.hunches import EmbeddedHunches

        try:
            self._hunches = self._hunches or EmbeddedHunches(self._embedder)
        except (ModelLoading, ModelMissing):
            return None
        return self._hunches

    def _spot(self, episodes: Sequence[Episode]) -> tuple[Sequence[Sequence[Mention]], str | None]:
        """The model's names in each, or else a remark on the whole batch."""
        none = [()] * len(episodes)
        try:
            return self._spotter.spot(episodes) if self._spotter else none, None
        except ModelMissing as error:
            return none, f"{error} Rules alone read this batch. {error.remedy}."
        except ModelLoading as error:
            return none, f"{error} Rules alone read this batch."
