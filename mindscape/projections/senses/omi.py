"""The receiver's look-ups. They read the log itself, since a delivery cannot wait for a projection."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Select, Uuid, select, true

from mindscape.domain.senses.omi.ledger import ConversationFinished, DeliveryHeld
from mindscape.projections.log import content, each, events, select_logged

_LATEST = 200


def select_pages(workspace: str, streams: Collection[UUID]) -> Select[*tuple[Any, ...]]:
    wanted = each(streams, Uuid)
    own = select_logged(workspace).order_by(None).where(events.c.stream_id == wanted.c.key)
    found = own.offset(0).lateral()
    return select(found).select_from(wanted.join(found, true())).order_by(found.c.position)


def select_finished(workspace: str, since: datetime) -> Select[*tuple[Any, ...]]:
    own = select_logged(workspace).order_by(None).where(events.c.topic == ConversationFinished.topic)
    latest = own.order_by(events.c.position.desc()).limit(_LATEST).subquery()
    return select(latest).where(latest.c.occurred_at >= since)


def select_held(workspace: str, after: int, most: int) -> Select[*tuple[Any, ...]]:
    """With the body, which is null once it is erased."""
    c, e = content.c, events.c
    body = select(c.body).where(c.workspace == workspace, c.position == e.position).scalar_subquery()
    held = select_logged(workspace).where(e.topic == DeliveryHeld.topic, e.position > after)
    return held.add_columns(body).limit(most)
