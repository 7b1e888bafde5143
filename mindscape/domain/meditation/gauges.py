"""The measure by which a change is judged. For each, less is better."""

import math
from collections.abc import Sequence
from enum import StrEnum
from statistics import fmean, pvariance

from msgspec import Struct

FEWEST_CASES = 5
_SURE = 1.645
"""Standard errors: one chance in twenty."""
_NOTICEABLE = 0.15


class Measure(StrEnum):
    FAILURES = "failures"
    SECONDS = "seconds"
    TURN_SECONDS = "turn_seconds"
    REPEATS = "repeats"
    COST = "cost"
    BYPASSES = "bypasses"
    RECURRENCE = "recurrence"
    REFUSALS = "refusals"
    CORRECTIONS = "corrections"
    REVIVALS = "revivals"
    BACKUP_WAIT = "backup_wait"
    COMPLAINTS = "complaints"
    HARM = "harm"

    @property
    def heading(self) -> str:
        return _HEADINGS[self]

    def worded(self, mean: float) -> str:
        if self is Measure.COST:
            return f"${mean:.4f}"
        timed = self in (Measure.SECONDS, Measure.TURN_SECONDS, Measure.BACKUP_WAIT)
        return f"{mean:,.1f} s" if timed else f"{mean:.0%}"


_HEADINGS = {
    Measure.FAILURES: "calls that fail",
    Measure.SECONDS: "the mean time of the step",
    Measure.TURN_SECONDS: "the mean time of a turn",
    Measure.REPEATS: "calls that repeat another",
    Measure.COST: "the mean cost of a model call",
    Measure.BYPASSES: "runs that go round a check",
    Measure.RECURRENCE: "runs with the mistake",
    Measure.REFUSALS: "actions rejected, faulted or failed",
    Measure.CORRECTIONS: "new entities that you had to correct",
    Measure.REVIVALS: "archived messages that were needed again",
    Measure.BACKUP_WAIT: "the night's wait for its backup",
    Measure.COMPLAINTS: "turns that complain of the style",
    Measure.HARM: "turns that fail or displease you",
}


class Gauge(Struct, frozen=True, omit_defaults=True):
    measure: Measure
    keys: tuple[str, ...] = ()
    """Names of tools or actions, or ids of steps or commands. Without any, all count."""


class Reading(Struct, frozen=True):
    cases: int = 0
    mean: float = 0
    variance: float = 0


def reading_of(samples: Sequence[float]) -> Reading:
    return Reading(len(samples), fmean(samples), pvariance(samples)) if samples else Reading()


class Outcome(StrEnum):
    KEPT = "kept"
    NO_EFFECT = "no_effect"
    REVERT = "revert"


class Comparison(Struct, frozen=True):
    before: Reading
    after: Reading

    @property
    def is_sound(self) -> bool:
        return self.before.cases > 0 and self.after.cases >= FEWEST_CASES

    @property
    def direction(self) -> int:
        """1 for worse and -1 for better, if the difference is both sure and large enough to notice."""
        if not self.is_sound:
            return 0
        before, after = self.before, self.after
        error = math.sqrt(before.variance / before.cases + after.variance / after.cases)
        difference = after.mean - before.mean
        if abs(difference) <= max(_SURE * error, _NOTICEABLE * before.mean):
            return 0
        return 1 if difference > 0 else -1


def outcome_of(aim: Comparison, harm: Comparison) -> Outcome:
    """No saving makes up for work that has become worse."""
    if 1 in (aim.direction, harm.direction):
        return Outcome.REVERT
    return Outcome.KEPT if aim.direction else Outcome.NO_EFFECT
