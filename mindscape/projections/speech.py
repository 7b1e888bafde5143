"""Recordings and speakers, read from the log itself: neither may lag."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from sqlalchemy import Select, Uuid, and_, func, or_, select, true

from mindscape.domain.memory.messages import MessagesWithdrawn
from mindscape.domain.senses.speech.recordings import RecordingReceived
from mindscape.domain.senses.speech.speakers import SpeakerNamed
from mindscape.projections.log import content, each, events, levels

_e = events.c
_BESIDE = and_(content.c.workspace == _e.workspace, content.c.position == _e.position)


def _naming(workspace: str, id: str | None, *topics: str) -> Select[*tuple[Any, ...]]:
    """Events whose payload holds a keyed id, which is too long to be there by chance."""
    holds = true() if id is None else func.pg_catalog.position(_e.payload, id.encode()) > 0
    chosen = _e.workspace == workspace, or_(*(_e.topic == topic for topic in topics)), holds
    return select(_e.position, _e.stream_id, _e.topic_version, _e.payload).where(*chosen)


def select_received(workspace: str, within: str | None, most: int) -> Select[*tuple[Any, ...]]:
    """The newest first. `within` is the id of a scope or a conversation. Erased ones are left out."""
    received = _naming(workspace, within, RecordingReceived.topic).join(content, _BESIDE)
    return received.order_by(_e.position.desc()).limit(most)


def select_spoken(workspace: str, within: str) -> Select[*tuple[Any, ...]]:
    """What goes with a scope or a conversation when that is erased."""
    return _naming(workspace, within, RecordingReceived.topic, SpeakerNamed.topic)


def select_withdrawals(workspace: str, scope: str) -> Select[*tuple[Any, ...]]:
    return _naming(workspace, scope, MessagesWithdrawn.topic)


def select_namings(workspace: str, streams: Collection[UUID]) -> Select[*tuple[Any, ...]]:
    wanted = each(streams, Uuid)
    own = select(_e.stream_id, _e.position, content.c.label, content.c.body).join(content, _BESIDE)
    found = own.where(_e.workspace == workspace, _e.stream_id == wanted.c.key).offset(0).lateral()
    return select(found).select_from(wanted.join(found, true())).order_by(found.c.position)


def select_writers(workspace: str, scope: str, conversation: str) -> Select[*tuple[Any, ...]]:
    """Each message of a conversation that is not erased, with who wrote it."""
    own = levels.c.workspace == workspace, levels.c.scope == scope, levels.c.conversation == conversation
    return select(levels.c.position, levels.c.actor).where(*own).order_by(levels.c.position)
