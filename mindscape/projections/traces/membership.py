"""Which spans a snapshot sees, where each trace starts, and which run it belongs to."""

from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, and_, select, true, tuple_

from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.tables import spans


def visible(snapshot: Snapshot, span: FromClause) -> ColumnElement[bool]:
    return and_(snapshot.known(span), span.c.start_ns <= snapshot.cut_ns)


def within(snapshot: Snapshot, span: FromClause, trace_id: ColumnElement[Any] | str) -> ColumnElement[bool]:
    return and_(visible(snapshot, span), span.c.trace_id == trace_id)


def any_span(span: FromClause, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """EXISTS, kept as an index look-up for each outer row: a page then stops as soon as it is full."""
    return select(span.c.position).where(*conditions).correlate_except(span).offset(0).exists()


def opens_trace(snapshot: Snapshot, span: FromClause) -> ColumnElement[bool]:
    """Holds for exactly one span of each visible trace."""
    rival = spans.alias()
    earlier = any_span(rival, within(snapshot, rival, span.c.trace_id), rival.c.start_ns < span.c.start_ns)
    return and_(visible(snapshot, span), span.c.opens_trace, ~earlier)


def names_run(snapshot: Snapshot, span: FromClause) -> ColumnElement[bool]:
    """Holds for a trace's earliest span with a run id: a subagent's own id does not split the trace."""
    rival = spans.alias()
    earlier = any_span(
        rival,
        within(snapshot, rival, span.c.trace_id),
        rival.c.run_id.is_not(None),
        tuple_(rival.c.start_ns, rival.c.span_id) < tuple_(span.c.start_ns, span.c.span_id),
    )
    return and_(visible(snapshot, span), span.c.names_run, ~earlier)


def select_members(snapshot: Snapshot, runs: FromClause) -> Select[*tuple[Any, ...]]:
    """The traces of the runs whose ids are the `key`s of `runs`."""
    member = spans.alias()
    found = (
        select(member.c.run_id, member.c.trace_id, member.c.start_ns.label("named_ns"))
        .where(names_run(snapshot, member), member.c.run_id == runs.c.key)
        .offset(0)
        .lateral()
    )
    return select(found).select_from(runs.join(found, true()))
