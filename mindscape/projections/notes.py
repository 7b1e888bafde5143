"""Notes, found by the run or the span that they are about."""

from collections.abc import Collection, Sequence

from sqlalchemy import BigInteger, Column, Index, MetaData, select, text, true

from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.projections.folding import Batch, Name, Projection, fact_table
from mindscape.projections.log import among, each
from mindscape.projections.snapshot import AnyRow, Snapshot

metadata = MetaData()

notes = fact_table(
    "notes",
    metadata,
    Column("at_ns", BigInteger, nullable=False),
    Column("kind", Name, nullable=False),
    Column("run_id", Name),
    Column("trace_id", Name),
    Column("span_id", Name),
    Index("notes_by_run", "workspace", "run_id", "kind", postgresql_where=text("run_id IS NOT NULL")),
    Index("notes_by_trace", "workspace", "trace_id", postgresql_where=text("trace_id IS NOT NULL")),
)


class NoteFold:
    def apply(self, batch: Batch) -> None:
        seen: list[tuple[int, NoteObserved]] = [(event.position, event.payload) for event in batch.events]
        batch.append(
            notes, [(position, n.at_ns, n.kind, n.run_id, n.trace_id, n.span_id) for position, n in seen]
        )


NOTES = Projection("notes", 1, frozenset({NoteObserved.topic}), metadata, NoteFold)


async def notes_of_runs(
    snapshot: Snapshot, ids: Sequence[str], kinds: Collection[NoteKind] = tuple(NoteKind)
) -> list[list[AnyRow]]:
    """Oldest first. `traces.content` reads a note's label and body by `(position,)`."""
    return await _notes(snapshot, "run_id", ids, kinds)


async def notes_of_traces(snapshot: Snapshot, ids: Sequence[str]) -> list[list[AnyRow]]:
    return await _notes(snapshot, "trace_id", ids, tuple(NoteKind))


async def _notes(
    snapshot: Snapshot, column: str, ids: Sequence[str], kinds: Collection[NoteKind]
) -> list[list[AnyRow]]:
    wanted, n = each(set(ids)), notes.c
    own = select(notes).where(
        snapshot.known(notes),
        n[column] == wanted.c.key,
        n.at_ns <= snapshot.cut_ns,
        among(n.kind, [kind.value for kind in kinds]),
    )
    found = own.offset(0).lateral()
    statement = (
        select(found).select_from(wanted.join(found, true())).order_by(found.c.at_ns, found.c.position)
    )
    grouped: dict[str, list[AnyRow]] = {id: [] for id in ids}
    for row in await snapshot.rows(statement, NOTES.name):
        grouped[getattr(row, column)].append(row)
    return [grouped[id] for id in ids]
