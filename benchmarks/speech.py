"""Word error and speaker error on synthetic conversations, and the memory that a long recording takes."""

import argparse
import json
import re
import resource
import subprocess
import tempfile
import time
import wave
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.signal import resample_poly

from mindscape.application.senses.speech.ports import RATE
from mindscape.domain.senses.speech.segments import Segment
from mindscape.infrastructure.speech.ears import WhisperEars
from tests.support.speech import silence, spoken, wav, whisper_folder

Turn = tuple[float, float, int]

PIPER = {
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
# Nothing was tuned on these sentences. Of the voices, `john` and `ljspeech` were used for tuning too.
LINES = [
    "Did the plumber say when he would come to look at the boiler?",
    "He promised to ring before lunch, but I have heard nothing from him.",
    "Then we should ask the neighbours whom they called last winter.",
    "That sounds sensible.",
    "My sister is arriving on the evening train, and she needs a lift from the station.",
    "I can fetch her if the meeting with the bank ends early.",
    "Please remember that the bridge is closed for repairs.",
    "Thanks, I had forgotten.",
    "The library wants its books back by the end of the month.",
    "I still have not finished the one about the history of maps.",
    "We could paint the kitchen yellow while the weather stays dry.",
    "Only if somebody else agrees to move the heavy cupboard.",
]
CLIPS = {
    "espeak-ng, one voice": ["en-us+m2"],
    "espeak-ng, a man and a woman": ["en-us+m1", "en-us+f4"],
    "espeak-ng, two men": ["en-us+m2", "en-gb+m7"],
    "espeak-ng, three voices": ["en-us+m4", "en-us+f1", "en-gb+f5"],
    "Piper, one voice": ["cori"],
    "Piper, a man and a woman": ["john", "ljspeech"],
    "Piper, two women": ["ljspeech", "cori"],
}


@cache
def _piper(voice: str) -> tuple[Any, Any]:
    import onnxruntime
    from huggingface_hub import hf_hub_download

    model, config = (hf_hub_download("rhasspy/piper-voices", PIPER[voice] + end) for end in ("", ".json"))
    return onnxruntime.InferenceSession(model), json.loads(Path(config).read_text())


def said(voice: str, text: str) -> Any:
    if voice not in PIPER:
        return spoken(voice, text)
    session, config = _piper(voice)
    command = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"], text]
    sounds = ", ".join(subprocess.check_output(command, text=True).strip().splitlines()) + text[-1]
    ids = config["phoneme_id_map"]
    given = [id for sound in f"^{sounds}" if sound in ids for id in ids[sound] + ids["_"]] + ids["$"]
    inputs = {"input": [given], "input_lengths": [len(given)], "scales": np.float32([0.667, 1, 0.8])}
    samples = session.run(None, {name: np.array(value) for name, value in inputs.items()})[0].ravel()
    return resample_poly(samples, RATE, config["audio"]["sample_rate"]).astype(np.float32)


def conversation(voices: list[str], lines: list[str]) -> tuple[Any, list[Turn]]:
    """With faint noise. Also gives each line's start, end and speaker."""
    parts: list[Any] = []
    random, turns = np.random.default_rng(1), []
    for number, line in enumerate(lines):
        start, samples = sum(map(len, parts)) / RATE, said(voices[number % len(voices)], line)
        turns.append((start, start + len(samples) / RATE, number % len(voices)))
        parts += [samples, silence(random.uniform(0.3, 0.9))]
    whole = np.concatenate(parts)
    return whole + random.normal(0, 0.002, len(whole)), turns


def word_errors(truth: str, heard: str) -> tuple[int, int]:
    wanted, found = (re.findall(r"[a-z0-9']+", it.lower().replace("bour", "bor")) for it in (truth, heard))
    row = list(range(len(found) + 1))
    for word in wanted:
        before, row = row, [row[0] + 1]
        for at, other in enumerate(found):
            row.append(min(before[at] + (word != other), before[at + 1] + 1, row[-1] + 1))
    return row[-1], len(wanted)


def speaker_error(turns: list[Turn], segments: list[Segment], places: list[int]) -> float:
    """The share of transcribed time that has the wrong speaker, once labels are matched at their best."""
    shared = np.zeros((max(turn[2] for turn in turns) + 1, max(places) + 1))
    for start, end, speaker in turns:
        for it, place in zip(segments, places, strict=True):
            shared[speaker, place] += max(0, min(end, it.end) - max(start, it.start))
    return float(1 - shared[linear_sum_assignment(shared, maximize=True)].sum() / shared.sum())


def heard_in(ears: WhisperEars, path: Path) -> tuple[list[Segment], list[int]]:
    segments = [it for window in ears.windows(path, 0) for it in ears.segments(window, with_voices=True)]
    return segments, ears.tell_apart(segments, [])[0]


def accuracy(ears: WhisperEars, path: Path) -> None:
    print("| Clip | Seconds | Word error | Speakers found | Speaker error |\n|---|---|---|---|---|")
    for name, voices in CLIPS.items():
        samples, turns = conversation(voices, LINES)
        path.write_bytes(wav(samples))
        segments, places = heard_in(ears, path)
        wrong, words = word_errors(" ".join(LINES), " ".join(it.text for it in segments))
        cells = f"{wrong / words:.0%}", len(set(places)), f"{speaker_error(turns, segments, places):.0%}"
        print("| {} | {:.0f} | {} | {} | {} |".format(name, len(samples) / RATE, *cells), flush=True)


def memory(ears: WhisperEars, path: Path) -> None:
    """Digital silence, with a sentence every five minutes."""
    line = np.concatenate([spoken("en-us", LINES[0]), silence(60)])[: 60 * RATE]
    for minutes in (5, 60):
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            for minute in range(minutes):
                file.writeframes((line * 32767 * (minute % 5 == 0)).astype("<i2").tobytes())
        began, found = time.monotonic(), len(heard_in(ears, path)[0])
        peak, took = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, time.monotonic() - began
        print(f"{minutes} minutes: {found} segments in {took:.0f} s, and {peak:.0f} MiB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "memory"])
    parser.add_argument("--model", default="openai/whisper-base")
    given = parser.parse_args()
    ears = WhisperEars(whisper_folder(given.model), language="en")
    with tempfile.TemporaryDirectory() as folder:
        {"accuracy": accuracy, "memory": memory}[given.what](ears, Path(folder) / "clip.wav")


if __name__ == "__main__":
    main()
