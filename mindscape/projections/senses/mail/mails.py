"""Mails with the latest word on their replies. They are read from the log, so no command decides on a lag."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import BigInteger, ColumnElement, FromClause, and_, cast, func, literal_column, select, true
from sqlalchemy.dialects.postgresql import JSONB

from mindscape.domain.control.actions import ActionDecided
from mindscape.domain.instants import from_micros
from mindscape.domain.senses.mail.letters import Envelope
from mindscape.domain.senses.mail.mails import CLOSED, Mail, MailReceived, ReplyNoted, ReplyStage
from mindscape.domain.senses.mail.triage import Triage
from mindscape.domain.topics import decode_payload
from mindscape.projections.clearance import readable
from mindscape.projections.consulted import consulted
from mindscape.projections.log import content, events, select_logged
from mindscape.projections.prebuilt import Statement, given
from mindscape.projections.snapshot import Snapshot

NEWS = select_logged(given("in_workspace")).where(
    events.c.topic.in_((MailReceived.topic, ReplyNoted.topic, ActionDecided.topic)),
    events.c.position > given("after"),
)
"""All that may give the Email Agent work."""


def _field(event: FromClause, name: str) -> ColumnElement[Any]:
    text: ColumnElement[Any] = cast(func.convert_from(event.c.payload, literal_column("'UTF8'")), JSONB)[
        name
    ].astext
    return text


def _within(snapshot: Snapshot | None, event: FromClause) -> ColumnElement[bool]:
    if snapshot is None:
        return true()
    happened = true() if snapshot.at is None else event.c.occurred_at <= from_micros(snapshot.at)
    return and_(snapshot.known(event), happened)


def select_mails(
    workspace: str,
    *,
    id: int | None = None,
    before: int | None = None,
    triage: Triage | None = None,
    only_open: bool = False,
    snapshot: Snapshot | None = None,
) -> Statement:
    """The last read first. An erased one has no row."""
    e, later, words = events.c, events.alias(), content.alias()
    last = (
        select(later)
        .where(later.c.workspace == workspace, later.c.stream_id == e.stream_id, later.c.stream_version > 1)
        .where(_within(snapshot, later))
        .order_by(later.c.stream_version.desc())
        .limit(1)
        .lateral()
    )
    joined = (
        events.join(content, and_(content.c.workspace == workspace, content.c.position == e.position))
        .outerjoin(last, true())
        .outerjoin(words, and_(words.c.workspace == workspace, words.c.position == last.c.position))
    )
    own = e.position, e.stream_id, e.topic_version, e.payload, content.c.label
    reply = last.c.stream_version, last.c.topic_version, last.c.payload, last.c.sources
    return (
        select(*own, *reply, words.c.body, words.c.label)
        .select_from(joined)
        .where(e.workspace == workspace, e.topic == MailReceived.topic, _within(snapshot, events))
        .where(true() if id is None else e.position == id, true() if before is None else e.position < before)
        .where(true() if triage is None else _field(events, "triage") == triage.value)
        .where(func.coalesce(_field(last, "stage"), "").not_in(map(str, CLOSED)) if only_open else true())
        .order_by(e.position.desc())
    )


def as_mail(row: Sequence[Any]) -> Mail:
    id, stream, topic_version, payload, label, version, noted_version, noted, sources, draft, problem = row
    received = decode_payload(MailReceived.topic, topic_version, payload)
    reply = (
        decode_payload(ReplyNoted.topic, noted_version, noted) if noted else ReplyNoted(id, ReplyStage.NONE)
    )
    assert isinstance(received, MailReceived)
    assert isinstance(reply, ReplyNoted)
    envelope = msgspec.json.decode(label, type=Envelope)
    return Mail(id, stream, version or 1, received, envelope, reply, draft, problem, tuple(sources or ()))


async def unanswered(snapshot: Snapshot, since_us: int, most: int) -> tuple[Sequence[Mail], int]:
    """The latest of those that need a reply and that the reader may see, and how many there are."""
    chosen = select_mails(snapshot.workspace, triage=Triage.NEEDS_REPLY, only_open=True, snapshot=snapshot)
    recent = cast(_field(events, "arrived_us"), BigInteger) >= since_us
    seen = chosen.where(events.c.occurred_at >= from_micros(since_us), recent)
    seen = seen.where(readable(snapshot, events.c.position)).add_columns(func.count().over())
    rows = await snapshot.rows(seen.limit(most))
    consulted(row[0] for row in rows)
    return [as_mail(row[:-1]) for row in rows], rows[0][-1] if rows else 0


async def written_replies(snapshot: Snapshot, most: int) -> dict[int, str]:
    """The latest that were sent in the owner's own words, or with the owner's edits."""
    e, c = events.c, content.c
    sent = _field(events, "stage") == ReplyStage.SENT.value, _field(events, "by_model").is_(None)
    chosen = (
        select(e.position, c.body)
        .join_from(events, content, and_(c.workspace == e.workspace, c.position == e.position))
        .where(snapshot.known(events), e.topic == ReplyNoted.topic, *sent, readable(snapshot, e.position))
    )
    rows = await snapshot.rows(chosen.order_by(e.position.desc()).limit(most))
    return {position: body for position, body in rows if body}
