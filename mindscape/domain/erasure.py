"""Erasure: the event stays, and says whose content is gone."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from uuid import UUID

from mindscape.domain.errors import Refused
from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id

_MOST = 5000
_LONGEST_TEXT = 10_000


class ContentErased(Payload, frozen=True):
    topic = "content.erased"

    positions: tuple[int, ...]
    searched: int | None = None
    """The last event that was looked at. Those after it are swept as they are projected."""


class ContentBarred(Payload, frozen=True):
    """What was erased from one place, so that it is known again when another witness tells it late."""

    topic = "content.barred"

    place: str
    """The id of a run, or of an end user's traces that name none."""
    searched: int
    fingerprints: tuple[str, ...] = ()
    whole: bool = False
    """All that had begun there by the time of this event."""


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What the owner wants gone. A scope alone means all of it."""

    scope: str | None = None
    keys: Sequence[str] | None = None
    conversation: str | None = None
    run_id: str | None = None
    entity: str | None = None
    text: str | None = None

    def __post_init__(self) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        ways = [name for name in given if name != "scope"]
        if not given:
            raise Refused("Say what to erase: keys, a conversation, a run, an entity, a scope or a text.")
        if len(ways) > 1 or (self.run_id is not None and self.scope is not None):
            raise Refused("Erase in one way at a time. Only a run cannot have a scope.", field=ways[-1])
        # An empty value must not widen the choice to the whole scope.
        for name, value in given.items():
            if not (value.strip() if isinstance(value, str) else value):
                raise Refused("This is empty, so it selects nothing.", field=name)
        if self.entity is not None and not re.fullmatch("[0-9a-f]{16}", self.entity):
            raise Refused(
                "Give the entity's id, not its name. To erase a name, erase by text.", field="entity"
            )
        if len(self.text or "") > _LONGEST_TEXT:
            raise Refused(f"Give at most {_LONGEST_TEXT:,} characters.", field="text")


def erasures(
    positions: Sequence[int], cause: Cause, id: UUID, searched: int | None = None
) -> list[Event[ContentErased]]:
    """Several for a large one, so that no event is too long to show."""
    return [
        Event(
            stream_id(ContentErased.topic, str(id), str(start)),
            OBSERVED,
            ContentErased(tuple(positions[start : start + _MOST]), searched),
            cause.at,
            cause.actor,
        )
        for start in range(0, len(positions), _MOST)
    ]


def barrings(
    place: str, searched: int, fingerprints: Collection[str], whole: bool, cause: Cause, id: UUID
) -> list[Event[ContentBarred]]:
    ordered = sorted(fingerprints)
    return [
        Event(
            stream_id(ContentBarred.topic, place, f"{id} {start}"),
            OBSERVED,
            ContentBarred(place, searched, tuple(ordered[start : start + _MOST]), whole),
            cause.at,
            cause.actor,
        )
        for start in range(0, max(1, len(ordered)), _MOST)
    ]


def barring_streams(place: str) -> tuple[UUID, UUID]:
    """The least and the greatest id of a place's barrings, whose first halves are the same."""
    half = stream_id(ContentBarred.topic, place).bytes[:8]
    return UUID(bytes=half + bytes(8)), UUID(bytes=half + b"\xff" * 8)
