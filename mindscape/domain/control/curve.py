"""A score over time: it leaps at each piece of evidence, and drifts as the evidence fades."""

from collections.abc import Iterator, Sequence

from mindscape.domain.control.reputation import Reputation

STEPS = 200


def score_curve(changes: Sequence[tuple[int, Reputation]], until: int) -> Iterator[tuple[int, float]]:
    """Instants with scores, from instants with what each left, oldest first. A leap is two at one instant."""
    if not changes:
        return
    step = max(1, (until - changes[0][0]) // STEPS)
    ends = [*(at for at, _ in changes[1:]), until]
    for (start, reputation), end in zip(changes, ends, strict=True):
        for at in (*range(start, end, step), max(start, end)):
            yield at, reputation.faded(at).score
