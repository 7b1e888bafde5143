"""A conversation, read turn by turn until a page is full."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from mindscape.domain.conversation import entries_of
from mindscape.domain.entries import EXPLAINED, Entry, Seen
from mindscape.domain.notes import NoteKind
from mindscape.domain.spans import SpanBody, SpanKind, SpanObserved
from mindscape.projections.log import each
from mindscape.projections.notes import notes_of_traces
from mindscape.projections.paging import Key, Page, Window
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import span_bodies, span_labels, span_payloads
from mindscape.projections.traces.membership import any_row, within
from mindscape.projections.traces.summaries import spans_of_traces
from mindscape.projections.traces.tables import NAME, spans

_MOST_AT_ONCE = 32
_SAID = (NoteKind.INPUT, NoteKind.OUTPUT)


class Turn(NamedTuple):
    start_ns: int
    trace_id: str


@dataclass(frozen=True)
class Conversation:
    snapshot: Snapshot
    turns: Sequence[Turn]
    """Oldest first."""
    only: str | None = None
    """One trace, which is then read as it stands in the whole."""
    wanted: Callable[[Entry], bool] = lambda _: True

    @property
    def _shown(self) -> list[Turn]:
        return [turn for turn in self.turns if self.only in (None, turn.trace_id)]

    async def read(self, turns: Sequence[Turn]) -> AsyncIterator[tuple[Turn, list[Entry]]]:
        """These of its turns, a few more at a time."""
        has_tool_spans, done, size = bool(turns) and await self._has_tool_spans(), 0, 2
        while batch := turns[done : done + size]:
            for turn, seen in zip(batch, await _seen(self.snapshot, [id for _, id in batch]), strict=True):
                yield turn, entries_of(seen, opens_run=turn == self.turns[0], has_tool_spans=has_tool_spans)
            done, size = done + size, min(2 * size, _MOST_AT_ONCE)

    async def _has_tool_spans(self) -> bool:
        wanted = each([id for _, id in self.turns])
        tool = any_row(spans, within(self.snapshot, spans, wanted.c.key), spans.c.kind == SpanKind.TOOL.value)
        return bool(await self.snapshot.rows(select(wanted.c.key).where(tool).limit(1), NAME))

    async def page(self, window: Window) -> Page[Entry]:
        """A key is its turn's start and its entry's id, so it stays good while the conversation grows."""
        lower, upper = (key and self._turn_of(key) for key in (window.after, window.before))
        turns = [
            turn for turn in self._shown if (not lower or turn >= lower) and (not upper or turn <= upper)
        ]
        step = -1 if window.from_end else 1
        found: list[tuple[Key, Entry]] = []
        async for turn, entries in self.read(turns[::step]):
            places = {entry.id: place for place, entry in enumerate(entries)}
            start = places.get(window.after[1], -1) + 1 if window.after else 0
            stop = places.get(window.before[1]) if window.before else None
            found += [((turn.start_ns, e.id), e) for e in entries[start:stop][::step] if self.wanted(e)]
            if len(found) > window.size:
                break
        page = window.page(found, lambda pair: pair[0])
        return Page([pair for _, pair in page.entries], page.has_previous, page.has_next)

    def _turn_of(self, key: Key) -> Turn:
        trace_id = key[1].partition("/")[0]
        return next((turn for turn in self.turns if turn.trace_id == trace_id), Turn(key[0], trace_id))

    async def count(self) -> int:
        return sum([sum(map(self.wanted, entries)) async for _, entries in self.read(self._shown)])

    async def entry(self, id: str) -> Entry | None:
        own = [turn for turn in self._shown if id.startswith(turn.trace_id)]
        found = [entry async for _, entries in self.read(own) for entry in entries if entry.id == id]
        return found[0] if found else None


async def _seen(snapshot: Snapshot, ids: Sequence[str]) -> list[list[Seen]]:
    traces, noted = await asyncio.gather(spans_of_traces(snapshot, ids), notes_of_traces(snapshot, ids))
    rows = [row for trace in traces for row in trace]
    context = [note for notes in noted for note in notes if note.kind == NoteKind.CONTEXT]
    said = [note for notes in noted for note in notes if note.kind in _SAID]
    parts = [tuple(row.parts) for row in rows]
    bodied = [tuple(row.parts) for row in rows if row.kind == SpanKind.LLM or row.kind in EXPLAINED]
    bodied += [(note.position,) for note in said]
    labelled = parts + [(note.position,) for note in context]
    payloads, labels, found = await asyncio.gather(
        span_payloads(snapshot, parts), span_labels(snapshot, labelled), span_bodies(snapshot, bodied)
    )
    bodies = dict(zip(bodied, found, strict=True))
    logged: dict[tuple[str, str, str], list[SpanBody]] = defaultdict(list)
    for note in said:
        logged[note.trace_id, note.span_id, note.kind].append(bodies[note.position,])

    def read() -> list[list[Seen]]:
        turns: dict[str, list[Seen]] = {id: [] for id in ids}
        for own, span, label in zip(parts, payloads, labels, strict=False):
            seen = Seen(span, label, own, span.end_ns <= snapshot.cut_ns, body=bodies.get(own))
            seen.listen(*(logged.get((span.trace_id, span.span_id, kind), ()) for kind in _SAID))
            turns[span.trace_id].append(seen)
        services = {row.trace_id: row.service for row in rows}
        for note, label in zip(context, labels[len(parts) :], strict=True):
            # The id sorts before that of the model call which the note set off.
            id, service = f"-{note.position}", services.get(note.trace_id, "")
            span = SpanObserved(note.trace_id, id, note.at_ns, note.at_ns, service, note.span_id)
            turns[note.trace_id].append(Seen(span, label, (note.position,), ended=True, is_note=True))
        return [turns[id] for id in ids]

    return await asyncio.to_thread(read)
