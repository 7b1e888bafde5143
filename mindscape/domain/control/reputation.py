"""A beta reputation that fades. docs/reference/actions.md gives the formula."""

from bisect import bisect_left
from enum import StrEnum

from msgspec import Struct

from mindscape.domain.instants import DAY

GOOD_HALF_LIFE = 90 * DAY
BAD_HALF_LIFE = 180 * DAY
PERCENTILE = 0.05


class Word(StrEnum):
    """What was last said of an action. An agent's own report of success is none."""

    APPROVED = "approved"
    EDITED = "edited"
    REJECTED = "rejected"
    FAILED = "failed"
    ENDORSED = "endorsed"
    FAULTED = "faulted"
    SNOOZED = "snoozed"


WEIGHTS = {
    Word.APPROVED: (3, 0),
    Word.EDITED: (1, 1),
    Word.REJECTED: (0, 3),
    Word.FAILED: (0, 9),
    Word.ENDORSED: (3, 0),
    Word.FAULTED: (0, 3),
    Word.SNOOZED: (1, 1),
}
"""Good and bad."""


class Said(Struct, frozen=True):
    word: Word
    at_us: int


class Reputation(Struct, frozen=True):
    """The evidence as it weighed at one instant."""

    good: float = 0.0
    bad: float = 0.0
    at_us: int = 0

    def faded(self, now: int) -> "Reputation":
        age = max(0, now - self.at_us)
        good, bad = self.good * 0.5 ** (age / GOOD_HALF_LIFE), self.bad * 0.5 ** (age / BAD_HALF_LIFE)
        return Reputation(good, bad, self.at_us + age)

    def hearing(self, said: Said, replaced: Said | None) -> "Reputation":
        """What is left of the word that it replaces is taken out, so that each action counts once."""
        before, (good, bad) = self.faded(said.at_us), WEIGHTS[said.word]
        gone = Reputation() if replaced is None else Reputation(*WEIGHTS[replaced.word], replaced.at_us)
        gone = gone.faded(said.at_us)
        return Reputation(_less(before.good, gone.good) + good, _less(before.bad, gone.bad) + bad, said.at_us)

    @property
    def score(self) -> float:
        if not self.bad:
            return float(PERCENTILE ** (1 / (1 + self.good)))
        # A third of a second to import, which most commands never need.
        from scipy.special import betaincinv

        return float(betaincinv(1 + self.good, 1 + self.bad, PERCENTILE))

    def approvals_until(self, mark: float) -> int:
        """How many more approvals, given now, would bring the score to a mark below 1."""

        def suffice(count: int) -> bool:
            return Reputation(self.good + count * WEIGHTS[Word.APPROVED][0], self.bad).score >= mark

        return bisect_left(range(2**40), True, key=suffice)


def _less(total: float, part: float) -> float:
    """Without the dust that rounding leaves when the part is all there was."""
    return rest if (rest := total - part) > 1e-9 else 0.0
