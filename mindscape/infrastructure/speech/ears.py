"""The decoder and the models together. Nothing is imported or loaded before there is audio."""

from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mindscape.application.memory.ports import ModelMissing
from mindscape.application.senses.speech.ports import RATE, Window
from mindscape.application.senses.speech.recordings import INSTALLING, NOT_INSTALLED, is_installed
from mindscape.domain.senses.speech.segments import Segment, Voice
from mindscape.infrastructure.models.hub import Found
from mindscape.infrastructure.models.loading import Loader
from mindscape.infrastructure.speech.models import speaker_model, speech_model

if TYPE_CHECKING:
    from mindscape.infrastructure.speech.timbre import SpeakerModel
    from mindscape.infrastructure.speech.whisper import Whisper

_PATIENCE = 20


class WhisperEars:
    def __init__(self, model: str, speakers: str | None = None, language: str | None = None) -> None:
        self._whisper = Loader(speech_model(model), partial(_read_whisper, language))
        self._speakers = Loader(speaker_model(speakers), _read_speakers) if speakers else None

    def require(self) -> None:
        if not is_installed():
            raise ModelMissing(NOT_INSTALLED, INSTALLING)
        self._whisper.get(_PATIENCE)
        if self._speakers:
            self._speakers.get(_PATIENCE)

    def windows(self, audio: Path, start: int) -> Generator[Window]:
        from mindscape.infrastructure.speech.decoding import windows

        return windows(audio, start)

    def segments(self, window: Window, *, with_voices: bool) -> list[Segment]:
        from mindscape.infrastructure.speech.timbre import spectral_timbre

        timbre_of = self._speakers.get(_PATIENCE).timbre if self._speakers else spectral_timbre
        found, offset = [], window.start / RATE
        for it in self._whisper.get(_PATIENCE).segments(window.samples):
            own = window.samples[int(it.start * RATE) : int(it.end * RATE)]
            timbre = timbre_of(own) if with_voices else None
            numbers = () if timbre is None else tuple(timbre.tolist())
            found.append(Segment(offset + it.start, offset + it.end, it.text, numbers))
        return found

    def tell_apart(
        self, segments: Sequence[Segment], known: Sequence[Voice]
    ) -> tuple[list[int], list[Voice]]:
        from mindscape.infrastructure.speech.clustering import tell_apart

        return tell_apart(segments, known)


def _read_whisper(language: str | None, found: Found) -> "Whisper":
    from mindscape.infrastructure.speech.whisper import Whisper

    return Whisper(found, language)


def _read_speakers(found: Found) -> "SpeakerModel":
    from mindscape.infrastructure.speech.timbre import SpeakerModel

    return SpeakerModel(found)
