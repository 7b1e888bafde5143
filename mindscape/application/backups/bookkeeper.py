"""Copying erasures from the log into the ledgers beside the backups."""

import logging
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from sqlalchemy import BigInteger, select, true

from mindscape.application.backups.ports import Ledger, Shelf
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import TokenRevoked
from mindscape.domain.backups.ledger import (
    Barred,
    Entry,
    Erased,
    Passage,
    Revoked,
    can_return,
    key_digest,
    mark_of,
)
from mindscape.domain.erasure import ContentBarred, ContentErased
from mindscape.domain.errors import Refused
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.domain.topics import decode_payload
from mindscape.domain.vault.pages.shelf import evolve_shelf, shelf_id
from mindscape.projections.log import among, each, events
from mindscape.projections.snapshot import AnyRow

_TOPICS = (ContentErased.topic, ContentBarred.topic, TokenRevoked.topic)

logger = logging.getLogger(__name__)


class Bookkeeper:
    """A reactor. The log is the truth, so a ledger that was out of reach catches up when it is back."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._reached: dict[tuple[Hashable, str, bytes], int] = {}
        self._complaints: set[str] = set()

    def turn(self, workspace: Workspace, calm: bool = True) -> bool:
        for ledger in self.shelf.ledgers():
            try:
                self._catch_up(workspace, ledger)
            except Refused as refusal:
                if str(refusal) not in self._complaints:
                    self._complaints.add(str(refusal))
                    logger.error("%s Until then, a restore from there would undo erasures.", refusal)
        return False

    def _catch_up(self, workspace: Workspace, ledger: Ledger) -> None:
        place, e = (ledger.identity, workspace.name, workspace.store.key), events.c
        news = select(e.position, e.hash).where(
            e.workspace == workspace.name, among(e.topic, _TOPICS), e.position > self._reached.get(place, 0)
        )
        if marks := sorted(mark_of(*row) for row in workspace.store.rows(news)):
            ledger.add(workspace.name, marks, partial(_entries, workspace))
            self._reached[place] = marks[-1][0]


def events_at(workspace: Workspace, positions: Sequence[int], *columns: str) -> Sequence[AnyRow]:
    wanted, e = each(positions, BigInteger), events.c
    one = select(*(e[name] for name in ("position", "hash", *columns)))
    found = one.where(e.workspace == workspace.name, e.position == wanted.c.key).limit(1).lateral()
    return workspace.store.rows(select(found).select_from(wanted.join(found, true())))


def _entries(workspace: Workspace, positions: Sequence[int]) -> Iterator[Entry]:
    columns = ("topic", "topic_version", "payload", "stream_id", "occurred_at", "actor")
    for start in range(0, len(positions), 100):
        for row in events_at(workspace, positions[start : start + 100], *columns):
            noted: dict[str, Any] = {
                "event": mark_of(row.position, row.hash),
                "workspace": workspace.name,
                "key": key_digest(workspace.store.key),
                "at": row.occurred_at,
                "actor": row.actor,
            }
            match decode_payload(row.topic, row.topic_version, row.payload):
                case ContentErased(erased):
                    yield _erased(workspace, erased, noted)
                case ContentBarred() as bar:
                    yield Barred(row.stream_id, bar, **noted)
                case TokenRevoked(_, digest):
                    yield Revoked(digest, **noted)


def _erased(workspace: Workspace, positions: Sequence[int], noted: dict[str, Any]) -> Erased:
    entry = Erased([], [], [], **noted)
    shelf = cache(lambda scope: workspace.aggregate(shelf_id(scope), evolve_shelf))
    for row in events_at(workspace, positions, "stream_id", "topic", "topic_version", "payload", "sources"):
        entry.events.append(mark := mark_of(row.position, row.hash))
        is_message = row.topic == MessageRemembered.topic
        message: Any = is_message and decode_payload(row.topic, row.topic_version, row.payload)
        if message and (found := shelf(message.scope).leaves.get(message.key)):
            entry.passages.append(Passage(mark, message.scope, found[0], found[1].sentences))
        elif can_return(row.topic, bool(row.sources)):
            entry.ids.append(row.stream_id)
    return entry
