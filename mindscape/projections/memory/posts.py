"""How far the listener has read. Each of its posts has a checkpoint beside those of the projections."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from mindscape.domain.erasure import ContentErased
from mindscape.domain.keeping import Keeping
from mindscape.projections.checkpoints import checkpoints
from mindscape.projections.log import among, events
from mindscape.projections.traces.turns import OBSERVATIONS

RUNS = "listener: runs"
SWEEPER = "listener: erasures"
RETENTION = "retention"
"""No span up to it has a body."""

TOPICS = (*OBSERVATIONS, ContentErased.topic)

_erasures = events.alias()


@dataclass(frozen=True)
class Post:
    name: str
    after: int
    """Where it begins."""
    service: str | None = None


def hearing_posts(keeping: Keeping, remember_runs: bool) -> list[Post]:
    services = [
        Post(f"listener: service {listening.version}", listening.after, service)
        for service, listening in keeping.services.items()
    ]
    return [Post(RUNS, 0), *services] if remember_runs else services


@lru_cache(maxsize=256)
def before_first_erasure(workspace: str) -> ColumnElement[Any]:
    """Where the sweeper begins. Null while there is nothing to sweep for."""
    erasures = _erasures.c
    first = select(erasures.position - 1).where(
        erasures.workspace == workspace, erasures.topic == ContentErased.topic
    )
    return first.order_by(erasures.position).limit(1).scalar_subquery()


def reached(workspace: str, name: str, start: ColumnElement[Any] | int) -> ColumnElement[Any]:
    c = checkpoints.c
    stored = select(c.position).where(c.workspace == workspace, c.projection == name)
    return func.coalesce(stored.scalar_subquery(), start)


def slowest(workspace: str, posts: Sequence[Post]) -> ColumnElement[Any]:
    """Null if no post is held."""
    sweeper = reached(workspace, SWEEPER, before_first_erasure(workspace))
    return func.least(sweeper, *(reached(workspace, post.name, literal(post.after)) for post in posts))


def select_unheard(workspace: str, posts: Sequence[Post]) -> Select[Any]:
    e = events.c
    return select(func.count()).where(
        e.workspace == workspace, among(e.topic, TOPICS), e.position > slowest(workspace, posts)
    )


def is_post() -> ColumnElement[bool]:
    """Of a checkpoint: it is a reactor's, so no rebuild would bring it back."""
    name = checkpoints.c.projection
    return name.startswith("listener: ") | (name == RETENTION)


def advance(connection: Connection, workspace: str, name: str, position: int) -> None:
    place(connection, workspace, name, position, func.greatest(checkpoints.c.position, position))


def place(
    connection: Connection, workspace: str, name: str, position: int, moved: ColumnElement[Any] | None = None
) -> None:
    statement = insert(checkpoints).values(workspace=workspace, projection=name, position=position)
    change = {"position": position if moved is None else moved}
    connection.execute(
        statement.on_conflict_do_update(index_elements=["workspace", "projection"], set_=change)
    )
