"""What a run is called, where it worked, and what it changed."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, select, true

from mindscape.domain.notes import NoteKind
from mindscape.domain.spans import Outcome, SpanKind, SpanLabel
from mindscape.projections.log import each
from mindscape.projections.notes import notes_of_runs
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import span_labels
from mindscape.projections.traces.membership import is_whole, parts_of, select_namings, within
from mindscape.projections.traces.tables import NAME, spans

_UNSAID = SpanLabel("")


class Heading(NamedTuple):
    title: str | None
    project: str | None
    branch: str | None


class Changes(NamedTuple):
    files: list[str]
    commits: list[str]


async def run_headings(snapshot: Snapshot, ids: Sequence[str]) -> list[Heading]:
    wanted, s = each(ids), spans.c

    def first(condition: ColumnElement[bool]) -> ColumnElement[Any]:
        member = select_namings(snapshot, wanted.c.key)
        # Sorted first, so that the search ends at the first trace that has one.
        traces = select(member).order_by(member.c.start_ns, member.c.trace_id).offset(0).lateral()
        own = select(parts_of(spans).label("parts")).where(
            within(snapshot, spans, traces.c.trace_id), condition
        )
        found = own.order_by(s.start_ns, s.span_id).limit(1).correlate_except(spans).lateral()
        earliest = select(found.c.parts).select_from(traces.join(found, true())).correlate(wanted)
        return earliest.order_by(traces.c.start_ns, traces.c.trace_id).limit(1).scalar_subquery()

    statement = select(
        wanted.c.key,
        first(s.kind == SpanKind.PROMPT.value),
        first(and_(s.project_key.is_not(None), is_whole(snapshot, spans))),
    )
    leads = {
        id: [tuple(parts or ()) for parts in found] for id, *found in await snapshot.rows(statement, NAME)
    }
    for id, titles in zip(ids, await notes_of_runs(snapshot, ids, [NoteKind.TITLE]), strict=True):
        leads[id].append((titles[-1].position,) if titles else ())
    present = [parts for found in leads.values() for parts in found if parts]
    labels = dict(zip(present, await span_labels(snapshot, present), strict=True))
    return [
        Heading(title.output or prompt.input, place.project, place.branch)
        for prompt, place, title in ([labels.get(parts, _UNSAID) for parts in leads[id]] for id in ids)
    ]


async def trace_changes(snapshot: Snapshot, ids: Sequence[str]) -> list[Changes]:
    """A change is part of a span's result. A write that failed, or was refused, changed no file."""
    wanted, s = each(ids), spans.c
    columns = select(s.trace_id, s.start_ns, s.span_id, s.outcome, parts_of(spans).label("parts"))
    ended = (s.end_ns <= snapshot.cut_ns, s.outcome != Outcome.RUNNING.value)
    own = columns.where(within(snapshot, spans, wanted.c.key), s.changes, *ended).offset(0).lateral()
    statement = select(own).select_from(wanted.join(own, true())).order_by(own.c.start_ns, own.c.span_id)
    rows = await snapshot.rows(statement, NAME)
    found: dict[str, list[Changes]] = {id: [] for id in ids}
    for row, label in zip(rows, await span_labels(snapshot, [tuple(row.parts) for row in rows]), strict=True):
        files = [] if row.outcome == Outcome.ERROR else list(label.files)
        found[row.trace_id].append(Changes(files, list(label.commits)))
    return [joined(found[id]) for id in ids]


def joined(changes: Iterable[Changes]) -> Changes:
    files: dict[str, None] = {}
    commits: dict[str, None] = {}
    for change in changes:
        files.update(dict.fromkeys(change.files))
        commits.update(dict.fromkeys(change.commits))
    return Changes(list(files), list(commits))
