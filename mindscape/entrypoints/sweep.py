"""Which workspaces the worker looks at unasked, so that idle ones cost the same however many they are."""

from collections import deque
from collections.abc import Mapping

_RECENT = 8
_IN_TURN = 4


class Sweep:
    """Notifications can be lost, and some work falls due by time alone, mostly soon after an event."""

    def __init__(self) -> None:
        self._heads: dict[str, int] = {}
        """The workspace that changed last comes last."""
        self._turns: deque[str] = deque()

    def due(self, heads: Mapping[str, int]) -> set[str]:
        changed = [name for name, head in heads.items() if self._heads.get(name) != head]
        for name in changed:
            if self._heads.pop(name, None) is None:
                self._turns.append(name)
            self._heads[name] = heads[name]
        self._turns.rotate(_IN_TURN)
        return {*changed, *list(self._heads)[-_RECENT:], *list(self._turns)[:_IN_TURN]}
