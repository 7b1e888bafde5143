"""The T3 signal of smoke alarms (ISO 8201): three tones of half a second, every four seconds."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_Levels = NDArray[np.float32]

_HOP, _WINDOW = 0.02, 0.04
_BANDS = ((425, 625), (2600, 3700))
"""In hertz: the low tone made for sleepers, and the usual piezo sounders."""

_ON = (2.8, 3.05, 4.8, 5.05, 6.8, 7.05)
_OFF = (*np.arange(0.25, 2.1, 0.25), 3.8, 4.05, 5.8, 6.05, *np.arange(7.8, 9.6, 0.25))
_SLOTS = 10
"""Where quarters of a slot are looked at. The tones fill a slot each, from 2.5, 4.5 and 6.5."""

_TEMPOS = (0.45, 0.475, 0.5, 0.525, 0.55)
_PERIODS = (3.5, 4.5)
_LOUDER_DB, _PURER_DB, _STEADY_DB = 6, 6, 12
_FLOOR = 10.0
"""Of power, so that the last bits of digital silence are no tone."""

_NEIGHBOURS = (-8, -6, -4, 4, 6, 8)
_KEPT_SECONDS, _STEP_SECONDS = 11, 5


class Ear:
    """It keeps the last seconds' levels, so a signal may straddle any number of chunks."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._hop, self._taper = round(rate * _HOP), np.hanning(round(rate * _WINDOW)).astype(np.float32)
        hertz = np.fft.rfftfreq(len(self._taper), 1 / rate)
        self._bins = np.flatnonzero(
            np.any([(low <= hertz) & (hertz <= high) for low, high in _BANDS], axis=0)
        )
        self._rest = np.zeros(0, np.float32)
        # It begins as if after a pause, so that an alarm that is already sounding counts from its next cycle.
        self._power = self._around = np.full((round(1.5 / _HOP), len(self._bins)), _FLOOR, np.float32)

    def hears_alarm(self, pcm: bytes) -> bool:
        """Whether two cycles in a row lie within this chunk and the seconds before it."""
        samples, step, heard = np.frombuffer(pcm, "<i2"), _STEP_SECONDS * self.rate, False
        for start in range(0, len(samples), step):
            self._take(samples[start : start + step].astype(np.float32))
            heard |= _twice(self._power, self._around)
        return heard

    def _take(self, samples: _Levels) -> None:
        samples = np.concatenate([self._rest, samples])
        if len(samples) < len(self._taper):
            self._rest = samples
            return
        frames = sliding_window_view(samples, len(self._taper))[:: self._hop]
        self._rest = samples[len(frames) * self._hop :]
        power = (np.abs(np.fft.rfft(frames * self._taper)) / len(self._taper)) ** 2 * 100 + _FLOOR
        around = np.median([power[:, self._bins + step] for step in _NEIGHBOURS], axis=0)
        kept = round(_KEPT_SECONDS / _HOP)
        self._power = np.concatenate([self._power[-kept:], power[:, self._bins]], dtype=np.float32)
        self._around = np.concatenate([self._around[-kept:], around], dtype=np.float32)


def _twice(power: _Levels, around: _Levels) -> bool:
    level = 10 * np.log10(power)
    cycles = np.zeros(level.shape, bool)
    for tempo in _TEMPOS:
        found = _cycles(level, level - 10 * np.log10(around), tempo / _HOP)
        cycles[: len(found)] |= found
    shortest, longest = (round(seconds / _HOP) for seconds in _PERIODS)
    return any((cycles[:-period] & cycles[period:]).any() for period in range(shortest, longest + 1))


def _cycles(level: _Levels, purity: _Levels, slot: float) -> NDArray[np.bool_]:
    """For each frame and pitch, whether a cycle starts there. A slot's edges are left out, for echoes."""
    width, count = round(slot / 4), len(level) - round(_SLOTS * slot)
    if count <= 0:
        return np.zeros((0, level.shape[1]), bool)

    def quarters(values: _Levels, places: tuple[float, ...]) -> _Levels:
        means = sliding_window_view(values, width, axis=0).mean(axis=-1)
        starts = (round(place * slot) for place in places)
        return np.stack([means[start : start + count] for start in starts])

    tones = quarters(level, _ON)
    weakest = tones.min(axis=0)
    found: NDArray[np.bool_] = (
        (weakest - quarters(level, _OFF).max(axis=0) >= _LOUDER_DB)
        & (tones.max(axis=0) - weakest <= _STEADY_DB)
        & (quarters(purity, _ON).min(axis=0) >= _PURER_DB)
    )
    return found
