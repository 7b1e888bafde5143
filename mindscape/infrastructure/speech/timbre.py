"""What a voice sounds like, as numbers whose squared distance is about 1 where two voices part."""

import os
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mindscape.application.senses.speech.ports import RATE
from mindscape.infrastructure.models.hub import Found

Numbers = NDArray[np.floating[Any]]

_HOP, _FRAME, _PITCH_FRAME, _BINS = RATE // 100, RATE // 40, RATE // 20, 512
_LOWEST, _HIGHEST = 60, 400
_BANDS, _COEFFICIENTS = 40, 20
_PITCH_UNIT, _SHAPE_UNIT = 0.35, 10.0
_DEPTH = 8.0
_MODEL_UNIT = 0.67
"""Between the means of unit vectors: about 1 for two voices, and 0.4 for two stretches of one."""


def spectral_timbre(samples: Numbers) -> Numbers | None:
    """The middle pitch and the mean shape of the spectrum, where the voice sounds. None if it never does."""
    if len(samples) < 2 * _PITCH_FRAME:
        return None
    pitches = _pitches(samples)
    if (voiced := pitches > 0).sum() < 8:
        return None
    bands = _log_bands(samples[(_PITCH_FRAME - _FRAME) // 2 :], _BANDS, 100, 7000)[: len(voiced)][voiced]
    # Far below the loudest band there is only the room.
    bands = np.logaddexp(bands, bands.max(axis=1, keepdims=True) - _DEPTH)
    # Without the zeroth coefficient, which is loudness. The next four vary most with what is said.
    orders = np.arange(1, _COEFFICIENTS + 1)
    cosines = np.cos(np.pi / _BANDS * np.outer(np.arange(_BANDS) + 0.5, orders)) * np.sqrt(2 / _BANDS)
    shape = bands.mean(axis=0) @ cosines * np.sqrt(orders) * np.where(orders <= 4, 0.5, 1)
    return np.append(shape / _SHAPE_UNIT, np.log(np.median(pitches[voiced])) / _PITCH_UNIT)


def _pitches(samples: Numbers) -> Numbers:
    """In hertz for each frame, by autocorrelation, and 0 where there is none."""
    taper = np.hanning(_PITCH_FRAME)
    frames = sliding_window_view(samples, _PITCH_FRAME)[::_HOP]
    frames = np.vstack([(frames - frames.mean(axis=1, keepdims=True)) * taper, taper])
    alike = np.fft.irfft(np.abs(np.fft.rfft(frames, 2048)) ** 2)[:, : RATE // _LOWEST]
    power, lags = alike[:-1, 0], np.arange(RATE // _HIGHEST, RATE // _LOWEST)
    alike = (alike[:-1] / (power[:, None] + 1e-12) / (alike[-1] / alike[-1, 0]))[:, lags]
    # Twice the period fits as well, so the shorter one is favoured.
    best = (alike - 0.05 * np.log2(lags)).argmax(axis=1)
    sounds = (alike.max(axis=1) > 0.55) & (power > 0.02 * np.percentile(power, 90))
    return np.where(sounds, RATE / lags[best], 0.0)


def _log_bands(samples: Numbers, count: int, low: int, high: int) -> Numbers:
    """Mel filterbank energies, as Kaldi computes them."""
    frames = sliding_window_view(samples * 32768.0, _FRAME)[::_HOP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames = frames - 0.97 * np.hstack([frames[:, :1], frames[:, :-1]])
    power = np.abs(np.fft.rfft(frames * np.hamming(_FRAME), _BINS)) ** 2
    bands: Numbers = np.log(np.maximum(power @ _filters(count, low, high), 1e-7))
    return bands


@cache
def _filters(count: int, low: int, high: int) -> Numbers:
    mels = np.log1p(np.fft.rfftfreq(_BINS, 1 / RATE) / 700)
    edges = np.linspace(np.log1p(low / 700), np.log1p(high / 700), count + 2)
    filters: Numbers = np.maximum(0, 1 - np.abs(mels[:, None] - edges[1:-1]) / (edges[1] - edges[0]))
    return filters


class SpeakerModel:
    """One that takes samples, or 80 filterbank energies for each frame, and gives one vector."""

    def __init__(self, found: Found) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        self._session = onnxruntime.InferenceSession(str(found.weights), providers=["CPUExecutionProvider"])
        inputs, outputs = self._session.get_inputs(), [it.name for it in self._session.get_outputs()]
        if len(inputs) != 1:
            raise ValueError("it takes more than one input")
        self._input = inputs[0]
        self._output = next((name for name in outputs if "emb" in name.lower()), outputs[0])
        tone = np.sin(np.arange(2 * RATE) / 10)
        if self._run(tone).shape != self._run(tone[:RATE]).shape:
            raise ValueError("it gives no single vector for a voice")

    def timbre(self, samples: Numbers) -> Numbers | None:
        if len(samples) < RATE // 2 or not (norm := np.linalg.norm(vector := self._run(samples))):
            return None
        scaled: Numbers = vector / norm / _MODEL_UNIT
        return scaled

    def _run(self, samples: Numbers) -> Numbers:
        if len(self._input.shape) == 3 and self._input.shape[1] != 1:
            bands = _log_bands(samples, 80, 20, RATE // 2)
            given = (bands - bands.mean(axis=0))[None]
        else:
            given = samples.reshape((1,) * (len(self._input.shape) - 1) + (-1,))
        [vector] = self._session.run([self._output], {self._input.name: given.astype(np.float32)})
        return np.ravel(vector)
