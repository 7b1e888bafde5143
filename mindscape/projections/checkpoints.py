"""How far each projection has come in each workspace."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import BigInteger, Column, Connection, MetaData, Select, Table, Text, select, update
from sqlalchemy.dialects.postgresql import insert

from mindscape.projections.folding import LIVE, Name
from mindscape.projections.log import workspaces
from mindscape.projections.snapshot import AnyRow

metadata = MetaData(schema=LIVE)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("workspace", Name, primary_key=True),
    Column("projection", Name, primary_key=True),
    Column("position", BigInteger, nullable=False),
    Column("failure", Text),
)


@dataclass(frozen=True)
class Checkpoint:
    position: int = 0
    failure: str | None = None

    @property
    def halted_at(self) -> int | None:
        return None if self.failure is None else self.position + 1


@dataclass(frozen=True)
class Progress:
    head: int
    checkpoints: Mapping[str, Checkpoint]

    @property
    def projected(self) -> int:
        return min(checkpoint.position for checkpoint in self.checkpoints.values())

    @property
    def readable(self) -> int:
        """The lowest checkpoint of the projections that are running."""
        running = (
            checkpoint.position for checkpoint in self.checkpoints.values() if not checkpoint.halted_at
        )
        return min(running, default=self.head)


@lru_cache(maxsize=256)
def select_progress(workspace: str) -> Select[*tuple[Any, ...]]:
    """Kept, since every request and every step of the worker begins with it."""
    joined = workspaces.outerjoin(checkpoints, checkpoints.c.workspace == workspace)
    return (
        select(workspaces.c.head, checkpoints.c.projection, checkpoints.c.position, checkpoints.c.failure)
        .select_from(joined)
        .where(workspaces.c.workspace == workspace)
    )


def as_progress(rows: Sequence[AnyRow], projections: Iterable[str]) -> Progress:
    found = {row.projection: Checkpoint(row.position, row.failure) for row in rows}
    return Progress(rows[0].head, {name: found.get(name, Checkpoint()) for name in projections})


def move(
    connection: Connection, workspace: str, projections: Sequence[str], start: int, to: Checkpoint
) -> bool:
    """Lock the checkpoints and move them. False if another worker has moved one from `start` already."""
    if start == 0:
        first = insert(checkpoints).values([(workspace, name, 0) for name in projections])
        connection.execute(first.on_conflict_do_nothing())
    c = checkpoints.c
    moved = update(checkpoints).where(
        c.workspace == workspace, c.projection.in_(projections), c.position == start
    )
    return connection.execute(moved.values(position=to.position, failure=to.failure)).rowcount == len(
        projections
    )
