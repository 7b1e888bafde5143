"""Telling the examples of one pattern from all others, by kernel ridge regression on meaning and wording.

The nearest example will not do: a sentence vector says what a turn is about, more than how it is put.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mindscape.domain.talk.patterns.markers import words_of
from mindscape.domain.talk.patterns.matching import ORDINARY, Likeness

_WORDING, _RIDGE = 2.0, 1.0
_STEM = 6
_FEWEST = 20
"""A text counts as having so many features at least, or one word would decide a short one."""
_MANY = 20
"""Where a pattern has fewer examples, each weighs more."""

Examples = tuple[Sequence[str], NDArray[np.float32]]
"""Texts, and a vector of unit length for each."""


def _features(text: str) -> set[str]:
    stems = [word[:_STEM] for word in words_of(text).split()]
    return {*stems, *map(" ".join, pairwise(stems))}


class Judge:
    def __init__(self, examples: Mapping[str, Examples]) -> None:
        self._ids = list(examples)
        features = [_features(text) for texts, _ in examples.values() for text in texts]
        vectors = np.vstack([rows for _, rows in examples.values()])
        holders = defaultdict(list)
        for row, own in enumerate(features):
            for feature in own:
                holders[feature].append(row)
        self._holders = dict(holders)
        self._scales = np.array([max(_FEWEST, len(own)) ** -0.5 for own in features], np.float32)
        kernel = vectors @ vectors.T + _WORDING * np.array([self._overlaps(own) for own in features])
        sizes = np.array([len(texts) for texts, _ in examples.values()])
        labels = np.repeat(np.eye(len(examples)), sizes, axis=0)
        ridges = np.repeat(_RIDGE * np.minimum(1, sizes / _MANY), sizes)
        self._weights = np.linalg.solve(kernel + np.diag(ridges), labels)
        self._directions = vectors.T @ self._weights

    def _overlaps(self, features: set[str]) -> NDArray[np.float32]:
        """The cosine of a text's wording with each example's."""
        rows = np.array([row for feature in features for row in self._holders.get(feature, ())], int)
        shared = np.bincount(rows, minlength=len(self._scales)).astype(np.float32)
        return np.asarray(shared * self._scales * max(_FEWEST, len(features)) ** -0.5, np.float32)

    def likeness(self, text: str, vector: NDArray[np.float32]) -> Likeness:
        scores = vector @ self._directions + _WORDING * self._overlaps(_features(text)) @ self._weights
        by_id = dict(zip(self._ids, scores.tolist(), strict=True))
        return Likeness(by_id, by_id.pop(ORDINARY))
