"""The models for speech and for voices. Importing this loads none of their libraries."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from mindscape.application.memory.ports import ModelMissing
from mindscape.domain.errors import Refused
from mindscape.infrastructure.models.hub import ONNX, Found, Model

_CHECKPOINT = re.compile(r"openai/whisper-[\w.-]+")
_VARIABLE = "MINDSCAPE_SPEECH_MODEL"


class Checkpoint(Model):
    """One of `openai/whisper-*`, which is of use once it is converted."""

    @property
    def remedy(self) -> str:
        return f"Run `mindscape models convert {self.name}`"

    def find(self) -> Found | None:
        return speech_model(str(converted_folder(self.name))).find()

    def fetch(self, *, quiet: bool = True) -> Found:
        if found := self.find():
            return found
        raise ModelMissing(f"{self.name} is not converted yet.", self.remedy)


def speech_model(name: str) -> Model:
    return (Checkpoint if _CHECKPOINT.fullmatch(name) else Model)(name, _VARIABLE, ("model.bin",))


def speaker_model(name: str) -> Model:
    return Model(name, "MINDSCAPE_SPEAKER_MODEL", ONNX)


def converted_folder(name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE).parent / "mindscape" / name.replace("/", "--")


def convert(name: str, *, quiet: bool = True) -> Found:
    """For faster-whisper, at eight bits. It does nothing the second time."""
    if not _CHECKPOINT.fullmatch(name):
        raise Refused("Name a checkpoint such as openai/whisper-small.")
    if found := speech_model(name).find():
        return found
    if not all(map(find_spec, ("ctranslate2", "torch", "transformers"))):
        raise Refused("Converting needs more. Run `pip install 'mindscape[speech]' torch transformers`.")
    checkpoint, folder = Model(name, _VARIABLE).fetch(quiet=quiet), converted_folder(name)
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as beside:
        copied = ["tokenizer.json", "preprocessor_config.json"]
        made = TransformersConverter(str(checkpoint.folder), copy_files=copied).convert(
            str(Path(beside) / "model"), quantization="int8"
        )
        # It appears whole, and only once if two convert at a time.
        if not speech_model(name).find():
            shutil.rmtree(folder, ignore_errors=True)
            Path(made).replace(folder)
    return speech_model(name).fetch()
