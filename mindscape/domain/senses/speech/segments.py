"""Stretches of speech, and the messages that they make."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

_PAUSE = 2.0
_LONGEST = 400
"""Seconds that end a message, and the characters after which the end of a sentence does."""


class Segment(Struct, frozen=True, array_like=True):
    """Speech between two pauses. Times are seconds from the recording's start."""

    start: float
    end: float
    text: str
    timbre: tuple[float, ...] = ()


class Voice(Struct, frozen=True, array_like=True):
    timbre: tuple[float, ...]
    seconds: float


class Utterance(NamedTuple):
    start: float
    end: float
    speaker: str | None
    text: str


def joined(utterances: Iterable[Utterance]) -> list[Utterance]:
    """What one speaker says without a break is one message, up to the length of a paragraph."""
    whole: list[Utterance] = []
    for it in utterances:
        last = whole[-1] if whole else None
        if last and last.speaker == it.speaker and it.start - last.start >= 0 and _goes_on(last, it):
            whole[-1] = last._replace(end=max(last.end, it.end), text=f"{last.text} {it.text}")
        else:
            whole.append(it)
    return whole


def _goes_on(last: Utterance, it: Utterance) -> bool:
    ends = last.text.endswith(tuple(".?!。？！"))  # noqa: RUF001
    if ends and last.speaker is None:
        return False
    return it.start - last.end < _PAUSE and len(last.text) < (_LONGEST if ends else 2 * _LONGEST)
