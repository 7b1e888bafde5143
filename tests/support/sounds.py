"""Synthetic alarms, and what might be taken for one."""

import numpy as np

T3 = (0.5, 0.5, 0.5, 0.5, 0.5, 1.5)
"""Seconds on and off, in turn."""

OTHERS = {
    "steady tone": (12.0, 0.1),
    "reversing beeper": (0.5, 0.5),
    "microwave, three beeps": (0.5, 0.5, 0.5, 0.5, 0.5, 30.0),
    "microwave, four beeps again and again": (0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1.5),
    "alarm clock": (0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.5),
    "telephone": (0.4, 0.2, 0.4, 2.0),
}


def beeping(pattern, hertz, rate=16_000, seconds=14, lead=0.0):
    """A tone with a power of 1 while it is on."""
    time, ends = np.arange(int(seconds * rate)) / rate, np.cumsum(pattern)
    on = (np.searchsorted(ends, (time - lead) % ends[-1], side="right") % 2 == 0) & (time >= lead)
    return np.sqrt(2) * np.sin(2 * np.pi * hertz * time) * on


def noisy(signal, decibels, random):
    """With white noise that many decibels below a power of 1."""
    return signal + random.normal(0, 10 ** (-decibels / 20), len(signal))


def pcm(signal, gain=2000):
    return np.clip(signal * gain, -32768, 32767).astype("<i2").tobytes()


def chunks(sound, seconds, rate=16_000):
    size = 2 * int(seconds * rate)
    return [sound[start : start + size] for start in range(0, len(sound), size)]
