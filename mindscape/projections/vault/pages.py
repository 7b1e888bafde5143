"""What revising a shelf must know of its messages. It is read from the log, which never lags."""

from typing import Any
from uuid import UUID

from sqlalchemy import Select, not_, select

from mindscape.domain.erasure import ContentErased
from mindscape.domain.memory.messages import MessageRemembered, message_stream
from mindscape.projections.log import content, events


def select_last_erasure(workspace: str) -> Select[int]:
    e = events.c
    erasures = select(e.position).where(e.workspace == workspace, e.topic == ContentErased.topic)
    return erasures.order_by(e.topic.desc(), e.position.desc()).limit(1)


def select_erased(workspace: str, scope: str) -> Select[*tuple[Any, ...]]:
    """The payloads of a scope's erased messages, whose streams all have the same first half."""
    e, half = events.c, message_stream(scope, "").bytes[:8]
    of_scope = e.stream_id.between(UUID(bytes=half + bytes(8)), UUID(bytes=half + b"\xff" * 8))
    kept = select(content.c.position).where(
        content.c.workspace == workspace, content.c.position == e.position
    )
    return select(e.topic_version, e.payload).where(
        e.workspace == workspace, of_scope, e.topic == MessageRemembered.topic, not_(kept.exists())
    )
