"""How a setpoint stands: its sensor's value over a window, against the target and the window before."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from mindscape.domain.control.policy.setpoints import Setpoint
from mindscape.domain.control.sensors import Sample, Unit
from mindscape.domain.instants import DAY, MINUTE
from mindscape.domain.prices import SLOT
from mindscape.domain.wording import counted

_STEPS = 14
"""Points of a series to a window."""
_WINDOWS_PLOTTED = 2


class SetpointStatus(StrEnum):
    MET = "met"
    MISSED = "missed"
    NO_EVIDENCE = "no_evidence"


class Trend(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    STEADY = "steady"


@dataclass(frozen=True)
class Grid:
    """Buckets of time that end with the present quarter-hour, the unit in which usage is rolled up."""

    edges: tuple[int, ...]
    steps: int
    """Buckets to a window."""

    @classmethod
    def of(cls, window: int, now: int, *, plotted: bool) -> "Grid":
        steps, windows = (min(_STEPS, window // SLOT), _WINDOWS_PLOTTED + 1) if plotted else (1, 2)
        end = now // SLOT * SLOT + SLOT
        back = range(steps * windows, -1, -1)
        return cls(tuple((end - step * window // steps) // SLOT * SLOT for step in back), steps)


@dataclass(frozen=True)
class Point:
    """The window that ends at an instant."""

    at: int
    value: Decimal | None
    evidence: int
    status: SetpointStatus


def points_of(setpoint: Setpoint, grid: Grid, samples: Sequence[Sample], now: int) -> list[Point]:
    """Oldest first. Bucket n ends at edge n."""
    points = []
    for end in range(grid.steps, len(grid.edges)):
        within = [sample for sample in samples if end - grid.steps < sample.bucket <= end]
        value, evidence = setpoint.sensor.read(within, setpoint.window)
        if value is None or evidence < setpoint.min_evidence:
            value, status = None, SetpointStatus.NO_EVIDENCE
        else:
            status = SetpointStatus.MET if setpoint.is_met_by(value) else SetpointStatus.MISSED
        points.append(Point(min(grid.edges[end], now), value, evidence, status))
    return points


@dataclass(frozen=True)
class Measured:
    policy: str
    setpoint: Setpoint
    before: Point
    present: Point

    @property
    def status(self) -> SetpointStatus:
        return self.present.status

    @property
    def drift(self) -> Decimal | None:
        return None if self.present.value is None else self.present.value - self.setpoint.target

    @property
    def change(self) -> Decimal | None:
        if self.present.value is None or self.before.value is None:
            return None
        return self.present.value - self.before.value

    @property
    def trend(self) -> Trend | None:
        if not self.change:
            return None if self.change is None else Trend.STEADY
        return Trend.BETTER if (self.change > 0) == self.setpoint.comparison.startswith(">") else Trend.WORSE

    @property
    def summary(self) -> str:
        setpoint, (value, evidence) = self.setpoint, (self.present.value, self.present.evidence)
        days, rest = divmod(setpoint.window, DAY)
        window = counted(setpoint.window // (60 * MINUTE), "hour") if rest else counted(days, "day")
        basis = f"{counted(evidence, setpoint.sensor.feed.evidence)} in {window}"
        if value is None:
            needed = f", and it needs {setpoint.min_evidence:,}" if evidence else ""
            return f"{setpoint.id} has {'too little' if evidence else 'no'} evidence: {basis}{needed}."
        # With as many digits as it takes for a near miss not to read as the target itself.
        digits = next((n for n in range(3, 12) if _rounded(value, n) != setpoint.target), 12)
        shown, target = (
            _figure(each, setpoint.sensor.unit) for each in (_rounded(value, digits), setpoint.target)
        )
        return (
            f"{setpoint.id} is {self.status}: {shown}, wanted {setpoint.comparison} {target}, from {basis}."
        )


def _rounded(value: Decimal, digits: int) -> Decimal:
    return Decimal(f"{value:.{max(digits, value.adjusted() + 3) if abs(value) >= 1 else digits}g}")


def _figure(value: Decimal, unit: Unit) -> str:
    number = (value * 100 if unit is Unit.SHARE else value).normalize()
    if unit is Unit.USD:
        return f"${number:,.2f}" if number * 100 == int(number * 100) else f"${number:,f}"
    return f"{number:,f}{'%' if unit is Unit.SHARE else ''}"
