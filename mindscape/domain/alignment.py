"""Two runs' steps, laid side by side."""

from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import zip_longest
from typing import NamedTuple


class StepChange(StrEnum):
    SAME = "same"
    OTHER_INPUT = "other_input"
    REPLACED = "replaced"
    ONLY_LEFT = "only_left"
    ONLY_RIGHT = "only_right"


class Step(NamedTuple):
    signature: Hashable
    """Steps are alike if this is."""
    input: str | None
    parts: tuple[int, ...]


class Pair(NamedTuple):
    change: StepChange
    left: Step | None
    right: Step | None

    @property
    def alike(self) -> bool:
        return self.change in (StepChange.SAME, StepChange.OTHER_INPUT)


def align(left: Sequence[Step], right: Sequence[Step]) -> list[Pair]:
    """Steps with the same input anchor the alignment; between those, steps that are only alike."""
    return _aligned(left, right, exactly=True)


def _aligned(left: Sequence[Step], right: Sequence[Step], *, exactly: bool) -> list[Pair]:
    ours, theirs = ([step[: 1 + exactly] for step in steps] for steps in (left, right))
    # difflib begins with the longest match, which may tear apart a beginning that the two share.
    shared = next(
        (i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), min(len(ours), len(theirs))
    )
    pairs = list(map(_pair, left[:shared], right[:shared]))
    left, right = left[shared:], right[shared:]
    for tag, a, b, c, d in SequenceMatcher(
        None, ours[shared:], theirs[shared:], autojunk=False
    ).get_opcodes():
        if tag == "replace" and exactly:
            pairs += _aligned(left[a:b], right[c:d], exactly=False)
        else:
            pairs += [_pair(*both) for both in zip_longest(left[a:b], right[c:d])]
    return pairs


def _pair(left: Step | None, right: Step | None) -> Pair:
    if left is None or right is None:
        return Pair(StepChange.ONLY_RIGHT if left is None else StepChange.ONLY_LEFT, left, right)
    if left.signature != right.signature:
        return Pair(StepChange.REPLACED, left, right)
    return Pair(StepChange.SAME if left.input == right.input else StepChange.OTHER_INPUT, left, right)
