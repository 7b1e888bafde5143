"""When a live segment was said, and in which conversation. Omi says neither."""

from collections.abc import Sequence
from typing import NamedTuple

from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.senses.omi.deliveries import Segment
from mindscape.domain.senses.omi.ledger import Fragment

SILENCE = 120
"""Seconds that end a conversation."""

LATE = 60 * SECOND
"""Omi's retries are over within this."""

_OVERLAP = 0.5


class Arrival(NamedTuple):
    fragment: Fragment
    arrived: int


def talk_name(began: int) -> str:
    return f"omi/{from_micros(began):%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z"


def placed(segment: Segment, latest: float, arrived: int, known: Sequence[Arrival]) -> tuple[int, int]:
    """Its conversation and its time. `latest` is where its delivery ends, on Omi's clock."""
    at = arrived - round((latest - segment.start) * SECOND)
    recent = [it for it, then in known if abs(arrived - then) <= SILENCE * SECOND and not it.transcribed]
    if not recent:
        return at, at

    def gap(other: Fragment) -> float:
        return max(segment.start - other.end, other.start - segment.end, 0)

    nearest = min(reversed(recent), key=gap)
    if gap(nearest) > SILENCE:
        # A clock that has gone back tells of a new connection, not of a silence.
        return (recent[-1].talk if segment.start < recent[-1].start else at), at
    foreseen = nearest.at + round((segment.start - nearest.start) * SECOND)
    # A late one fills a gap. One that lies on top of another is on a new clock.
    fits = min(segment.end, nearest.end) - max(segment.start, nearest.start) < _OVERLAP
    return nearest.talk, foreseen if fits and at - LATE <= foreseen <= at else at


def versions(fragment: Fragment, known: Sequence[Arrival]) -> list[Fragment]:
    """Omi sends a segment again as it grows. All its versions, with the one that stands last."""
    found = [
        other
        for other, _ in known
        if (other.slot or other.key, other.talk) == (fragment.slot or fragment.key, fragment.talk)
        and other.start <= fragment.end
        and fragment.start <= other.end
    ]
    return sorted(found, key=lambda it: it.end)
