"""Hits and false alarms of the Acoustic Monitor on synthetic signals. Speech needs espeak-ng."""

import io
import subprocess
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mindscape.domain.senses.acoustic.cadence import Ear
from tests.support.sounds import OTHERS, T3, beeping, chunks, noisy, pcm

_TRIALS, _SECONDS, _VOICE_RATE = 40, 14, 22_050
_Sound = NDArray[np.float64]

random = np.random.default_rng(8201)


def _heard(signal: _Sound, rate: int) -> bool:
    ear = Ear(rate)
    return any(map(ear.hears_alarm, chunks(pcm(signal), random.uniform(0.3, 5), rate)))


def _tone(pattern: tuple[float, ...], rate: int) -> _Sound:
    """With the standard's tolerance of a tenth on each part."""
    hertz = random.choice([random.uniform(2800, 3500), random.uniform(490, 550)])
    timed = [part * random.uniform(0.9, 1.1) for part in pattern]
    tone: _Sound = beeping(timed, hertz, rate, _SECONDS, random.uniform(0, 3))
    return tone


def _echoing(signal: _Sound, rate: int) -> _Sound:
    """As in a room where a sound takes half a second to fall by 60 dB."""
    response = random.normal(size=rate) * 10 ** (-6 * np.arange(rate) / rate)
    response /= np.linalg.norm(response)
    response[0] = 1
    size = 1 << len(signal).bit_length()
    return np.fft.irfft(np.fft.rfft(signal, size) * np.fft.rfft(response, size))[: len(signal)]


def _speech(voice: str, text: str) -> _Sound:
    spoken = subprocess.run(["espeak-ng", "-v", voice, "--stdout"], input=text.encode(), capture_output=True)
    with wave.open(io.BytesIO(spoken.stdout)) as file:
        samples = np.frombuffer(file.readframes(_TRIALS * _SECONDS * _VOICE_RATE // 2), "<i2").astype(float)
    scaled: _Sound = samples / samples.std()
    return scaled


def main() -> None:
    text = (Path(__file__).parents[1] / "docs" / "reference" / "erasing.md").read_text()[:5000]
    talk = np.concatenate([_speech(voice, text) for voice in ("en-us", "en+f3")])
    clips = np.split(talk, _TRIALS)
    rates = [int(rate) for rate in random.choice([8000, 16_000], _TRIALS)]

    def row(name: str, sounds: list[tuple[_Sound, int]]) -> None:
        print(f"| {name} | {sum(_heard(*it) for it in sounds)} of {len(sounds)} |")

    for level in (20, 0, -10, -15):
        row(f"T3, {level} dB above white noise", [(noisy(_tone(T3, r), level, random), r) for r in rates])
    row("T3, echoing", [(noisy(_echoing(_tone(T3, r), r), 10, random), r) for r in rates])
    row("T3, under speech as loud", [(_tone(T3, _VOICE_RATE) + it, _VOICE_RATE) for it in clips])
    row("speech", [(it, _VOICE_RATE) for it in clips])
    row("noise", [(noisy(np.zeros(_SECONDS * r), 0, random), r) for r in rates])
    for name, pattern in OTHERS.items():
        row(name, [(noisy(_tone(pattern, r), random.uniform(-5, 30), random), r) for r in rates])


if __name__ == "__main__":
    main()
