"""Vectors: a cache beside the log, one row for each passage. They go with their message's content."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    REAL,
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    MetaData,
    Select,
    SmallInteger,
    Table,
    Text,
    and_,
    cast,
    delete,
    func,
    literal,
    literal_column,
    select,
    text,
    true,
)
from sqlalchemy.types import UserDefinedType

from mindscape.domain.memory.lane import Stage
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.projections.log import among, each
from mindscape.projections.memory.packing import packed, unpacked
from mindscape.projections.snapshot import Snapshot

if TYPE_CHECKING:
    from mindscape.domain.memory.recall.roster import Column as Numbers

INDEXED = frozenset({384, 512, 768, 1024})
"""The dimensions that have an approximate index. Others are always searched exactly."""

_LONGEST_WALK = 2000


class _HalfVector(UserDefinedType[str]):
    cache_ok = True

    def __init__(self, dimensions: int | None = None) -> None:
        self.dimensions = dimensions

    def get_col_spec(self, **_: Any) -> str:
        return f"halfvec({self.dimensions})" if self.dimensions else "halfvec"


vectors = Table(
    "vectors",
    MetaData(schema="mindscape"),
    Column("workspace", Text),
    Column("position", BigInteger),
    Column("passage", SmallInteger),
    Column("scope", Text),
    Column("model", Text),
    Column("embedding", _HalfVector()),
)
_v = vectors.c

# The lock keeps an erasure from passing between the look at the content and the insert.
_STORE = text("""
    INSERT INTO mindscape.vectors (workspace, model, position, passage, scope, embedding)
    SELECT :workspace, :model, given.position, passage, scope, CAST(embedding AS halfvec)
    FROM unnest(
        CAST(:positions AS bigint[]), CAST(:passages AS smallint[]), CAST(:scopes AS text[]),
        string_to_array(:embeddings, ';')
    ) AS given (position, passage, scope, embedding), LATERAL (
        SELECT FROM mindscape.content WHERE workspace = :workspace AND position = given.position
        LIMIT 1 FOR KEY SHARE
    ) AS kept
""")
_REQUEUE = text(f"""
    INSERT INTO mindscape.jobs (workspace, position, conversation, bulk, stage)
    SELECT workspace, position, conversation, true, {Stage.EMBED:d} FROM mindscape.levels AS l
    WHERE workspace = :workspace AND level < {Sensitivity.FORBIDDEN.rank} AND NOT EXISTS (
        SELECT FROM mindscape.vectors
        WHERE workspace = :workspace AND position = l.position AND model = :model OFFSET 0
    )
    FOR KEY SHARE
    ON CONFLICT DO NOTHING
""")


def _written(vector: "Numbers") -> str:
    return f"[{','.join(map('{:.5f}'.format, vector.tolist()))}]"


def store(
    connection: Connection, workspace: str, model: str, embedded: Sequence[tuple[Episode, "Numbers"]]
) -> None:
    """Each message with a row for each passage. What another model made of it goes."""
    positions = [episode.position for episode, _ in embedded]
    connection.execute(delete(vectors).where(_v.workspace == workspace, among(_v.position, positions)))
    rows = [(episode, at, vector) for episode, passages in embedded for at, vector in enumerate(passages)]
    columns = {
        "positions": [episode.position for episode, _, _ in rows],
        "passages": [at for _, at, _ in rows],
        "scopes": [episode.ids.scope for episode, _, _ in rows],
        "embeddings": ";".join(_written(vector) for _, _, vector in rows),
    }
    connection.execute(_STORE, {"workspace": workspace, "model": model, **columns})


def stored(
    connection: Connection, workspace: str, model: str, positions: Collection[int]
) -> Mapping[int, list[list[float]]]:
    chosen = and_(_v.workspace == workspace, among(_v.position, positions), _v.model == model)
    numbers: ColumnElement[list[float]] = literal_column("embedding::vector::real[]")
    statement = select(_v.position, numbers).where(chosen)
    found: dict[int, list[list[float]]] = {}
    for position, vector in connection.execute(statement):
        found.setdefault(position, []).append(vector)
    return found


def requeue(connection: Connection, workspace: str, model: str | None) -> None:
    """Queue every classified message that a model may read, and that has no vector of this one."""
    connection.execute(_REQUEUE, {"workspace": workspace, "model": model})


@dataclass(frozen=True)
class Probe:
    """A question's vector. Searches give `position`, `passage` and `cosine`, whatever a token may see."""

    snapshot: Snapshot
    scope: str
    model: str
    vector: "Numbers"

    async def all(self) -> "dict[str, Numbers]":
        return await self._found(self._measured().where(_v.scope == self.scope))

    async def at(self, positions: Collection[int]) -> "dict[str, Numbers]":
        wanted = each(positions, BigInteger)
        one = self._measured().where(_v.position == wanted.c.key).offset(0).lateral()
        return await self._found(select(one).select_from(wanted.join(one, true())))

    async def nearest(self, most: int) -> "dict[str, Numbers]":
        """Approximate. Where other scopes crowd this one out, it gives fewer."""
        size = len(self.vector)
        distance = cast(_v.embedding, _HalfVector(size)).op("<#>")(self._asked())
        walk = select(_v.workspace, _v.scope, _v.model, _v.position, _v.passage, _cosine(distance))
        walk = walk.where(func.vector_dims(_v.embedding) == literal_column(str(size)))
        # Filtered outside, or the planner would take the scope for a small one, and sort all of it.
        w = walk.order_by(distance).limit(_LONGEST_WALK).subquery().c
        own = and_(w.workspace == self.snapshot.workspace, w.scope == self.scope, w.model == self.model)
        return await self._found(select(w.position, w.passage, w.cosine).where(own).limit(most))

    def _asked(self) -> ColumnElement[Any]:
        return cast(literal(_written(self.vector)), _HalfVector())

    def _measured(self) -> Select[*tuple[Any, ...]]:
        statement = select(_v.position, _v.passage, _cosine(_v.embedding.op("<#>")(self._asked())))
        return statement.where(_v.workspace == self.snapshot.workspace, _v.model == self.model)

    async def _found(self, statement: Select[*tuple[Any, ...]]) -> "dict[str, Numbers]":
        columns = list(statement.subquery().c)
        [(data,)] = await self.snapshot.rows(select(packed(columns)))
        return unpacked(data, columns)


def _cosine(distance: ColumnElement[Any]) -> ColumnElement[Any]:
    """Vectors have unit length, and `<#>` is the negative of their product."""
    return cast(func.float8um(distance), REAL).label("cosine")
