"""Figures over steps, and what counts as unusual."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from mindscape.domain.spans import SpanKind
from mindscape.domain.talk.bundle import Figures
from mindscape.domain.talk.cuts import CUT
from mindscape.domain.usage import Usage

ENOUGH = 3
"""Fewer steps, or quarter-hours, do not say what is usual."""

OUTLYING = 3
"""Times the median."""

_LEAST_EXCESS_MS = 100
_LEAST_EXCESS_USD = Decimal("0.05")
_WHOLES = frozenset({SpanKind.PROMPT, SpanKind.COMMAND, SpanKind.AGENT, SpanKind.MILESTONE})


class Timed(NamedTuple):
    """A span by its numbers alone."""

    parts: tuple[int, ...]
    kind: str
    start_us: int
    ms: float | None
    """None until it has ended."""
    failed: bool


class Sample(NamedTuple):
    spans: Sequence[Timed]
    """The latest first."""
    is_whole: bool = True


def figures_of(of: str, sample: Sample) -> Figures:
    lengths = sorted(it.ms for it in sample.spans if it.ms)
    return Figures(
        of,
        len(sample.spans),
        sum(it.failed for it in sample.spans),
        round(median(lengths), 1) if lengths else None,
        round(_p95(lengths), 1) if lengths else None,
        cut=None if sample.is_whole else f"{CUT}: only the latest steps are counted]",
    )


def _p95(ordered: Sequence[float]) -> float:
    return ordered[math.ceil(0.95 * len(ordered)) - 1]


def with_usage(figures: Figures, usage: Usage) -> Figures:
    cost = usage.cost_usd if usage.llm_calls else None
    return replace(
        figures,
        model_calls=usage.llm_calls,
        tool_calls=usage.tool_calls,
        tokens=usage.tokens,
        cost_usd=None if cost is None else round(cost, 4),
        unpriced_calls=usage.unpriced_calls,
    )


def longest(spans: Sequence[Timed]) -> list[Timed]:
    """A turn lasts as long as its steps together, so it comes after them."""
    return sorted((it for it in spans if it.ms), key=lambda it: (it.kind in _WHOLES, -(it.ms or 0)))


def ratio_to(usual: Figures | None, ms: float | None) -> float | None:
    if ms is None or usual is None or usual.steps < ENOUGH or not usual.median_ms:
        return None
    return ms / usual.median_ms


def is_outlier(ms: float | None, usual: Figures | None) -> bool:
    if (ratio := ratio_to(usual, ms)) is None or usual is None or ms is None:
        return False
    return ratio >= OUTLYING and ms > (usual.p95_ms or 0) and ms - ms / ratio >= _LEAST_EXCESS_MS


class Spike(NamedTuple):
    slot_us: int
    cost: Decimal
    usual: Decimal


def spikes(costs: Mapping[int, Decimal], earlier: Sequence[Decimal]) -> list[Spike]:
    """Of quarter-hours, against earlier ones that cost anything. The dearest first."""
    paid = sorted(cost for cost in earlier if cost > 0)
    if len(paid) < ENOUGH:
        return []
    usual = median(paid)
    bar = max(OUTLYING * usual, usual + _LEAST_EXCESS_USD, paid[math.ceil(0.95 * len(paid)) - 1])
    return sorted((Spike(*it, usual) for it in costs.items() if it[1] > bar), key=lambda it: -it.cost)
