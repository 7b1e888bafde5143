"""The ledger: what a restore must not undo. It holds ids and no text, and is part of the backups' format.

Positions alone would not do, since a restored log gives those after its backup to other events.
"""

from datetime import datetime
from uuid import UUID

from msgspec import Struct, structs

from mindscape.domain.erasure import ContentBarred
from mindscape.domain.events import OBSERVED, SYSTEM, Cause, Event, Payload
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.domain.notes import NoteObserved
from mindscape.domain.spans import SpanObserved
from mindscape.domain.vault.pages.shelf import PassageBarred, Shelf, shelf_id
from mindscape.domain.workspaces import keyed_id

Mark = tuple[int, str]
"""One event of one history: its position, and the start of its hash."""


class IdReserved(Payload, frozen=True):
    """It takes the id of something that came after a backup and was erased, so that it cannot come again."""

    topic = "id.reserved"


class Noted(Struct, frozen=True, kw_only=True, tag_field="kind"):
    event: Mark
    workspace: str
    key: str
    """A digest of the workspace's key, which tells it from another of its name."""
    at: datetime
    actor: str

    @property
    def cause(self) -> Cause:
        return Cause(self.actor, self.at)


class Passage(Struct, frozen=True):
    """Of a vault's note. Its id rests on the order of reading, so it is known again by its sentences."""

    event: Mark
    scope: str
    page: str
    sentences: tuple[int, ...]

    def bar(self, shelf: Shelf, cause: Cause) -> Event[PassageBarred] | None:
        if (key := self.event[1]) in shelf.barred:
            return None
        barred = PassageBarred(self.page, key, self.sentences)
        return Event(shelf_id(self.scope), shelf.version + 1, barred, cause.at, cause.actor)


class Erased(Noted, frozen=True, tag="erased"):
    events: list[Mark]
    ids: list[UUID]
    """Of those that a source could send again."""
    passages: list[Passage]


class Barred(Noted, frozen=True, tag="barred"):
    id: UUID
    bar: ContentBarred

    def again(self, head: int) -> Event[ContentBarred]:
        """All that follows the backup's `head` is new to it."""
        bar = structs.replace(self.bar, searched=min(self.bar.searched, head))
        return Event(self.id, OBSERVED, bar, self.at, self.actor)


class Revoked(Noted, frozen=True, tag="revoked"):
    token: str
    """Its digest."""


Entry = Erased | Barred | Revoked


def mark_of(position: int, hash: bytes) -> Mark:
    return position, hash[:8].hex()


def key_digest(workspace_key: bytes) -> str:
    return keyed_id(workspace_key, "ledger", "")


def can_return(topic: str, has_sources: bool) -> bool:
    """The id of what Mindscape derives may rest on a position, and would then suit another event."""
    observed = topic in (SpanObserved.topic, SpanGlimpsed.topic, NoteObserved.topic)
    return topic in (MessageRemembered.topic, IdReserved.topic) or (observed and not has_sources)


def reserve(id: UUID, at: datetime) -> Event[IdReserved]:
    """It has a label to lose, so that it counts as erased wherever the original would have."""
    return Event(id, OBSERVED, IdReserved(), at, SYSTEM, label="")
