"""Figures, each beside its target."""

import statistics
import time
from collections.abc import Callable, Sequence


def report(measure: str, figure: str, target: str = "", is_met: bool | None = None) -> None:
    verdict = "" if is_met is None else f"{target}: {'met' if is_met else 'MISSED'}"
    print(f"| {measure} | {figure} | {verdict} |", flush=True)


def timed(work: Callable[[], object], times: int, warm_ups: int = 3) -> list[float]:
    """In milliseconds."""
    taken = []
    for _ in range(warm_ups + times):
        began = time.perf_counter()
        work()
        taken.append((time.perf_counter() - began) * 1000)
    return taken[warm_ups:]


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def spread(milliseconds: Sequence[float]) -> str:
    return f"median {statistics.median(milliseconds):.1f} ms, p95 {p95(milliseconds):.1f} ms"
