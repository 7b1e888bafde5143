"""One delivery of words, from a channel or from a file."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import uuid4

import msgspec

from mindscape.application.clock import now
from mindscape.application.control.overrides import is_paused
from mindscape.application.memory.erasing import erase_content
from mindscape.application.memory.remembering import remember
from mindscape.application.senses.acoustic.monitor import listen_to_words
from mindscape.application.senses.omi.book import Book
from mindscape.application.senses.omi.finished import take_memory
from mindscape.application.senses.omi.live import FILES, take_live
from mindscape.application.senses.visit import Visit
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.errors import LimitExceeded
from mindscape.domain.events import OBSERVED, SYSTEM, Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import Message, checked_label
from mindscape.domain.senses.omi.deliveries import Live, Memory, live_of, memory_of, parsed
from mindscape.domain.senses.omi.ledger import DeliveryHeld
from mindscape.domain.wording import counted
from mindscape.projections.log import as_logged
from mindscape.projections.senses.omi import select_held

_AT_ONCE = 200

_turns: dict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)
"""A conversation and its last fragments may come together, and each must see the other."""


def receive(visit: Visit, delivery: Live | Memory) -> None:
    """When it returns, the delivery is in the log."""
    arrived = visit.now()
    _check(delivery, visit.most_bytes)
    listen_to_words(visit.workspace, delivery.said(arrived), arrived)
    if not is_paused(visit.workspace, visit.organism):
        _take(visit, delivery, arrived)
    elif isinstance(delivery, Memory) or delivery.segments:
        held = DeliveryHeld(visit.channel.key, finished=isinstance(delivery, Memory))
        body = msgspec.json.encode(mask(msgspec.to_builtins(delivery))).decode()
        visit.workspace.observe([Event(uuid4(), OBSERVED, held, arrived, SYSTEM, body=body)])


def has_held(visit: Visit) -> bool:
    workspace = visit.workspace
    return bool(workspace.store.rows(select_held(workspace.name, int(visit.cursor.get("held", 0)), 1)))


def take_held(visit: Visit) -> bool:
    """Some of what came during a pause. Returns whether there was any."""
    workspace, cursor = visit.workspace, visit.cursor
    rows = workspace.store.rows(select_held(workspace.name, int(cursor.get("held", 0)), _AT_ONCE))
    taken = []
    for event, row in zip(as_logged([row[:-1] for row in rows]), rows, strict=True):
        if event.payload.channel == visit.channel.key and row[-1]:
            read = memory_of if event.payload.finished else live_of
            _take(visit, read(parsed(row[-1])), row.occurred_at)
            taken.append(event.position)
    if taken:
        erase_content(workspace, taken, Cause(SYSTEM, visit.now()))
    if rows:
        visit.advance(cursor | {"held": rows[-1].position})
    return bool(rows)


def import_delivery(
    workspace: Workspace,
    sender: Principal,
    scope: str | None,
    delivery: Live | Memory,
    written: datetime,
    most_bytes: int,
) -> int:
    """Returns how many messages are new. `written` stands for the time at which it came."""
    name = checked_label(sender.scope_for(scope), "scope")

    def keep(conversation: str, messages: Sequence[Message]) -> int:
        return remember(workspace, name, conversation, messages, sender, now(), most_bytes, bulk=True).added

    _check(delivery, most_bytes)
    book = Book(workspace, name, keep, "" if sender.role is Role.OWNER else sender.actor)
    return _enter(book, delivery, min(written, now()), FILES)


def book_of(visit: Visit) -> Book:
    return Book(visit.workspace, visit.channel.setup.scope, visit.remember)


def _check(delivery: Live | Memory, most_bytes: int) -> None:
    if any(len(text.encode()) > most_bytes for text in delivery.texts):
        raise LimitExceeded(f"A segment holds at most {most_bytes:,} bytes (MINDSCAPE_MAX_MESSAGE_BYTES).")


def _take(visit: Visit, delivery: Live | Memory, arrived: datetime) -> None:
    if isinstance(delivery, Live) and not delivery.segments:
        return
    title = "Live segments" if isinstance(delivery, Live) else "A finished conversation"
    with visit.hearing(title) as (_, milestone):
        added = _enter(book_of(visit), delivery, arrived, visit.channel.key)
        discarded = isinstance(delivery, Memory) and delivery.discarded
        outcome = "Omi has discarded it" if discarded else counted(added, "new message")
        milestone.summary = f"{counted(len(delivery.segments), 'segment')}. {outcome}."
    visit.advance()


def _enter(book: Book, delivery: Live | Memory, arrived: datetime, channel: str) -> int:
    with _turns[book.workspace.name, book.place]:
        if isinstance(delivery, Live):
            return take_live(book, delivery, to_micros(arrived), channel)
        return take_memory(book, delivery, to_micros(arrived))
