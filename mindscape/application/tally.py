"""What one server has done since it started. Plain numbers, since every request passes here."""

import threading
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field

BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0)
"""In seconds."""


@dataclass
class Durations:
    counts: list[int] = field(default_factory=lambda: [0] * (len(BOUNDS) + 1))
    """Up to each bound, from the one before it; then beyond the last."""
    seconds: float = 0.0


class Tally:
    """All but `ingested` belongs to the event loop."""

    def __init__(self) -> None:
        self.requests: Counter[tuple[str, str, int]] = Counter()
        self.durations: dict[tuple[str, str], Durations] = defaultdict(Durations)
        self.subscriptions: Counter[str] = Counter()
        self.graphql_errors: Counter[str] = Counter(INTERNAL=0)
        self._ingested: Counter[tuple[str, str]] = Counter()
        self._lock = threading.Lock()

    def answered(self, method: str, route: str, status: int, seconds: float) -> None:
        self.requests[method, route, status] += 1
        durations = self.durations[method, route]
        durations.counts[bisect_left(BOUNDS, seconds)] += 1
        durations.seconds += seconds

    def ingest(self, workspace: str, added: int, known: int, refused: int) -> None:
        with self._lock:
            for outcome, count in (("added", added), ("known", known), ("refused", refused)):
                self._ingested[workspace, outcome] += count

    def ingested(self) -> dict[tuple[str, str], int]:
        with self._lock:
            return dict(self._ingested)
