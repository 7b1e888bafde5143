"""Any sentence model in ONNX form, as an embedder."""

from collections.abc import Sequence

import numpy as np

from mindscape.application.memory.ports import Vectors
from mindscape.infrastructure.models.hub import Found
from mindscape.infrastructure.models.onnx import Batcher, Session, configuration


class OnnxEmbedder:
    def __init__(self, found: Found, name: str) -> None:
        self.name = name
        self._batcher, self._session = Batcher(found.folder), Session(found)
        pooling = configuration(found.folder / "1_Pooling" / "config.json")
        self._by_first_token = bool(pooling.get("pooling_mode_cls_token"))
        # A model that cannot run fails here, and not at each message.
        self._dimensions = self._pooled([""])[0].size

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.array(self._pooled(texts), np.float32).reshape(len(texts), self._dimensions)
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return unit

    def _pooled(self, texts: Sequence[str]) -> list[Vectors]:
        vectors: dict[int, Vectors] = {}
        for places, inputs in self._batcher.batches(texts):
            output = self._session.run(inputs)
            if output.ndim == 3:
                mask = inputs["attention_mask"][:, :, None]
                output = output[:, 0] if self._by_first_token else (output * mask).sum(axis=1)
            vectors.update(zip(places, output, strict=True))
        return [vectors[place] for place in range(len(texts))]
