"""The span that says what an agent was reminded of. It names messages, and quotes none."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from mindscape.domain.spans import SpanKind
from mindscape.domain.testimony import Glimpse

RECALLED = "mindscape.recalled"
SCOPE = "mindscape.scope"
"""The id of the scope asked, by which its erasure finds the queries that nothing answered."""


class Reminder(Struct, frozen=True):
    position: int
    score: float


def as_recall(step: Glimpse, scope: str, reminders: Sequence[Reminder]) -> Glimpse:
    span = msgspec.structs.replace(step.span, kind=SpanKind.MEMORY)
    attributes = {**step.attributes, SCOPE: scope, RECALLED: msgspec.to_builtins(list(reminders))}
    return msgspec.structs.replace(step, span=span, attributes=attributes)


def reminders_in(attributes: Mapping[str, Any]) -> list[Reminder] | None:
    """Any sender may use the attribute's name, for anything."""
    try:
        reminders = msgspec.convert(attributes.get(RECALLED), list[Reminder])
    except msgspec.ValidationError:
        return None
    return [reminder for reminder in reminders if reminder.position > 0]
