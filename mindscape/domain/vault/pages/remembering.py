"""A passage as a message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from mindscape.domain.events import OBSERVED, Cause, Event
from mindscape.domain.memory.classifier import classify
from mindscape.domain.memory.messages import (
    Episode,
    MessageRemembered,
    Names,
    message_stream,
    scope_id,
    within_scope,
)
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.vault.pages.places import Place


@dataclass(frozen=True)
class Fresh:
    """A passage to remember."""

    name: str
    key: str
    """The id of its name."""
    text: str
    place: Place
    at: datetime
    replaces: tuple[str, ...]


def remembered(
    fresh: Fresh, scope: str, positions: Mapping[str, int], cause: Cause, key: bytes
) -> Event[MessageRemembered]:
    """Its sources are the passages that it replaces, so erasing it takes its earlier versions too."""
    in_scope, conversation = scope_id(key, scope), f"{fresh.place.vault}/{fresh.place.path}"
    thread = within_scope(key, "conversation", in_scope, conversation)
    return Event(
        message_stream(in_scope, fresh.key),
        OBSERVED,
        MessageRemembered(in_scope, thread, fresh.key, bulk=True),
        fresh.at,
        cause.actor,
        tuple(sorted(positions[each] for each in fresh.replaces)),
        msgspec.json.encode(Names(scope, fresh.name, conversation, note=fresh.place)).decode(),
        fresh.text,
    )


def inherited(episode: Episode, corrected: Sequence[tuple[Episode, Sensitivity]]) -> Sensitivity | None:
    """The owner's word on what it replaces. That does not open up what an edit has made more guarded."""
    earlier, level = max(corrected, key=lambda pair: pair[1].rank)
    return level if classify(episode).level.rank <= max(level.rank, classify(earlier).level.rank) else None
