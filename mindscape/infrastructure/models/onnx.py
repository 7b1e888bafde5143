"""Running a transformer on onnxruntime."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mindscape.infrastructure.models.hub import Found

Inputs = dict[str, NDArray[np.int64]]

_MOST_TOKENS = 512
_BATCH_TOKENS = 512
"""Larger batches leave the processor's cache, and are slower."""


def configuration(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_text())) if path.is_file() else {}


class Batcher:
    def __init__(self, folder: Path) -> None:
        if not (folder / "tokenizer.json").is_file():
            raise ValueError("it has no tokenizer.json")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._padding = configuration(folder / "config.json").get("pad_token_id") or 0
        longest = configuration(folder / "tokenizer_config.json").get("model_max_length", _MOST_TOKENS)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(int(min(longest, _MOST_TOKENS)))

    def batches(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[tuple[list[int], Inputs]]:
        """Texts of like length together, so that little is padding. Each batch comes with their places."""
        encoded = self._tokenizer.encode_batch(list(texts))
        order = sorted(range(len(texts)), key=lambda place: -len(encoded[place]))
        while order:
            width = len(encoded[order[0]])
            size = max(1, _BATCH_TOKENS // max(1, width))
            places, order = order[:size], order[size:]
            ids = np.full((len(places), width), self._padding, np.int64)
            mask, types = np.zeros_like(ids), np.zeros_like(ids)
            for row, place in enumerate(places):
                each = encoded[place]
                ids[row, : len(each)], types[row, : len(each)] = each.ids, each.type_ids
                mask[row, : len(each)] = 1
            yield places, {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}


class Session:
    def __init__(self, found: Found) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # The API and the database need cores too, so an idle thread must not spin on one.
        options.intra_op_num_threads = min(4, os.cpu_count() or 1)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(found.weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def run(self, inputs: Inputs) -> NDArray[np.float32]:
        [output] = self._session.run([self._output], {name: inputs[name] for name in self._inputs})
        return np.asarray(output, np.float32)
