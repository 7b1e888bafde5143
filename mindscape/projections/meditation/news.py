"""Cheap looks at what has happened since a position."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Select, select

from mindscape.domain.events import SYSTEM, Payload
from mindscape.domain.spans import Outcome
from mindscape.projections.log import events, select_logged
from mindscape.projections.snapshot import nanos
from mindscape.projections.traces.tables import spans


def select_since(workspace: str, kinds: Iterable[type[Payload]], after: int) -> Select[*tuple[Any, ...]]:
    topics = sorted(kind.topic for kind in kinds)
    return select_logged(workspace).where(events.c.topic.in_(topics), events.c.position > after)


def select_failed_turns(workspace: str, after: int, since: int) -> Select[str]:
    s = spans.c
    roots = s.workspace == workspace, s.parent_id.is_(None), s.start_ns >= nanos(since), s.position > after
    return select(s.trace_id).where(*roots, s.outcome == Outcome.ERROR.value, s.service != SYSTEM).distinct()
