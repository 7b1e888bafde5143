"""Which segments have one voice. The nearest two groups are joined until none are near."""

from collections.abc import Sequence

import numpy as np

from mindscape.domain.senses.speech.segments import Segment, Voice

_AT_ONCE = 300
"""The work grows with the cube of this. The voices that are found go on into the next segments."""

_CHANCE = 1.7
"""The squared distance that one second of speech lies from its voice, just by what is said in it."""

_LEAST = 1.5
"""Seconds. A shorter segment sounds more of its words than of its voice, so it makes no new speaker."""


def tell_apart(segments: Sequence[Segment], known: Sequence[Voice]) -> tuple[list[int], list[Voice]]:
    places: list[int] = []
    voices = list(known)
    for start in range(0, len(segments), _AT_ONCE):
        some = segments[start : start + _AT_ONCE]
        found = _grouped(some, voices)
        for at in range(len(some)):
            # One that is too short to tell goes with the nearest in time.
            nearest = min(found, key=lambda it: _gap(some[at], some[it]), default=None)
            places.append(0 if nearest is None else found[at if at in found else nearest])
    return places, voices or ([Voice((), 0)] if segments else [])


def _gap(one: Segment, other: Segment) -> float:
    return max(one.start - other.end, other.start - one.end)


def _grouped(segments: Sequence[Segment], voices: list[Voice]) -> dict[int, int]:
    """By the places of the segments that can be told. It brings `voices` up to date."""
    # After a change of model, earlier timbres cannot be compared.
    size = next((len(it.timbre) for it in reversed(segments) if it.timbre), None)
    told = [at for at, it in enumerate(segments) if len(it.timbre) == size]
    old = [at for at, it in enumerate(voices) if len(it.timbre) == size]
    if not told:
        return {}
    long = [at for at in told if segments[at].end - segments[at].start >= _LEAST]
    found = _joined(segments, long or ([] if old else told[:1]), voices, old)
    means = {place: np.array(it.timbre) for place, it in enumerate(voices) if len(it.timbre) == size}
    for at in set(told) - found.keys():
        found[at] = min(means, key=lambda place: float(np.square(means[place] - segments[at].timbre).sum()))
    return found


def _joined(
    segments: Sequence[Segment], told: list[int], voices: list[Voice], old: list[int]
) -> dict[int, int]:
    means = np.array([*(voices[at].timbre for at in old), *(segments[at].timbre for at in told)])
    seconds = np.array(
        [*(voices[at].seconds for at in old), *(segments[at].end - segments[at].start for at in told)]
    )
    groups = {row: [row] for row in range(len(means))}
    while len(rows := np.array(list(groups))) > 1:
        own, squares = means[rows], np.square(means[rows]).sum(axis=1)
        distances = squares[:, None] + squares - 2 * own @ own.T
        chance = 1 / seconds[rows][:, None] + 1 / seconds[rows]
        # Two known voices have their labels already.
        allowed = np.triu(np.ones_like(distances, bool), 1) & (rows >= len(old))
        if not (near := allowed & (distances < 1 + _CHANCE * chance)).any():
            break
        one, other = rows[list(divmod(int(np.where(near, distances / chance, np.inf).argmin()), len(rows)))]
        means[one] = np.average(means[[one, other]], axis=0, weights=seconds[[one, other]])
        seconds[one] += seconds[other]
        groups[one] += groups.pop(other)
    found: dict[int, int] = {}
    if voices == [Voice((), 0)]:
        voices.clear()
    for row, members in groups.items():
        place = old[row] if row < len(old) else len(voices)
        voices[place : place + 1] = [Voice(tuple(means[row].tolist()), float(seconds[row]))]
        found |= {told[member - len(old)]: place for member in members if member >= len(old)}
    return found
