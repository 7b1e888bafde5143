"""Vectors: a cache beside the log, one row for each passage. They go with their message's content."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    REAL,
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Executable,
    MetaData,
    Select,
    SmallInteger,
    Table,
    Text,
    and_,
    cast,
    delete,
    func,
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
from mindscape.projections.prebuilt import Prebuilt, given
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
_WITHOUT = f"""
    FROM mindscape.levels AS l
    WHERE workspace = :workspace AND level < {Sensitivity.FORBIDDEN.rank} AND NOT EXISTS (
        SELECT FROM mindscape.vectors
        WHERE workspace = :workspace AND position = l.position AND model = :model OFFSET 0
    )
"""
_QUEUE = f"""
    INSERT INTO mindscape.jobs (workspace, position, conversation, bulk, stage)
    SELECT workspace, position, conversation, true, {Stage.EMBED:d}
"""
_REQUEUE = text(f"{_QUEUE} {_WITHOUT} FOR KEY SHARE ON CONFLICT DO NOTHING")
_LACKING = text(f"""
    SELECT position {_WITHOUT}
    AND NOT EXISTS (
        SELECT FROM mindscape.jobs WHERE workspace = :workspace AND position = l.position OFFSET 0
    )
    ORDER BY position
""")
_UNSOUND = text("""
    SELECT position FROM mindscape.vectors AS v
    WHERE workspace = :workspace AND position > :after AND position <= :upto
    GROUP BY position
    HAVING count(*) <> max(passage) + 1 OR bool_or(abs(l2_norm(embedding) - 1) > 0.05) OR bool_or(
        scope <> (SELECT scope FROM mindscape.levels WHERE workspace = :workspace AND position = v.position)
    )
""")
_QUEUE_THESE = text(f"""
    {_QUEUE} FROM mindscape.levels
    WHERE workspace = :workspace AND position = ANY(CAST(:positions AS bigint[]))
    FOR KEY SHARE ON CONFLICT DO NOTHING
""")


def written(vector: "Numbers") -> str:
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
        "embeddings": ";".join(written(vector) for _, _, vector in rows),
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


def lacking(connection: Connection, workspace: str, model: str | None) -> list[int]:
    """The same messages, but for those that have a job."""
    return list(connection.scalars(_LACKING, {"workspace": workspace, "model": model}))


def replace_unsound(connection: Connection, workspace: str, after: int, upto: int) -> set[int]:
    """Have the lane make again those that lack a passage, have no unit length, or lie in another scope."""
    unsound = set(connection.scalars(_UNSOUND, {"workspace": workspace, "after": after, "upto": upto}))
    if unsound:
        connection.execute(delete(vectors).where(_v.workspace == workspace, among(_v.position, unsound)))
        connection.execute(_QUEUE_THESE, {"workspace": workspace, "positions": list(unsound)})
    return unsound


def _distance(embedding: ColumnElement[Any] = _v.embedding) -> ColumnElement[Any]:
    """Vectors have unit length, and `<#>` is the negative of their product."""
    return embedding.op("<#>")(cast(given("asked"), _HalfVector()))


def _measured(distance: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    return [_v.position, _v.passage, cast(func.float8um(distance), REAL).label("cosine")]


_FOUND = _measured(_distance())


def _select_own(snapshot: Snapshot, condition: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    return select(*_FOUND).where(_v.workspace == snapshot.workspace, _v.model == given("of_model"), condition)


def _select_all(snapshot: Snapshot) -> Executable:
    return select(packed(list(_select_own(snapshot, _v.scope == given("in_scope")).subquery().c)))


def _select_at(snapshot: Snapshot) -> Executable:
    wanted = each(given("positions"), BigInteger)
    one = _select_own(snapshot, _v.position == wanted.c.key).offset(0).lateral()
    return select(packed(list(one.c))).select_from(wanted.join(one, true()))


def _select_nearest(snapshot: Snapshot, size: int) -> Executable:
    distance = _distance(cast(_v.embedding, _HalfVector(size)))
    walk = select(_v.workspace, _v.scope, _v.model, *_measured(distance))
    walk = walk.where(func.vector_dims(_v.embedding) == literal_column(str(size)))
    # Filtered outside, or the planner would take the scope for a small one, and sort all of it.
    w = walk.order_by(distance).limit(given("walk")).subquery().c
    own = and_(w.workspace == snapshot.workspace, w.scope == given("in_scope"), w.model == given("of_model"))
    return select(
        packed(list(select(w.position, w.passage, w.cosine).where(own).limit(given("most")).subquery().c))
    )


_ALL, _AT, _NEAREST = Prebuilt(_select_all), Prebuilt(_select_at), Prebuilt(_select_nearest)


class Probe:
    """A question's vector. Searches give `position`, `passage` and `cosine`, whatever a token may see."""

    def __init__(self, snapshot: Snapshot, scope: str, model: str, vector: "Numbers") -> None:
        self._snapshot = snapshot
        self._size = len(vector)
        self._values = {"in_scope": scope, "of_model": model, "asked": written(vector)}

    async def all(self) -> "dict[str, Numbers]":
        return await self._found(_ALL)

    async def at(self, positions: list[int]) -> "dict[str, Numbers]":
        return await self._found(_AT, positions=positions)

    async def nearest(self, most: int) -> "dict[str, Numbers]":
        """Approximate. Where other scopes crowd this one out, it gives fewer."""
        return await self._found(_NEAREST, self._size, walk=_LONGEST_WALK, most=most)

    async def _found(self, search: Prebuilt, *shape: int, **values: Any) -> "dict[str, Numbers]":
        [(data,)] = await search.rows(self._snapshot, *shape, **self._values, **values)
        return unpacked(data, _FOUND)
