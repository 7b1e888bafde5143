"""What memory needs of models."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from mindscape.domain.errors import Unavailable
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.readings import Reading

if TYPE_CHECKING:
    # Not at run time: a server that never embeds should not pay for importing it.
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"
"""Of unit length: one alone, or one in each row."""


class ModelLoading(Unavailable):
    """It is being fetched or read, and may be ready soon."""


class ModelMissing(Unavailable):
    """It cannot be had. The message says why."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors are compared only under one name."""

    def embed(self, texts: Sequence[str]) -> Vectors: ...


class EmbedderSource(Protocol):
    def get(self, patience: float = 0) -> Embedder:
        """The first call starts loading in the background. Raises `ModelLoading` or `ModelMissing`."""

    def identity(self) -> str | None:
        """The name that the embedder will have, if its files are here. It loads nothing."""


class Reranker(Protocol):
    def judge(self, query: str, texts: Sequence[str]) -> list[float]:
        """For each text, the logit that it answers the query."""


class RerankerSource(Protocol):
    def get(self, patience: float = 0) -> Reranker:
        """As for an embedder."""


class Extractor(Protocol):
    def read(self, episodes: Sequence[Episode], vectors: Mapping[int, Vectors]) -> list[Reading]:
        """One for each. `vectors` has each episode's by position, unless the embedder is away."""
