"""Chunks of audio, and the stretches in which they go to be transcribed. Omi does not number them."""

from collections.abc import Sequence
from typing import NamedTuple

from mindscape.domain.errors import Refused
from mindscape.domain.instants import SECOND

RATES = range(8000, 48_001)

_GRACE = 5 * SECOND
_LONGEST_WAIT = 10 * SECOND
_SHORTEST, _LONGEST = 40 * SECOND, 60 * SECOND


class Chunk(NamedTuple):
    """All that is known of it is in its file's name."""

    channel: str
    arrived: int
    rate: int
    size: int
    loudness: int
    """Of its last tenth of a second."""
    id: str

    @property
    def name(self) -> str:
        return "-".join(map(str, self)) + ".pcm"

    @property
    def length(self) -> int:
        return self.size // 2 * SECOND // self.rate

    @property
    def overdue(self) -> int:
        """When the next can no longer be expected."""
        return self.arrived + min(self.length, _LONGEST_WAIT) + _GRACE


def chunk_named(name: str) -> Chunk | None:
    try:
        channel, *numbers, id = name.removesuffix(".pcm").split("-")
        arrived, rate, size, loudness = map(int, numbers)
    except ValueError:
        return None
    return Chunk(channel, arrived, rate, size, loudness, id)


def checked_audio(pcm: bytes, rate: int | None) -> int:
    if rate is None or rate not in RATES:
        raise Refused("Give `sample_rate` in the query, from 8000 to 48000.", field="sample_rate")
    if len(pcm) % 2 or pcm.startswith((b"RIFF", b"OggS", b"fLaC")):
        raise Refused(
            "The body is not bare PCM: one channel of 16-bit little-endian samples, without a header. "
            "`mindscape import` reads audio files."
        )
    return rate


def next_stretch(chunks: Sequence[Chunk], now: int) -> Sequence[Chunk]:
    """The first that is complete, of chunks in order. A long one ends where it is quietest."""
    length, ends = 0, []
    for place, chunk in enumerate(chunks):
        length += chunk.length
        following = chunks[place + 1] if place + 1 < len(chunks) else None
        if length >= _SHORTEST:
            ends.append(place)
        if length >= _LONGEST and now >= chunk.arrived + _GRACE:
            return chunks[: 1 + min(ends, key=lambda end: chunks[end].loudness)]
        if (following.arrived if following else now) > chunk.overdue or (
            following or chunk
        ).rate != chunk.rate:
            return chunks[: place + 1]
    return ()
