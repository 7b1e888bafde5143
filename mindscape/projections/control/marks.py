"""The marks that the twelve dimensions count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from sqlalchemy import BigInteger, Boolean, Column, Index, MetaData, Uuid, select, text, true

from mindscape.domain.control import marks as rules
from mindscape.domain.control.actions import (
    Action,
    ActionDecided,
    ActionEnded,
    ActionReviewed,
    ActionTurn,
    ActionWithdrawn,
)
from mindscape.domain.control.marks import Mark
from mindscape.domain.control.overrides import OverrideAcknowledged, OverrideAnswered, OverrideSent
from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.control.steering import STEERING_ID
from mindscape.domain.control.trust import PromotionDeclined, TierChanged, TrustWeighed
from mindscape.domain.instants import to_micros
from mindscape.domain.topics import decode_payload
from mindscape.projections.folding import Batch, Logged, Name, Projection, fact_table
from mindscape.projections.log import among, each, events

metadata = MetaData()

marks = fact_table(
    "dimension_marks",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("agent", Name, nullable=False),
    Column("aspect", Name, nullable=False),
    Column("subject", Name, nullable=False),
    Column("favourable", Boolean),
    Column("lapse", Boolean, nullable=False),
    Column("action_id", Name),
    Column("override_id", BigInteger),
    Index("marks_in_time", "workspace", "agent", "aspect", "at_us", "position"),
    Index("marks_by_subject", "workspace", "subject", "aspect", postgresql_where=text("NOT lapse")),
)
"""No event says that a wait ran out. So its lapse is written when it begins, and dated to its end."""


class MarkFold:
    """It keeps nothing: what came before an event is in that event's own stream."""

    def apply(self, batch: Batch) -> None:
        found: dict[int, list[Mark]] = defaultdict(list)
        for source in (_of_turns, _of_words, _of_replies, _of_single_events):
            for position, given in source(batch):
                found[position] += given
        rows = []
        for event in batch.events:
            for mark in found[event.position]:
                lapse = mark.due_us is not None
                when = event.position, mark.due_us if lapse else event.occurred_us
                what = mark.agent, mark.aspect, mark.subject, mark.favourable, lapse
                rows.append((*when, *what, mark.action_id, mark.override_id))
        batch.append(marks, rows)


_Found = Iterator[tuple[int, Iterable[Mark]]]


def _having(batch: Batch, *kinds: type) -> list[Logged]:
    return [event for event in batch.events if isinstance(event.payload, kinds)]


def _payload(row: Any) -> Any:
    return decode_payload(row.topic, row.topic_version, row.payload)


def _of_single_events(batch: Batch) -> _Found:
    for event in batch.events:
        match it := event.payload:
            case ActionRequested():
                yield event.position, rules.marks_of_request(it, event.occurred_us)
            case TierChanged() | PromotionDeclined():
                yield event.position, rules.marks_of_tier(it, event.position)
            case OverrideSent():
                yield event.position, rules.marks_of_override(it, event.occurred_us, event.occurred_us)


def _of_turns(batch: Batch) -> _Found:
    if not (turns := _having(batch, ActionTurn)):
        return
    wanted, e = each({UUID(turn.payload.id) for turn in turns}, Uuid), events.c
    columns = e.position, e.topic, e.topic_version, e.occurred_at, e.payload, e.label_digest
    own = select(*columns).where(e.workspace == batch.workspace, e.stream_id == wanted.c.key)
    told = own.offset(0).lateral()
    statement = select(told).select_from(wanted.join(told, true())).where(told.c.position <= batch.upto)
    actions: dict[str, Action] = {}
    for row in batch.connection.execute(statement.order_by(told.c.position)):
        it, at = _payload(row), to_micros(row.occurred_at)
        if isinstance(it, ActionRequested):
            actions[it.id] = Action(it, "", 1, at)
            continue
        if row.position > batch.after:
            yield row.position, rules.marks_of_turn(actions[it.id], it, at, row.label_digest is not None)
        actions[it.id] = actions[it.id].after(it, at)


def _of_words(batch: Batch) -> _Found:
    if not (words := {event.position: event.payload for event in _having(batch, TrustWeighed)}):
        return
    wanted, e, later = each(words, BigInteger), events.c, events.alias().c
    at = select(later.stream_id, later.stream_version)
    word = at.where(later.workspace == batch.workspace, later.position == wanted.c.key).limit(1).lateral()
    before = select(e.topic, e.topic_version, e.payload).where(
        e.workspace == batch.workspace,
        e.stream_id == word.c.stream_id,
        e.stream_version < word.c.stream_version,
        e.topic == TrustWeighed.topic,
    )
    earlier = before.order_by(e.stream_version.desc()).limit(1).lateral()
    statement = select(wanted.c.key, earlier).select_from(wanted.join(word, true()).join(earlier, true()))
    for row in batch.connection.execute(statement):
        yield row.key, rules.marks_of_word(_payload(row), words[row.key])


def _of_replies(batch: Batch) -> _Found:
    if not (replies := _having(batch, OverrideAcknowledged, OverrideAnswered)):
        return
    e, ids = events.c, {reply.payload.id for reply in replies}
    sendings = select(e.stream_version, e.occurred_at).where(
        e.workspace == batch.workspace, e.stream_id == STEERING_ID, among(e.stream_version, ids)
    )
    sent = {id: to_micros(at) for id, at in batch.connection.execute(sendings)}
    for reply in replies:
        it = reply.payload
        yield reply.position, rules.marks_of_override(it, reply.occurred_us, sent[it.id])


_FOLDED = (
    *(ActionRequested, ActionDecided, ActionWithdrawn, ActionEnded, ActionReviewed),
    *(TrustWeighed, TierChanged, PromotionDeclined),
    *(OverrideSent, OverrideAcknowledged, OverrideAnswered),
)
DIMENSION_MARKS = Projection("dimensions", 1, frozenset(kind.topic for kind in _FOLDED), metadata, MarkFold)
