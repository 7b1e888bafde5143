"""Telling when an import floods the log, so that work that can wait keeps out of its way."""

from collections import Counter, deque

from mindscape.domain.memory.messages import MessageRemembered
from mindscape.projections.traces.turns import OBSERVATIONS

_CALM_AFTER = 1.5
"""Seconds without a flood, after which what has waited is worked on."""

_LONGEST_WAIT = 600.0
"""After so long a flood it gets its share anyway."""

_SPANS = 400
"""Within `_CALM_AFTER`, however they are batched. The lane's own steps never come to so many."""

_MESSAGES = 600
"""In one batch, which the listener's seldom match."""


class Tide:
    def __init__(self) -> None:
        self._lately: deque[tuple[float, int]] = deque()
        self._flood_began = self._flood_seen = float("-inf")

    def note(self, projected: Counter[str], now: float) -> None:
        """`projected` is one batch, counted by topic."""
        self._lately.append((now, sum(projected[topic] for topic in OBSERVATIONS)))
        while self._lately[0][0] < now - _CALM_AFTER:
            self._lately.popleft()
        has_spans = self._lately[-1][1] and sum(count for _, count in self._lately) >= _SPANS
        if has_spans or projected[MessageRemembered.topic] >= _MESSAGES:
            if now - self._flood_seen > _CALM_AFTER:
                self._flood_began = now
            self._flood_seen = now

    def is_calm(self, now: float) -> bool:
        return now - self._flood_seen > _CALM_AFTER or now - self._flood_began > _LONGEST_WAIT
