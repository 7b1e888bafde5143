"""The models that the settings name. Importing this loads none of their libraries."""

import hashlib
from functools import cache
from pathlib import Path

from mindscape.application.memory.ports import Embedder, Reranker
from mindscape.infrastructure.models.hub import ONNX, TORCH, Found, Model
from mindscape.infrastructure.models.loading import Loader


def embedder_model(name: str) -> Model:
    return Model(name, "MINDSCAPE_EMBEDDER", ONNX)


def reranker_model(name: str) -> Model:
    return Model(name, "MINDSCAPE_RERANKER", ONNX + TORCH)


class RerankerLoader(Loader[Reranker]):
    def __init__(self, name: str) -> None:
        super().__init__(reranker_model(name), _read_reranker)


class EmbedderLoader(Loader[Embedder]):
    def __init__(self, name: str) -> None:
        super().__init__(embedder_model(name), _read_embedder)

    def identity(self) -> str | None:
        found = self.model.find()
        return _identity(found) if found else None


def _read_reranker(found: Found) -> Reranker:
    from mindscape.infrastructure.models.reranker import CrossEncoder

    return CrossEncoder(found)


def _read_embedder(found: Found) -> Embedder:
    from mindscape.infrastructure.models.embedder import OnnxEmbedder

    return OnnxEmbedder(found, _identity(found))


def _identity(found: Found) -> str:
    """By its weights: one folder may hold another model tomorrow, and two names may mean one model."""
    return _digest(found.weights, found.weights.stat().st_mtime_ns)


@cache
def _digest(path: Path, _modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
