"""How far each projection has come in each workspace."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Column,
    Connection,
    MetaData,
    Select,
    Table,
    Text,
    any_,
    bindparam,
    func,
    literal,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from mindscape.projections.folding import LIVE, Name
from mindscape.projections.log import workspaces
from mindscape.projections.prebuilt import given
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
    hash: bytes
    """Of the event at the head."""
    read_at: float = field(default_factory=time.monotonic, compare=False)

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
    reached = (checkpoints.c.projection, checkpoints.c.position, checkpoints.c.failure)
    return (
        select(workspaces.c.head, workspaces.c.hash, *reached)
        .select_from(joined)
        .where(workspaces.c.workspace == workspace)
    )


def as_progress(rows: Sequence[AnyRow], projections: Iterable[str]) -> Progress:
    found = {row.projection: Checkpoint(row.position, row.failure) for row in rows}
    return Progress(rows[0].head, {name: found.get(name, Checkpoint()) for name in projections}, rows[0].hash)


_c, _workspace = checkpoints.c, bindparam("in_workspace", type_=Text)
_names = bindparam("names", type_=ARRAY(Text))
_BEGIN = (
    insert(checkpoints)
    .from_select(["workspace", "projection", "position"], select(_workspace, func.unnest(_names), literal(0)))
    .on_conflict_do_nothing()
)
_MOVE = update(checkpoints).where(
    _c.workspace == _workspace, _c.projection == any_(_names), _c.position == given("start")
)


def move(
    connection: Connection, workspace: str, projections: Sequence[str], start: int, to: Checkpoint
) -> bool:
    """Lock the checkpoints and move them. False if another worker has moved one from `start` already."""
    values: dict[str, Any] = {"in_workspace": workspace, "names": list(projections)}
    if start == 0:
        connection.execute(_BEGIN, values)
    values |= {"start": start, "position": to.position, "failure": to.failure}
    return connection.execute(_MOVE, values).rowcount == len(projections)
