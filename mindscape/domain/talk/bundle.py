"""The context bundle: all that the assistant is told about what the asker points at."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Generic, TypeVar

from msgspec import Struct

from mindscape.domain.talk.cuts import left_out
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import Kind

T = TypeVar("T")


class Listed(Struct, Generic[T], frozen=True, omit_defaults=True):
    """What matters most comes first, so a list is cut from its end."""

    of: str
    total: int
    shown: tuple[T, ...]
    cut: str | None = None


def listed(of: str, shown: Sequence[T], total: int = 0) -> Listed[T] | None:
    total = max(total, len(shown))
    mark = left_out(total - len(shown), "of these") if total > len(shown) else None
    return Listed(of, total, tuple(shown), mark) if total else None


class Line(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A sentence. It begins with its subject, if it has one that can be cited."""

    key: str | None = None
    subject: str | None = None
    says: str


class Figures(Struct, frozen=True, omit_defaults=True):
    of: str
    steps: int
    errors: int = 0
    median_ms: float | None = None
    p95_ms: float | None = None
    duration_ms: float | None = None
    """Where they are of one piece of work."""
    key: str | None = None
    model_calls: int = 0
    tool_calls: int = 0
    tokens: int = 0
    cost_usd: Decimal | None = None
    unpriced_calls: int = 0
    cut: str | None = None


class Step(Struct, frozen=True, omit_defaults=True):
    key: str
    name: str
    kind: str
    status: str
    began_at: datetime
    duration_ms: float | None = None
    error: str | None = None
    reason: str | None = None
    usual: Figures | None = None


class Thing(Struct, frozen=True, omit_defaults=True):
    """One thing that is selected. Each kind has the parts that make sense for it."""

    key: str
    kind: Kind
    name: str
    found: bool
    """Whether the log holds it, for this reader and at the instant viewed."""
    problem: str | None = None
    """Why it could not be read."""
    what: str | None = None
    organism: str | None = None
    """The key of the one whose work it is."""
    status: str | None = None
    began_at: datetime | None = None
    duration_ms: float | None = None
    error: str | None = None
    reason: str | None = None
    input: str | None = None
    output: str | None = None
    tokens: int = 0
    facts: Listed[Line] | None = None
    figures: Figures | None = None
    usual: Figures | None = None
    day_before: Figures | None = None
    week_before: Figures | None = None
    anomalies: Listed[Line] | None = None
    slowest: Step | None = None
    failures: Listed[Step] | None = None
    part_of: Step | None = None
    before: Listed[Step] | None = None
    after: Listed[Step] | None = None
    within: Listed[Step] | None = None


class Health(Struct, frozen=True):
    at: datetime
    cpu_percent: int
    memory_percent: int
    disk_percent: int
    projection_lag_ms: int


class System(Struct, frozen=True, omit_defaults=True):
    since: datetime
    until: datetime
    active: Listed[str] | None = None
    health: Listed[Health] | None = None


class Bundle(Struct, frozen=True, omit_defaults=True):
    at: datetime
    """The instant viewed."""
    selection: tuple[Thing, ...] = ()
    system: Listed[System] | None = None
    settings: Listed[Line] | None = None
    happening: tuple[Part, ...] = ()
    """With no selection, for a question about the present."""
    period: Thing | None = None
    """With no selection, for a question about failures or cost."""
    screen: str | None = None
