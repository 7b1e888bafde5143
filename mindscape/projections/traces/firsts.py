"""Where each trace starts, which span names its run, and where a project or a branch is first seen."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Table, select, true

from mindscape.domain.spans import SpanObserved
from mindscape.projections.folding import Batch
from mindscape.projections.log import each
from mindscape.projections.traces.tables import namings, openings, places

CACHED = 20_000


class _Earliest:
    """For each key of a table, the least rank that it has rows for."""

    def __init__(self, table: Table, key: str, *rank: str) -> None:
        self._table = table
        self._key = table.c[key]
        self._rank = [table.c[name] for name in rank]
        self._least: dict[str, tuple[Any, ...] | None] = {}

    def recall(self, batch: Batch, keys: Collection[str]) -> None:
        if len(self._least) > CACHED:
            self._least.clear()
        if not (missing := [key for key in keys if key not in self._least]):
            return
        self._least.update(dict.fromkeys(missing))
        wanted = each(missing)
        rows = select(*self._rank).where(
            self._table.c.workspace == batch.workspace, self._key == wanted.c.key
        )
        found = rows.offset(0).lateral()
        statement = select(wanted.c.key, found).select_from(wanted.join(found, true()))
        for key, *rank in batch.connection.execute(statement):
            self.outdoes(key, *rank)

    def outdoes(self, key: str, *rank: Any) -> bool:
        least = self._least[key]
        if least is not None and least <= rank:
            return False
        self._least[key] = rank
        return True


class Firsts:
    def __init__(self) -> None:
        self._opened = _Earliest(openings, "trace_id", "start_ns")
        self._named = _Earliest(namings, "trace_id", "start_ns", "tie")
        self._placed = _Earliest(places, "key", "start_ns")

    def apply(self, batch: Batch) -> None:
        seen: list[tuple[int, SpanObserved]] = [(event.position, event.payload) for event in batch.events]
        self._opened.recall(batch, {span.trace_id for _, span in seen})
        self._named.recall(batch, {span.trace_id for _, span in seen if span.run_id is not None})
        self._placed.recall(batch, {key for _, s in seen for key in (s.project_key, s.branch_key) if key})
        opened, named, placed = [], [], []
        for position, span in seen:
            start, trace_id = span.start_ns, span.trace_id
            if self._opened.outdoes(trace_id, start):
                opened.append((position, start, trace_id))
            if span.run_id is not None:
                # A turn stays in the run where it happened, whichever transcript repeats it.
                tie = f"~{span.span_id}" if getattr(span, "copy", False) else span.span_id
                if self._named.outdoes(trace_id, start, tie):
                    named.append((position, start, tie, trace_id, span.run_id, span.thread))
            for key in (span.project_key, span.branch_key):
                if key and self._placed.outdoes(key, start):
                    placed.append((position, start, key))
        batch.append(openings, opened)
        batch.append(namings, named)
        batch.append(places, placed)
