"""Setpoints, with their drift."""

from datetime import datetime
from decimal import Decimal

import strawberry

from mindscape.domain.control.drift import Measured, SetpointStatus, Trend
from mindscape.domain.control.sensors import Unit
from mindscape.domain.instants import SECOND, from_micros
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.scalars import BigInt
from mindscape.projections.control.setpoints import Gauges

describe_enum(
    SetpointStatus,
    "How a value stands to its target.",
    MET="It is within the bound.",
    MISSED="It is outside the bound.",
    NO_EVIDENCE="The window holds nothing to measure, or less than `minEvidence`. That is not a miss.",
)
describe_enum(
    Trend,
    "How a value moved since the window before.",
    BETTER="To the side that the setpoint wants.",
    WORSE="To the other side.",
    STEADY="Not at all.",
)
describe_enum(
    Unit,
    "What a sensor measures in.",
    name="SensorUnit",
    SHARE="From 0 to 1.",
    USD="US dollars.",
    NUMBER="Whatever was reported.",
)


def _float(number: Decimal | None) -> float | None:
    return None if number is None else float(number)


@object_type
class SetpointPoint:
    """A sensor's value over the window that ends at one instant."""

    at: datetime = described("The window's end.")
    value: float | None = described("Null without evidence.")
    evidence: BigInt = described("How many pieces the window holds.")
    status: SetpointStatus = described("Against the target that stands in this mind.")


@object_type
class Setpoint:
    """A sensor and a bound from a policy, measured over the window that ends at this mind's instant."""

    gauges: strawberry.Private[Gauges]
    measured: strawberry.Private[Measured]
    id: str = described("Unique within its policy.")
    policy: str = described("The name of its policy.")
    line: int = described("Where it is in the policy's text.")
    description: str = described("The policy's, or else what the sensor measures.")
    sensor: str = described("Such as `pass_at_1`.")
    unit: Unit = described("Of the target, the value and the drift.")
    scope: str | None = described("What it is narrowed to, such as `agent: coder; project: shop`.")
    window_seconds: int = described("The window's length. It moves on by quarter-hours.")
    comparison: str = described("`>=`, `>`, `<=` or `<`: how the value should stand to the target.")
    target: float = described("The bound.")
    status: SetpointStatus = described("Whether it is met.")
    value: float | None = described("Null without evidence.")
    evidence: BigInt = described("How many pieces the window holds.")
    evidence_noun: str = described("What one piece is, such as `first attempt`.")
    min_evidence: int = described("With fewer pieces there is no value.")
    drift: float | None = described("The value less the target.")
    previous: float | None = described("The value over the window before; null if that has no evidence.")
    change: float | None = described("The value less the previous one.")
    trend: Trend | None = described("Null unless both windows have evidence.")
    summary: str = described("Its status, value, target and evidence in one sentence.")

    @resolver
    async def series(self) -> list[SetpointPoint]:
        """The value as it moved over the last two windows, oldest first. The last is the present one."""
        return [
            SetpointPoint(
                at=from_micros(point.at),
                value=_float(point.value),
                evidence=BigInt(point.evidence),
                status=point.status,
            )
            for point in await self.gauges.series(self.measured.setpoint)
        ]


def _setpoint_type(gauges: Gauges, measured: Measured) -> Setpoint:
    setpoint, sensor = measured.setpoint, measured.setpoint.sensor
    return Setpoint(
        gauges=gauges,
        measured=measured,
        id=setpoint.id,
        policy=measured.policy,
        line=setpoint.line,
        description=setpoint.description or sensor.meaning,
        sensor=setpoint.sensor_name,
        unit=sensor.unit,
        scope=setpoint.scope,
        window_seconds=setpoint.window // SECOND,
        comparison=setpoint.comparison,
        target=float(setpoint.target),
        status=measured.status,
        value=_float(measured.present.value),
        evidence=BigInt(measured.present.evidence),
        evidence_noun=sensor.feed.evidence,
        min_evidence=setpoint.min_evidence,
        drift=_float(measured.drift),
        previous=_float(measured.before.value),
        change=_float(measured.change),
        trend=measured.trend,
        summary=measured.summary,
    )


@object_type
class SetpointReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def setpoints(self) -> list[Setpoint]:
        """The setpoints of the policies that stand. Open to agents, which are meant to steer by them."""
        gauges = Gauges(self.memory.snapshot)
        return [_setpoint_type(gauges, measured) for measured in await gauges.setpoints()]
