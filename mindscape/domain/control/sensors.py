"""What a setpoint can measure. A sensor over a feed that exists is one line of `SENSORS`."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from mindscape.domain.control.results import CheckKind
from mindscape.domain.instants import DAY


class Feed(Enum):
    """A kind of sample: what one piece of evidence is called, and the keys that can narrow it."""

    CHECKS = ("result", "check", "project")
    FIRST_ATTEMPTS = ("first attempt", "check", "project")
    TESTS = ("test", "check", "project")
    NUMBERS = ("number", "check", "project")
    TOOL_CALLS = ("tool call", "tool", "project")
    COSTS = ("priced call", "model", "project")
    RUN_COSTS = ("run", "model", "project")
    REQUESTS = ("request", "action")
    DECISIONS = ("decision", "action")
    OUTCOMES = ("outcome", "action")

    def __init__(self, evidence: str, subject: str, *others: str) -> None:
        self.evidence, self.subject, self.keys = evidence, subject, ("agent", subject, *others)


class Sample(NamedTuple):
    """Pieces of evidence that fell into one bucket of time and are alike in all that narrows them."""

    bucket: int
    agent: str | None
    subject: str | None
    amount: Decimal
    """How many of them passed or failed, or the sum of their numbers."""
    pieces: int
    project_key: str | None = None
    kind: str | None = None
    service: str | None = None
    run_id: str | None = None
    last: tuple[Decimal, ...] = ()
    """The time, position and number of the latest."""


class Summary(Enum):
    MEAN = auto()
    LATEST = auto()
    PER_DAY = auto()
    PER_RUN = auto()


class Unit(StrEnum):
    SHARE = "share"
    USD = "usd"
    NUMBER = "number"


@dataclass(frozen=True)
class Sensor:
    meaning: str
    feed: Feed
    wanted: str | None
    """What a target without a comparison means; None where that cannot be known."""
    unit: Unit = Unit.SHARE
    summary: Summary = Summary.MEAN
    kind: CheckKind | None = None

    def read(self, samples: Sequence[Sample], window: int) -> tuple[Decimal | None, int]:
        """The value, and how much evidence it rests on."""
        if self.summary is Summary.PER_RUN:
            evidence = len({sample.run_id for sample in samples})
        else:
            evidence = sum(sample.pieces for sample in samples)
        if evidence <= 0:
            return None, 0
        if self.summary is Summary.LATEST:
            return max(sample.last for sample in samples)[-1], evidence
        total = sum((sample.amount for sample in samples), Decimal(0))
        return total * DAY / window if self.summary is Summary.PER_DAY else total / evidence, evidence


SENSORS = {
    "pass_at_1": Sensor("Checks that passed at the first attempt", Feed.FIRST_ATTEMPTS, ">="),
    "gate_pass_rate": Sensor("Checks that passed, at any attempt", Feed.CHECKS, ">="),
    "test_pass_rate": Sensor("Single tests that passed", Feed.TESTS, ">=", kind=CheckKind.TEST),
    "ci_pass_rate": Sensor("CI jobs that passed", Feed.CHECKS, ">=", kind=CheckKind.CI),
    "lint_pass_rate": Sensor("Linter runs that passed", Feed.CHECKS, ">=", kind=CheckKind.LINT),
    "review_pass_rate": Sensor("Reviews that passed", Feed.CHECKS, ">=", kind=CheckKind.REVIEW),
    "reported": Sensor("The latest number reported", Feed.NUMBERS, None, Unit.NUMBER, Summary.LATEST),
    "reported_mean": Sensor("The mean of the numbers reported", Feed.NUMBERS, None, Unit.NUMBER),
    "tool_error_rate": Sensor("Tool calls that failed", Feed.TOOL_CALLS, "<="),
    "cost_per_day": Sensor("Model calls' cost in a day", Feed.COSTS, "<=", Unit.USD, Summary.PER_DAY),
    "cost_per_run": Sensor("Model calls' cost in a run", Feed.RUN_COSTS, "<=", Unit.USD, Summary.PER_RUN),
    "cost_per_call": Sensor("The cost of one model call", Feed.COSTS, "<=", Unit.USD),
    "approval_rate": Sensor("Decisions that were approvals", Feed.DECISIONS, ">="),
    "action_failure_rate": Sensor("Actions that ended in failure", Feed.OUTCOMES, "<="),
    "block_rate": Sensor("Requests to act that a hard gate blocked", Feed.REQUESTS, "<="),
}
