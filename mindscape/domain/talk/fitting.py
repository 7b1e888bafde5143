"""Shortening a JSON value until it fits. It stays JSON, and each cut is marked where it is."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from mindscape.domain.talk.cuts import CUT, cut, left_out

_USUAL_TEXT = 700
_FEWEST_KEYS = 40
_STEPS = (
    *((longest, 200) for longest in (6000, 3000, 1500)),
    *((_USUAL_TEXT, most) for most in (200, 100, 70, 50, 35, 25, 18, 12, 8, 5)),
    *((300, 5), (300, 3), (100, 3), (100, 1), (40, 1)),
)
"""The longest text and the most entries of a list. Long texts give way first, and whole entries later."""


def fitted(value: Any, fits: Callable[[Any], bool], dress: Callable[[str], str] = str) -> Any:
    """`dress` is given each text once it is cut."""
    for longest, most in _STEPS:
        if fits(shorter := _shortened(value, longest, most, dress)):
            return shorter
    return f"{CUT}: all of it, since it has too many fields. Ask for fewer.]"


def _shortened(value: Any, longest: int, most: int, dress: Callable[[str], str]) -> Any:
    def short(it: Any) -> Any:
        if isinstance(it, str):
            return dress(cut(it, longest))
        if isinstance(it, list | tuple):
            return [*map(short, it[:most]), *([left_out(len(it) - most, "entries")] if it[most:] else ())]
        if isinstance(it, dict):
            keys = max(most, _FEWEST_KEYS)
            kept = {dress(cut(key, _USUAL_TEXT)): short(each) for key, each in islice(it.items(), keys)}
            return kept | ({left_out(len(it) - keys, "fields"): None} if len(it) > keys else {})
        return it

    return short(value)
