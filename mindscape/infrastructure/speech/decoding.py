"""Audio of any length as windows, of which one is in memory at a time."""

from collections.abc import Generator, Iterator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from mindscape.application.senses.speech.ports import RATE, Window
from mindscape.domain.errors import Refused

Samples = NDArray[np.float32]

_WINDOW, _SEARCHED, _HUSH = 30 * RATE, 10 * RATE, RATE // 4
_FORMATS = "wav,mp3,mov,ogg,matroska,flac,aac"
"""Others, such as playlists, can name further files and addresses to open."""

_CORRUPT = "It is damaged, or no wav, mp3, m4a, ogg, flac or webm audio."
_MOST_BAD_PACKETS = 200


def windows(audio: Path, start: int) -> Generator[Window]:
    """It decodes from the beginning even so, since seeking is not exact."""
    held: list[Samples] = []
    count, place, length = 0, 0, None
    for samples, length in _decoded(audio):
        skipped = min(max(start - place, 0), len(samples))
        place += len(samples)
        if skipped < len(samples):
            held.append(samples[skipped:])
            count += len(samples) - skipped
        while count > _WINDOW:
            whole = np.concatenate(held)
            cut = _quietest(whole[:_WINDOW])
            yield Window(place - count, whole[:cut], length)
            held, count = [whole[cut:]], count - cut
    if not place:
        raise Refused("There is no audio in it.")
    if count:
        yield Window(place - count, np.concatenate(held), length)


def _quietest(samples: Samples) -> int:
    """The latest of equally quiet places near the end, so that no word is cut."""
    energy = np.concatenate([[0], np.cumsum(np.square(samples[-_SEARCHED:], dtype=np.float64))])
    hushes = (energy[_HUSH:] - energy[:-_HUSH])[::-1]
    return len(samples) - int(hushes.argmin()) - _HUSH // 2


def _decoded(audio: Path) -> Iterator[tuple[Samples, float | None]]:
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}
    try:
        with audio.open("rb") as file, av.open(file, "r", options=options, metadata_errors="ignore") as found:
            if not found.streams.audio:
                raise Refused("There is no audio in it.")
            length = found.duration / av.time_base if found.duration else None
            resampler, shape = av.AudioResampler("flt", "mono", RATE), None
            for frame in _frames(found):
                # Files that were joined change their rate midway.
                if shape != (shape := (frame.sample_rate, frame.layout.name, frame.format.name)):
                    resampler = av.AudioResampler("flt", "mono", RATE)
                yield from ((_samples(it), length) for it in resampler.resample(frame))
            yield from ((_samples(it), length) for it in (resampler.resample(None) if shape else ()))
    except (av.FFmpegError, ValueError):
        raise Refused(_CORRUPT) from None


def _frames(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    """A bad packet costs only itself."""
    bad = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))
        except av.InvalidDataError:
            if (bad := bad + 1) > _MOST_BAD_PACKETS:
                raise


def _samples(frame: av.AudioFrame) -> Samples:
    return np.asarray(np.clip(np.nan_to_num(frame.to_ndarray()[0]), -1, 1), np.float32)
