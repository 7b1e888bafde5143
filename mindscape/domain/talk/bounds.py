"""Keeping a bundle within its bounds, however much is selected."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from mindscape.domain.talk.bundle import Bundle, Listed, Thing, listed
from mindscape.domain.talk.cuts import CUT, cut

LONGEST_BUNDLE = 12_000


class Room(NamedTuple):
    text: int
    """Characters of an input or an output."""
    items: int
    """Of a list of steps."""


_ROOMS = (
    *(Room(2000, 5), Room(1000, 5), Room(400, 5), Room(1000, 3), Room(400, 3)),
    *(Room(400, 2), Room(200, 2), Room(200, 1), Room(200, 0), Room(60, 0)),
)
"""Texts give way first: what was read for an item erases the turn with it, whether it is shown or not."""

_TEXTS = {"screen": 2, "input": 1, "output": 1, "reason": 0.5, "error": 0.5, "says": 0.5, "problem": 0.5}
_NAMES = ("name", "subject")
_SHORTEST, _LONGEST_NAME = 60, 200
_BARE = f"{CUT}: its details, since so much is selected]"


def items_for(selected: int) -> int:
    """How many steps of each list are worth reading."""
    return 5 if selected <= 1 else 2 if selected == 2 else 1 if selected <= 4 else 0


def fitted(bundle: Bundle) -> Bundle:
    """Its texts must still be whole. Only keys are never cut."""
    for room in _ROOMS:
        found: Bundle = _within(bundle, room)
        if _size(found) <= LONGEST_BUNDLE:
            return found
    things = list(found.selection)
    for strip in (_outline, _bare):
        for place in reversed(range(len(things))):
            things[place] = strip(things[place])
            if _size(found := replace(found, selection=tuple(things))) <= LONGEST_BUNDLE:
                return found
    return found


def _size(bundle: Bundle) -> int:
    """As a prompt has it, where each `<` is an escape."""
    text = msgspec.json.encode(bundle).decode()
    return len(text) + 5 * text.count("<")


def _within(value: Any, room: Room, field: str = "") -> Any:
    if isinstance(value, str) and field in _TEXTS:
        return cut(value, max(_SHORTEST, int(room.text * _TEXTS[field])))
    if isinstance(value, str) and field in _NAMES:
        return cut(value, min(_LONGEST_NAME, room.text))
    if isinstance(value, tuple):
        return tuple(_within(each, room) for each in value)
    if isinstance(value, Listed):
        # Sentences and keys say more than a step, in less room.
        most = room.items if field in ("before", "after", "within", "failures") else 3 * room.items + 1
        return listed(value.of, _within(value.shown[:most], room), value.total)
    if isinstance(value, Struct):
        parts = {name: part for name in value.__struct_fields__ if (part := getattr(value, name))}
        return replace(value, **{name: _within(part, room, name) for name, part in parts.items()})
    return value


def _outline(thing: Thing) -> Thing:
    kept = ("what", "status", "duration_ms", "error", "figures", "usual")
    return replace(_bare(thing), **{name: getattr(thing, name) for name in kept})


def _bare(thing: Thing) -> Thing:
    return Thing(thing.key, thing.kind, thing.name, thing.found, _BARE if thing.found else thing.problem)
