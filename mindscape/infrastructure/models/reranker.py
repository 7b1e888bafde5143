"""A cross-encoder as a reranker: on onnxruntime if it comes in that form, or else on torch."""

from collections.abc import Callable, Sequence
from typing import Any

from mindscape.application.memory.ports import ModelMissing
from mindscape.infrastructure.models.hub import Found
from mindscape.infrastructure.models.onnx import Batcher, Inputs, Session


class CrossEncoder:
    def __init__(self, found: Found) -> None:
        self._batcher = Batcher(found.folder)
        self._run = Session(found).run if found.weights.suffix == ".onnx" else _on_torch(found)
        self.judge("", [""])

    def judge(self, query: str, texts: Sequence[str]) -> list[float]:
        logits: dict[int, float] = {}
        for places, inputs in self._batcher.batches([(query, text) for text in texts]):
            output = self._run(inputs)
            if output.ndim != 2:
                raise ValueError("it is not a cross-encoder")
            logits.update(zip(places, output[:, -1].tolist(), strict=True))
        return [logits[place] for place in range(len(texts))]


def _on_torch(found: Found) -> Callable[[Inputs], Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise ModelMissing(
            "The reranker has no ONNX file, and torch is not installed.",
            "Install `mindscape[entities]`, or set MINDSCAPE_RERANKER to a model in ONNX form",
        ) from None
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForSequenceClassification.from_pretrained(found.folder).eval()
    typed = getattr(model.config, "type_vocab_size", 0) > 1

    def run(inputs: Inputs) -> Any:
        given = {name: torch.from_numpy(each) for name, each in inputs.items() if typed or "type" not in name}
        with torch.inference_mode():
            return model(**given).logits.numpy()

    return run
