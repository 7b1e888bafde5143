"""The folds that a projector keeps between batches, for what they have cached."""

import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field

from mindscape.projections.folding import Fold, Projection

_LEAST, _MOST = 200, 30_000
"""What one workspace's folds weigh, in events folded. By the second, their own limits hold them."""

_IN_ALL = 3 * _MOST


@dataclass
class _Kept:
    since: int
    weight: int = 0
    folds: dict[str, tuple[int, Fold]] = field(default_factory=dict)
    """By projection, each with the position that it has reached."""


class KeptFolds:
    """Those of the workspace that was quiet longest go first, so memory does not grow with workspaces."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, _Kept] = OrderedDict()
        self._weight = 0
        self._keeping = threading.Lock()

    def take(self, workspace: str, projection: Projection, after: int) -> Fold:
        """It is put back only after a commit, since its caches hold what it has written."""
        kept = self._kept.get(workspace)
        reached, fold = kept.folds.pop(projection.name, (None, None)) if kept else (None, None)
        return projection.fold() if fold is None or reached != after else fold

    def keep(self, workspace: str, folds: Mapping[str, Fold], after: int, upto: int) -> None:
        with self._keeping:
            kept = self._kept.setdefault(workspace, _Kept(after))
            self._kept.move_to_end(workspace)
            kept.folds |= {name: (upto, fold) for name, fold in folds.items()}
            kept.since = min(kept.since, after)
            weight = min(max(upto - kept.since, kept.weight, _LEAST), _MOST)
            self._weight, kept.weight = self._weight + weight - kept.weight, weight
            while self._weight > _IN_ALL:
                self._weight -= self._kept.popitem(last=False)[1].weight
