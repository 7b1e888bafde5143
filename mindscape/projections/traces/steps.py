"""What a run did, step by step."""

from sqlalchemy import and_, select, true

from mindscape.domain.alignment import Step
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.projections.log import among, each
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import span_labels
from mindscape.projections.traces.membership import parts_of, select_members, within
from mindscape.projections.traces.tables import NAME, spans

MOST_STEPS = 1000

_NAMED = (
    SpanKind.MILESTONE,
    SpanKind.MICRO_STEP,
    SpanKind.DECISION,
    SpanKind.WITHHELD,
    SpanKind.CHANGE,
    SpanKind.RETRIEVAL,
    SpanKind.MEMORY,
)
_KINDS = (SpanKind.PROMPT, SpanKind.COMMAND, SpanKind.TOOL, SpanKind.AGENT, SpanKind.COMPACTION, *_NAMED)


async def steps_of(snapshot: Snapshot, run_id: str, *, model_calls: bool) -> list[Step]:
    """One more than `MOST_STEPS`, if there are. A subagent is one step, whatever it does inside."""
    members, s = select_members(snapshot, each([run_id])).subquery(), spans.c
    kinds = [*_KINDS, *([SpanKind.LLM] if model_calls else [])]
    failed = and_(s.outcome == Outcome.ERROR.value, s.end_ns <= snapshot.cut_ns)
    columns = select(
        s.start_ns,
        s.trace_id,
        s.span_id,
        s.kind,
        s.tool,
        s.agent,
        failed.label("failed"),
        parts_of(spans).label("parts"),
    )
    outermost = s.thread.is_(None) | (s.thread == run_id) | (s.kind == SpanKind.AGENT.value)
    chosen = columns.where(
        within(snapshot, spans, members.c.trace_id), among(s.kind, [k.value for k in kinds]), outermost
    )
    own = chosen.add_columns(s.parent_id).offset(0).lateral()
    order = (own.c.start_ns, own.c.trace_id, own.c.parent_id.is_not(None), own.c.span_id)
    statement = select(own).select_from(members.join(own, true())).order_by(*order)
    rows = await snapshot.rows(statement.limit(MOST_STEPS + 1), NAME)
    steps = []
    for row, label in zip(rows, await span_labels(snapshot, [tuple(row.parts) for row in rows]), strict=True):
        name = label.name if row.kind in _NAMED else row.agent if row.kind == SpanKind.AGENT else row.tool
        steps.append(Step((row.kind, name, row.failed), label.input, tuple(row.parts)))
    return steps
