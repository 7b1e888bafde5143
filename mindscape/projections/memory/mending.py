"""Folding a stretch of the log again, to find and replace the rows that no longer agree with it.

It serves the folds in which each row comes from one event alone.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Table, delete, select

from mindscape.domain.erasure import ContentErased
from mindscape.domain.memory.graph.findings import MessageUnderstood
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.domain.night.upkeep import Derived
from mindscape.projections import schemas
from mindscape.projections.checkpoints import checkpoints
from mindscape.projections.erasure import positions_named
from mindscape.projections.folding import LIVE, Batch, Logged, Projection
from mindscape.projections.log import among, as_logged, events, select_logged
from mindscape.projections.memory.episodes import EPISODES, episodes
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.graph.tables import FINDINGS
from mindscape.projections.memory.keywords import KEYWORDS, postings, traits

_AT_ONCE = 20_000


@dataclass(frozen=True)
class Part:
    name: Derived
    projection: Projection
    topic: str
    tables: Sequence[Table]
    message: str = "position"
    """The column that names a row's message, which an index serves."""

    def message_of(self, event: Logged) -> int:
        return event.position if self.message == "position" else int(event.payload.message)


PARTS = (
    Part(Derived.EPISODES, EPISODES, MessageRemembered.topic, [episodes]),
    Part(Derived.KEYWORDS, KEYWORDS, MessageRemembered.topic, [traits, postings]),
    Part(Derived.ENTITIES, GRAPH, MessageUnderstood.topic, FINDINGS, "message"),
)


@dataclass(frozen=True)
class _Dry(Batch):
    """It keeps a sum of hashes for each event, so that rows need neither an order nor the room."""

    tables: Sequence[Table] = ()
    sums: Counter[int] = field(default_factory=Counter)

    def append(self, table: Table, rows: Sequence[Iterable[Any]]) -> None:
        if table in self.tables:
            self.add(table, rows, 1)

    def add(self, table: Table, rows: Iterable[Iterable[Any]], sign: int) -> None:
        for row in map(tuple, rows):
            self.sums[row[0]] += sign * hash((table.name, row))


def events_of(connection: Connection, workspace: str, part: Part, after: int, upto: int) -> list[Logged]:
    chosen = events.c.topic == part.topic, events.c.position.between(after + 1, upto)
    return as_logged(connection.execute(select_logged(workspace).where(*chosen)).all())


def astray(connection: Connection, workspace: str, part: Part, folded: Sequence[Logged]) -> list[Logged]:
    """Those whose rows differ from what they would give now."""
    if not folded:
        return []
    first, last = folded[0].position, folded[-1].position
    dry = _Dry(workspace, first - 1, last, folded, connection, LIVE, part.tables)
    part.projection.fold().apply(dry)
    for table in part.tables:
        stored = select(*list(table.c)[1:]).where(*_rows_of(table, workspace, part, folded))
        dry.add(table, connection.execute(stored.execution_options(yield_per=_AT_ONCE)), -1)
    return [event for event in folded if dry.sums[event.position]]


def mend(connection: Connection, workspace: str, part: Part, suspects: Sequence[Logged]) -> set[int]:
    """Returns the messages that were put right. The projector waits until the transaction ends."""
    name, c = part.projection.name, checkpoints.c
    schemas.hold(connection, LIVE, [name], exclusive=False)
    own = select(c.position).where(c.workspace == workspace, c.projection == name)
    reached = connection.execute(own.with_for_update()).scalar_one()
    wrong = astray(connection, workspace, part, [event for event in suspects if event.position <= reached])
    # An erasure takes content at once, and rows only when the projector comes to it.
    leaving = set(positions_named(connection, workspace, ContentErased.topic, reached))
    if wrong := [event for event in wrong if event.position not in leaving]:
        for table in part.tables:
            connection.execute(delete(table).where(*_rows_of(table, workspace, part, wrong)))
        batch = Batch(workspace, wrong[0].position - 1, wrong[-1].position, wrong, connection, LIVE)
        part.projection.fold().apply(batch)
    return {part.message_of(event) for event in wrong}


def _rows_of(table: Table, workspace: str, part: Part, folded: Sequence[Logged]) -> list[Any]:
    chosen = [table.c.workspace == workspace, among(table.c[part.message], set(map(part.message_of, folded)))]
    if part.message != "position":
        chosen.append(among(table.c.position + 0, [event.position for event in folded]))
    return chosen
