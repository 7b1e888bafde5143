from typing import Any

from mindscape.domain.counting import Share
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.revisions import Owner, Revision, owner_of
from mindscape.domain.spans import SpanObserved
from mindscape.projections.folding import Batch, Logged, Projection
from mindscape.projections.traces.eras import seal_eras
from mindscape.projections.traces.firsts import Firsts
from mindscape.projections.traces.knots import Knots
from mindscape.projections.traces.rollups import seal_blocks
from mindscape.projections.traces.tables import NAME, adoptions, as_number, metadata, shares, spans
from mindscape.projections.traces.tallies import Tallies


class TraceFold:
    def __init__(self) -> None:
        self._firsts = Firsts()
        self._tallies = Tallies()
        self._knots = Knots()

    def apply(self, batch: Batch) -> None:
        span_rows: list[tuple[Any, ...]] = []
        share_rows: list[tuple[Any, ...]] = []
        whole = [event for event in batch.events if event.topic == SpanObserved.topic]
        adopted = []
        for event, tally, changes in self._tallies.add(batch, whole):
            span = event.payload
            span_rows.append(_span_row(event, span, tally.loop_closed_at, None))
            if tally.adopted:
                agent = tally.nodes[span.span_id].agent
                adopted.append((event.position, span.start_ns // 1000, span.trace_id, agent, tally.adopted))
            share_rows += [_share_row(event, owner_of(node.span), share) for node, share in changes]
        glimpses = [event for event in batch.events if event.topic == SpanGlimpsed.topic]
        for event, revisions, owed in self._knots.add(batch, glimpses):
            span_rows += [_span_row(event, revision.merged.span, None, revision) for revision in revisions]
            share_rows += [_share_row(event, owner, share) for owner, share in owed]
        batch.append(spans, span_rows)
        batch.append(shares, share_rows)
        batch.append(adoptions, adopted)
        self._firsts.apply(batch)
        seal_blocks(batch)
        seal_eras(batch)


def _span_row(
    event: Logged, span: SpanObserved, loop_us: int | None, revision: Revision | None
) -> tuple[Any, ...]:
    return (
        event.position,
        span.start_ns,
        span.end_ns,
        event.recorded_us,
        loop_us,
        revision and as_number(revision.call),
        revision and revision.since,
        span.result_bytes,
        revision is not None and revision.withdrawn,
        span.changes,
        span.trace_id,
        span.span_id,
        span.parent_id,
        span.kind,
        span.outcome,
        span.service,
        span.agent,
        span.thread,
        span.environment,
        span.user_key,
        span.project_key,
        span.branch_key,
        span.model,
        span.tool,
        revision and list(revision.merged.parts),
    )


def _share_row(event: Logged, owner: Owner, share: Share) -> tuple[Any, ...]:
    return (event.position, as_number(owner.span_id), owner.start, owner.trace_id, *owner[3:], *share)


TRACES = Projection(NAME, 1, frozenset({SpanObserved.topic, SpanGlimpsed.topic}), metadata, TraceFold)
