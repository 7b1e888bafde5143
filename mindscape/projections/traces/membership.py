"""Which spans a snapshot sees, where each trace starts, and which run it belongs to."""

from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, and_, any_, func, or_, select, true, tuple_, union
from sqlalchemy.dialects.postgresql import array

from mindscape.domain.events import SYSTEM
from mindscape.projections.log import content
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.tables import namings, openings, spans

# An alias is slow to make. These are shared, since no subquery that reads one lies inside another that does.
_REVISION, _SPAN, _OPENING, _NAMING = spans.alias(), spans.alias(), openings.alias(), namings.alias()


def begun(snapshot: Snapshot, row: FromClause) -> ColumnElement[bool]:
    return and_(snapshot.known(row), row.c.start_ns <= snapshot.cut_ns)


def visible(snapshot: Snapshot, span: FromClause) -> ColumnElement[bool]:
    """Holds for one row of each span: for one merged from glimpses, its latest revision."""
    s, rival = span.c, _REVISION
    revised = any_row(
        rival,
        snapshot.known(rival),
        rival.c.call == s.call,
        rival.c.since_us <= snapshot.cut,
        tuple_(rival.c.since_us, rival.c.position) > tuple_(s.since_us, s.position),
    )
    in_force = and_(s.since_us <= snapshot.cut, ~s.withdrawn, ~revised)
    return and_(begun(snapshot, span), or_(s.call.is_(None), in_force))


def within(snapshot: Snapshot, span: FromClause, trace_id: ColumnElement[Any] | str) -> ColumnElement[bool]:
    return and_(visible(snapshot, span), span.c.trace_id == trace_id)


def parts_of(span: FromClause) -> ColumnElement[Any]:
    """The positions of the events that make up a span. `content` reads it by these."""
    return func.coalesce(span.c.parts, array([span.c.position]), type_=span.c.parts.type)


def any_row(table: FromClause, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """EXISTS, kept as an index look-up for each outer row: a page then stops as soon as it is full."""
    return select(table.c.position).where(*conditions).correlate_except(table).offset(0).exists()


def is_whole(snapshot: Snapshot, span: FromClause) -> ColumnElement[bool]:
    """Whether it has not been erased."""
    kept = select(func.count()).where(
        content.c.workspace == snapshot.workspace, content.c.position == any_(parts_of(span))
    )
    return kept.correlate_except(content).scalar_subquery() == func.cardinality(parts_of(span))


def _has_spans(snapshot: Snapshot, trace_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """A trace that hooks opened is left empty when the transcript places its spans in another."""
    return any_row(_SPAN, within(snapshot, _SPAN, trace_id))


def is_users(snapshot: Snapshot, trace_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """It is not only the work of Mindscape's own processes."""
    s = _SPAN.c
    return any_row(_SPAN, begun(snapshot, _SPAN), s.trace_id == trace_id, s.service != SYSTEM)


def opens_trace(snapshot: Snapshot, opening: FromClause) -> ColumnElement[bool]:
    """Holds for exactly one opening of each visible trace."""
    rival, trace_id = _OPENING, opening.c.trace_id
    earlier = any_row(
        rival, snapshot.known(rival), rival.c.trace_id == trace_id, rival.c.start_ns < opening.c.start_ns
    )
    return and_(begun(snapshot, opening), ~earlier, _has_spans(snapshot, trace_id))


def names_run(snapshot: Snapshot, naming: FromClause) -> ColumnElement[bool]:
    """Holds for a trace's earliest naming of a run: a subagent's own id does not split the trace."""
    rival, trace_id = _NAMING, naming.c.trace_id
    earlier = any_row(
        rival,
        snapshot.known(rival),
        rival.c.trace_id == trace_id,
        tuple_(rival.c.start_ns, rival.c.tie) < tuple_(naming.c.start_ns, naming.c.tie),
    )
    return and_(begun(snapshot, naming), ~earlier, _has_spans(snapshot, trace_id))


def run_of(snapshot: Snapshot, trace_id: ColumnElement[Any]) -> ColumnElement[Any]:
    naming = namings.alias()
    named = select(naming.c.run_id).where(begun(snapshot, naming), naming.c.trace_id == trace_id)
    return named.order_by(naming.c.start_ns, naming.c.tie).limit(1).correlate_except(naming).scalar_subquery()


def select_namings(snapshot: Snapshot, run_id: ColumnElement[Any]) -> FromClause:
    """The traces of one run. A subagent that has traces of its own can be asked for like a run."""
    found = []
    for column in ("run_id", "thread"):
        member = namings.alias()
        chosen = select(member.c.trace_id, member.c.start_ns).correlate_except(member)
        found.append(chosen.where(names_run(snapshot, member), member.c[column] == run_id))
    return union(*found).lateral()


def select_members(snapshot: Snapshot, runs: FromClause) -> Select[*tuple[Any, ...]]:
    """The traces of the runs whose ids are the `key`s of `runs`."""
    found = select_namings(snapshot, runs.c.key)
    columns = (runs.c.key.label("run_id"), found.c.trace_id, found.c.start_ns.label("named_ns"))
    return select(*columns).select_from(runs.join(found, true()))
