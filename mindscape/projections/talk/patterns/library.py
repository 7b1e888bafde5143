"""What the owner has changed in the library, from the log alone: a change holds for the very next turn."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.dialects.postgresql import distinct_on

from mindscape.domain.instants import from_micros
from mindscape.domain.talk.patterns.library import LIBRARY_TOPICS, Change, PatternChanged
from mindscape.domain.topics import decode_payload
from mindscape.projections.consulted import consulted
from mindscape.projections.log import content, events
from mindscape.projections.snapshot import AnyRow, Snapshot

_e, _c = events.c, content.c


def select_changes(snapshot: Snapshot) -> Select[*tuple[Any, ...]]:
    """Every token may read the library."""
    chosen = select(_e.position, _e.stream_version, _e.topic, _e.topic_version, _e.payload)
    chosen = chosen.where(snapshot.known(events), _e.topic.in_(LIBRARY_TOPICS))
    if snapshot.at is not None:
        chosen = chosen.where(_e.occurred_at <= from_micros(snapshot.at))
    # Or the planner would walk every stream of the workspace, to be spared the sort.
    own = chosen.add_columns(_e.stream_id).offset(0).subquery()
    last = (
        select(own)
        .ext(distinct_on(own.c.stream_id))
        .order_by(own.c.stream_id, own.c.position.desc())
        .subquery()
    )
    body = select(_c.body).where(_c.workspace == snapshot.workspace, _c.position == last.c.position)
    return select(last, body.scalar_subquery().label("body"))


def as_changes(rows: Sequence[AnyRow]) -> list[Change]:
    consulted(row.position for row in rows if row.body)
    changes = []
    for row in rows:
        payload = decode_payload(row.topic, row.topic_version, row.payload)
        assert isinstance(payload, PatternChanged)
        changes.append(Change(row.position, row.stream_version, payload, row.body))
    return changes
