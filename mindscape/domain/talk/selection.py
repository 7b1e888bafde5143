"""What can be pointed at, and its key: the same text as in the page's address."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.text import MAX_NAME

MOST_SELECTED = 12


class Kind(StrEnum):
    ORGANISM = "organism"
    CURRENT = "current"
    PORTAL = "portal"
    SPAN = "span"
    TRACE = "trace"
    RUN = "run"
    EVENT = "event"
    ACTION = "action"
    ENTITY = "entity"
    PERIOD = "period"


FORMS = (
    "organism:ID, current:SOURCE:TARGET, portal:ID, span:TRACE:SPAN, trace:ID, run:ID, event:POSITION, "
    "action:ID, entity:SCOPE:ID or period:FROM:TO, in milliseconds since 1970"
)

_NAME, _TRACE, _MILLIS = rf"(?s:.{{1,{4 * MAX_NAME}}})", "[0-9a-f]{32}", "[0-9]{1,14}"
_PARTS = {
    Kind.CURRENT: (_NAME, _NAME),
    Kind.SPAN: (_TRACE, "[0-9a-f]{16}"),
    Kind.TRACE: (_TRACE,),
    Kind.EVENT: ("[1-9][0-9]{0,17}",),
    Kind.ENTITY: (_NAME, "[0-9a-f]{16}"),
    Kind.PERIOD: (_MILLIS, _MILLIS),
}


@dataclass(frozen=True)
class Selected:
    """Micro-steps, bubbles and ghosts are spans or actions, and a message is an event."""

    kind: Kind
    parts: tuple[str, ...]

    @property
    def key(self) -> str:
        return key_of(self.kind, *self.parts)


def key_of(kind: Kind, *parts: str | int) -> str:
    return ":".join([kind, *(str(part).replace("%", "%25").replace(":", "%3A") for part in parts)])


def selected_by(key: str) -> Selected | None:
    name, *escaped = key.split(":")
    if name not in set(Kind):
        return None
    kind, parts = Kind(name), tuple(part.replace("%3A", ":").replace("%25", "%") for part in escaped)
    shapes = _PARTS.get(kind, (_NAME,))
    if len(parts) != len(shapes) or not all(map(re.fullmatch, shapes, parts)):
        return None
    return None if kind is Kind.PERIOD and int(parts[0]) >= int(parts[1]) else Selected(kind, parts)


def checked_selection(keys: Sequence[str]) -> tuple[Selected, ...]:
    if len(keys) > MOST_SELECTED:
        raise LimitExceeded(f"Select at most {MOST_SELECTED} things.", field="about")
    selection = []
    for place, key in enumerate(keys):
        if (selected := selected_by(key)) is None:
            raise Refused(f"{key[:80]!r} selects nothing. Give {FORMS}.", field=f"about.{place}")
        selection.append(selected)
    return tuple(dict.fromkeys(selection))
