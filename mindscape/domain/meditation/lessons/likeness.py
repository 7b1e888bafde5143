"""Which short texts say the same thing, by their words and, where there are vectors, by their meaning."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from mindscape.domain.memory.recall.terms import terms_of

T = TypeVar("T")

Cosine = Callable[[str, str], float]

_EMPTY = frozenset(
    terms_of(
        """please ok okay yes yeah thanks hey let lets use used doesnt instead never always stop dont didnt
        told tell said say ask asked forgot forget remember keep wrong right still need want make sure
        time like thing really first already now one get go try project repo code every many much way ever"""
    )
)
_ALIKE = 0.3
_SAME_MEANING, _SAME_SUBJECT = 0.62, 0.25


@lru_cache(maxsize=8192)
def terms_in(text: str) -> frozenset[str]:
    """Those that tell what it is about."""
    return frozenset(terms_of(text.replace("n't", "nt").replace("n\u2019t", "nt"))) - _EMPTY


def are_alike(one: str, other: str, least: float = _ALIKE, cosine: Cosine | None = None) -> bool:
    first, second = terms_in(one), terms_in(other)
    overlap = 2 * len(first & second) / max(1, len(first) + len(second))
    if cosine is None:
        return overlap >= least
    near = cosine(one, other)
    return near >= _SAME_MEANING or (overlap >= least and near >= _SAME_SUBJECT)


def fits(text: str, group: Sequence[str], least: float = _ALIKE, cosine: Cosine | None = None) -> bool:
    """It must be like half of the group, so that a chain of likenesses does not join two subjects."""
    return bool(group) and 2 * sum(are_alike(text, it, least, cosine) for it in group[:8]) >= len(group[:8])


def clusters(
    items: Sequence[T], texts: Sequence[str], least: float = _ALIKE, cosine: Cosine | None = None
) -> list[list[T]]:
    groups: list[tuple[list[T], list[str]]] = []
    having = defaultdict[str, set[int]](set)
    for item, text in zip(items, texts, strict=True):
        near = range(len(groups)) if cosine else _sharing(terms_in(text), having, least)
        place = next((at for at in near if fits(text, groups[at][1], least, cosine)), len(groups))
        if place == len(groups):
            groups.append(([], []))
        groups[place][0].append(item)
        groups[place][1].append(text)
        for term in terms_in(text):
            having[term].add(place)
    return [own for own, _ in groups]


def _sharing(terms: frozenset[str], having: Mapping[str, set[int]], least: float) -> list[int]:
    """A text that is alike has so many of its terms that the commonest need not be looked up."""
    needed = max(1, math.floor(least * len(terms) / (2 - least)))
    rarest = sorted((having.get(term, set()) for term in terms), key=len)[: len(terms) - needed + 1]
    return sorted(set[int]().union(*rarest))
