"""Synthetic speech, and the smallest Whisper."""

import io
import subprocess

import numpy as np
from faster_whisper import decode_audio

from mindscape.application.senses.speech.ports import RATE
from mindscape.application.senses.speech.recordings import wav_of
from mindscape.infrastructure.speech.models import convert
from tests.support.programs import installed


def whisper_folder(name="openai/whisper-tiny"):
    """It is converted once, and kept beside the hub's cache."""
    return str(convert(name).folder)


def spoken(voice, text):
    wav = subprocess.run(
        [installed("espeak-ng"), "-v", voice, "-s", "150", "--stdout", text], capture_output=True, check=True
    ).stdout
    return decode_audio(io.BytesIO(wav))


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def dialogue(*lines, pause=0.6):
    return np.concatenate([part for voice, text in lines for part in (spoken(voice, text), silence(pause))])


def wav(samples):
    return wav_of((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes(), RATE)


def encoded(samples, format, codec):
    import av

    with av.open(file := io.BytesIO(), "w", format) as container:
        stream = container.add_stream(codec, rate=48_000, layout="stereo")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
