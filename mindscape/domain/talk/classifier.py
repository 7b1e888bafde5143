"""A linear classifier over words, pairs of words and pieces of words. It needs no embedder."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Label = TypeVar("Label")

_TOKEN = re.compile(r"[^\W_]{1,24}|[:;]-?[()dp]|<3|\.\.\.|[^\w\s,\"]")
_PIECES = (3, 4, 5)


def features_of(text: str) -> dict[str, float]:
    """Each kind has the same length in all, so that the many pieces do not drown the few words."""
    words = _TOKEN.findall(re.sub("['\u2019]", "", text.lower()))
    kinds = (
        {f"w {word}" for word in words},
        {f"p {one} {other}" for one, other in pairwise(["^", *words, "$"])},
        {f"c {piece}" for word in set(words) for piece in _pieces(f"<{word}>")},
    )
    return {feature: 1 / math.sqrt(len(kind)) for kind in kinds for feature in kind}


def _pieces(word: str) -> Iterator[str]:
    return (word[at : at + size] for size in _PIECES for at in range(len(word) - size + 1))


@dataclass(frozen=True)
class Classifier(Generic[Label]):
    labels: Sequence[Label]
    rows: Mapping[str, int]
    """Each known feature's, in `weights`."""
    weights: "NDArray[np.float32]"
    """A column for each label."""
    biases: "NDArray[np.float32]"

    def odds(self, text: str) -> Mapping[Label, float]:
        """They add up to 1."""
        import numpy as np  # Every command imports this module, and few classify.

        known = sorted((self.rows[it], value) for it, value in features_of(text).items() if it in self.rows)
        logits = self.biases + np.array([it for _, it in known]) @ self.weights[[row for row, _ in known]]
        shares = np.exp(logits - logits.max())
        return dict(zip(self.labels, (shares / shares.sum()).tolist(), strict=True))
