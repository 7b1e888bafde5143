"""faster-whisper. It is shown only what a detector takes for speech, since it makes words of silence."""

import os
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from faster_whisper import WhisperModel
from faster_whisper.vad import VadOptions, get_speech_timestamps

from mindscape.application.senses.speech.ports import RATE
from mindscape.domain.senses.speech.segments import Segment
from mindscape.infrastructure.models.hub import Found
from mindscape.infrastructure.speech.decoding import Samples

_PAUSES = VadOptions(min_speech_duration_ms=200, min_silence_duration_ms=250, speech_pad_ms=100)
_LEAD = RATE // 5
_STRAY = 0.5
"""Seconds from any speech, beyond which a word is taken to be invented."""


class Whisper:
    def __init__(self, found: Found, language: str | None) -> None:
        if not (found.folder / "tokenizer.json").is_file():
            raise ValueError("it has no tokenizer.json")
        # Its threads wait for each other busily, so it is slow unless each has a core to itself.
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        threads = max(1, min(4, cores // 2))
        self._model = WhisperModel(str(found.folder), device="cpu", compute_type="int8", cpu_threads=threads)
        if language and language not in self._model.supported_languages:
            raise ValueError(f"it knows no language {language[:20]!r} (MINDSCAPE_SPEECH_LANGUAGE)")
        self._language = language

    def segments(self, samples: Samples) -> list[Segment]:
        """One between each two pauses, where a speaker may change. Times count from the first sample."""
        if not samples.any() or not (speech := get_speech_timestamps(samples, _PAUSES)):
            return []
        first = max(speech[0]["start"] - _LEAD, 0)
        spans = [(it["start"] / RATE, it["end"] / RATE) for it in speech]
        texts = [""] * len(spans)
        for word in self._words(samples[first : speech[-1]["end"] + _LEAD]):
            # The start of a word often takes in the pause before it.
            at = first / RATE + max((word.start + word.end) / 2, word.end - 0.2)
            distances = [max(start - at, at - end, 0) for start, end in spans]
            if min(distances) < _STRAY:
                texts[distances.index(min(distances))] += word.word
        said = zip(spans, texts, strict=True)
        return [Segment(*span, text.strip()) for span, text in said if any(map(str.isalnum, text))]

    def _words(self, samples: Samples) -> list[Any]:
        found, _ = self._model.transcribe(
            samples,
            language=self._language,
            word_timestamps=True,
            condition_on_previous_text=False,
            temperature=[0.0, 0.4],
            hallucination_silence_threshold=2,
        )
        # Whisper's own signs of a loop, and of a guess.
        sound = (it for it in found if it.compression_ratio < 3 and it.avg_logprob > -1.5)
        return [word for it in sound for word in it.words or ()]
