"""Finding a model in a folder or in the model hub's cache, and fetching it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from mindscape.application.memory.ports import ModelMissing

ONNX = ("onnx/model.onnx", "model.onnx")
TORCH = ("model.safetensors", "pytorch_model.bin")

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_BESIDE_WEIGHTS = [
    *("config.json", "gliner_config.json", "sentence_bert_config.json", "1_Pooling/config.json"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt", "spm.model", "sentencepiece.bpe.model"),
    *("vocabulary.txt", "vocabulary.json", "preprocessor_config.json", "generation_config.json"),
]


@dataclass(frozen=True)
class Found:
    folder: Path
    weights: Path


@dataclass(frozen=True)
class Model:
    name: str
    """A folder, or an id on the hub such as `owner/model`."""
    variable: str
    """The setting that names it."""
    weights: tuple[str, ...] = TORCH
    """The files that would do, the best first."""

    @property
    def is_folder(self) -> bool:
        return not _HUB_ID.fullmatch(self.name) or Path(self.name).is_dir()

    @property
    def remedy(self) -> str:
        if self.is_folder:
            return f"Put the model in that folder, or correct {self.variable}"
        return f"Run `mindscape models fetch`, or set {self.variable} to a folder"

    def find(self) -> Found | None:
        """It never uses the network."""
        for file in self.weights:
            if self.is_folder:
                path = Path(self.name).expanduser() / file
            elif isinstance(cached := _hub().try_to_load_from_cache(self.name, file), str):
                path = Path(cached)
            else:
                continue
            if path.is_file():
                return Found(path.parents[file.count("/")], path)
        return None

    def fetch(self, *, quiet: bool = True) -> Found:
        """Download it, unless it is here. Raises `ModelMissing`."""
        if found := self.find():
            return found
        if self.is_folder:
            raise ModelMissing(f"The folder {self.name} holds no {' or '.join(self.weights)}.", self.remedy)
        hub, cause = _hub(), f"it has no {' or '.join(self.weights)}"
        if quiet:
            hub.utils.disable_progress_bars()
        try:
            # The weights come last, so that a model is whole whenever they are found.
            hub.snapshot_download(self.name, allow_patterns=_BESIDE_WEIGHTS)
        except Exception as error:
            raise self._unavailable(_reason(error)) from None
        for file in self.weights:
            try:
                hub.snapshot_download(self.name, allow_patterns=[f"{file}_data"])
                hub.hf_hub_download(self.name, file)
            except hub.errors.RemoteEntryNotFoundError:
                continue
            except Exception as error:
                cause = _reason(error)
            if found := self.find():
                return found
        raise self._unavailable(cause)

    def _unavailable(self, cause: str) -> ModelMissing:
        return ModelMissing(f"Cannot fetch {self.name} from the model hub: {cause}.", self.remedy)


def _hub() -> ModuleType:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub.errors
    import huggingface_hub.utils

    return huggingface_hub


def _reason(error: BaseException) -> str:
    """The same words each time: the hub's own hold a request id."""
    if _hub().constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set"
    cause = error.__cause__ or error
    if status := getattr(getattr(cause, "response", None), "status_code", None):
        return f"it answered {status}"
    return getattr(cause, "strerror", None) or "it cannot be reached"
