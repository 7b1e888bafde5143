"""Arguments as the owner sees them, and the way back from an edit."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

MASK = "[masked]"

_DEEPEST = 64
_ABSENT: Any = object()


class Unfit(Exception):
    """The arguments that were approved cannot be made into those of a call."""


def snapshot(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A copy as JSON. Nothing is cut or guessed at, since the owner must see just what would be done."""
    if not isinstance(arguments, Mapping):
        raise TypeError(f"Give the arguments as a mapping from their names, not as {_kind(arguments)}.")
    return dict(_copied(arguments, ()))


def same(one: Any, other: Any) -> bool:
    """As JSON values: 5 is 5.0, but 1 is not true."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)


def holds_mask(value: Any) -> bool:
    if isinstance(value, dict):
        return any(MASK in key or holds_mask(item) for key, item in value.items())
    if isinstance(value, list):
        return any(map(holds_mask, value))
    return isinstance(value, str) and MASK in value


def could_show_as(real: Any, shown: Any) -> bool:
    """Whether they differ only where the server masks or mends."""
    if isinstance(shown, str) and any(mark in shown for mark in (MASK, "\u2400", "\ufffd")):
        return isinstance(real, str | list)
    if isinstance(real, dict) and isinstance(shown, dict):
        plain = [key for key in shown if MASK not in key]
        if len(plain) == len(shown) != len(real):
            return False
        return all(could_show_as(real.get(key, _ABSENT), shown[key]) for key in plain)
    if isinstance(real, list) and isinstance(shown, list):
        return len(real) == len(shown) and all(map(could_show_as, real, shown))
    return same(real, shown)


def restored(edited: Any, shown: Any, real: Any, path: tuple[object, ...] = ()) -> Any:
    """`edited`, with the real value wherever the owner left what was `shown`. It never guesses."""
    if same(edited, shown):
        return real
    if all(isinstance(each, dict) for each in (edited, shown, real)) and not holds_mask(list(edited)):
        return {
            key: restored(item, shown.get(key, _ABSENT), real.get(key, _ABSENT), (*path, key))
            if key in real
            else restored(item, _ABSENT, _ABSENT, (*path, key))
            for key, item in edited.items()
        }
    if not holds_mask(edited):
        return edited
    if all(isinstance(each, list) for each in (edited, shown, real)):
        return [_restored_item(edited, place, shown, real, path) for place in range(len(edited))]
    raise Unfit(f"The secret that {MASK} stands for in {_named(path)} cannot be told after the edit.")


def _restored_item(
    edited: list[Any], place: int, shown: list[Any], real: list[Any], path: tuple[object, ...]
) -> Any:
    """Items may have been moved or removed, so a place counts only if no other secret has left its own."""
    item, path = edited[place], (*path, place)
    if not holds_mask(item):
        return item
    others = (at for at, each in enumerate(shown) if at != place and holds_mask(each))
    alike = [real[at] for at, each in enumerate(shown) if same(each, item)]
    if alike and all(same(each, alike[0]) for each in alike):
        return alike[0]
    if len(edited) == len(shown) and all(same(edited[at], shown[at]) for at in others):
        return restored(item, shown[place], real[place], path)
    return restored(item, _ABSENT, _ABSENT, path)


def _copied(value: Any, path: tuple[object, ...]) -> Any:
    if len(path) > _DEEPEST:
        raise TypeError(f"{_named(path[:1])} holds itself, or nests more than {_DEEPEST} levels deep.")
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, list | tuple):
        return [_copied(item, (*path, place)) for place, item in enumerate(value)]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _copied(item, (*path, key)) for key, item in value.items()}
    raise TypeError(
        f"The owner cannot be shown {_named(path)}: {_kind(value)} is not JSON. "
        "Convert it, or name it in a decorator's `describe` or `omit`."
    )


def _named(path: tuple[object, ...]) -> str:
    return f"`{'.'.join(map(str, path))}`" if path else "the arguments"


def _kind(value: object) -> str:
    if isinstance(value, Mapping):
        return "a mapping with keys other than text"
    return str(value) if isinstance(value, float) else f"a value of type {type(value).__name__}"
