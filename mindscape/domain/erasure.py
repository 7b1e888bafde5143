"""Erasure: the event stays, and says whose content is gone."""

from collections.abc import Sequence
from uuid import UUID

from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id

_MOST = 5000


class ContentErased(Payload, frozen=True):
    topic = "content.erased"

    positions: tuple[int, ...]


def erasures(positions: Sequence[int], cause: Cause, id: UUID) -> list[Event[ContentErased]]:
    """Several for a large one, so that no event is too long to show."""
    return [
        Event(
            stream_id(ContentErased.topic, str(id), str(start)),
            OBSERVED,
            ContentErased(tuple(positions[start : start + _MOST])),
            cause.at,
            cause.actor,
        )
        for start in range(0, len(positions), _MOST)
    ]
