from collections import OrderedDict
from collections.abc import Collection
from typing import Any

from sqlalchemy import select, true

from mindscape.domain.counting import Node, Share, Tally
from mindscape.domain.spans import SpanObserved
from mindscape.domain.topics import decode_payload
from mindscape.projections.folding import Batch, Projection
from mindscape.projections.log import each, events
from mindscape.projections.traces.rollups import seal_blocks
from mindscape.projections.traces.tables import NAME, metadata, shares, spans

CACHED_SPANS = 30_000
"""Recent traces stay in memory, so that a long one is not read again for each span that it gains."""


class _Trace:
    __slots__ = ("first_named", "first_start", "tally")

    def __init__(self) -> None:
        self.tally = Tally()
        self.first_start: int | None = None
        self.first_named: tuple[int, str] | None = None

    def add(self, span: SpanObserved, position: int) -> tuple[bool, bool, list[tuple[Node, Share]]]:
        opens = self.first_start is None or span.start_ns < self.first_start
        if opens:
            self.first_start = span.start_ns
        place = (span.start_ns, span.span_id)
        names = span.run_id is not None and (self.first_named is None or place < self.first_named)
        if names:
            self.first_named = place
        return opens, names, self.tally.add(span, position)


class TraceFold:
    def __init__(self) -> None:
        self._traces: OrderedDict[str, _Trace] = OrderedDict()
        self._size = 0

    def apply(self, batch: Batch) -> None:
        self._recall(batch, {event.payload.trace_id for event in batch.events} - self._traces.keys())
        span_rows: list[tuple[Any, ...]] = []
        share_rows: list[tuple[Any, ...]] = []
        for event in batch.events:
            span: SpanObserved = event.payload
            trace = self._traces[span.trace_id]
            self._traces.move_to_end(span.trace_id)
            opens, names, changes = trace.add(span, event.position)
            span_rows.append(
                (
                    event.position,
                    span.start_ns,
                    span.end_ns,
                    event.recorded_us,
                    trace.tally.loop_closed_at,
                    opens,
                    names,
                    span.trace_id,
                    span.span_id,
                    span.parent_id,
                    span.kind,
                    span.outcome,
                    span.service,
                    span.agent,
                    span.run_id,
                    span.environment,
                    span.user_key,
                    span.model,
                    span.tool,
                )
            )
            for node, share in changes:
                share_rows.append(
                    (event.position, node.position, node.start, span.trace_id, node.span.service, *share)
                )
        batch.append(spans, span_rows)
        batch.append(shares, share_rows)
        seal_blocks(batch)
        self._size += len(span_rows)
        while self._size > CACHED_SPANS and len(self._traces) > 1:
            self._size -= len(self._traces.popitem(last=False)[1].tally.nodes)

    def _recall(self, batch: Batch, trace_ids: Collection[str]) -> None:
        """Replay the spans that these traces already have, writing nothing."""
        if not trace_ids:
            return
        self._traces.update({trace_id: _Trace() for trace_id in trace_ids})
        wanted, e = each(trace_ids), events.c
        folded = select(spans.c.position).where(
            spans.c.workspace == batch.workspace, spans.c.trace_id == wanted.c.key
        )
        known = folded.offset(0).lateral()
        logged = select(e.topic, e.topic_version, e.payload)
        event = (
            logged.where(e.workspace == batch.workspace, e.position == known.c.position).limit(1).lateral()
        )
        statement = select(known.c.position, event).select_from(
            wanted.join(known, true()).join(event, true())
        )
        for position, topic, version, stored in batch.connection.execute(
            statement.order_by(known.c.position)
        ):
            span = decode_payload(topic, version, stored)
            assert isinstance(span, SpanObserved)
            self._traces[span.trace_id].add(span, position)
            self._size += 1


TRACES = Projection(NAME, 1, frozenset({SpanObserved.topic}), metadata, TraceFold)
