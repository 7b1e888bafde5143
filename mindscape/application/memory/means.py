"""What a process keeps between recalls."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mindscape.application.memory.ports import EmbedderSource, RerankerSource

if TYPE_CHECKING:
    from mindscape.projections.memory.rosters import Rosters


@dataclass(frozen=True)
class Means:
    embedder: EmbedderSource
    reranker: RerankerSource | None = None

    @cached_property
    def rosters(self) -> "Rosters":
        from mindscape.projections.memory.rosters import Rosters

        return Rosters()
