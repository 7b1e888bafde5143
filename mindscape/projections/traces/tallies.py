"""The trees of spans that arrived whole."""

from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import select

from mindscape.domain.counting import Node, Share, Tally
from mindscape.projections.folding import Batch, Logged
from mindscape.projections.log import each, read_again
from mindscape.projections.traces.tables import spans

CACHED_SPANS = 30_000
"""Recent traces stay in memory, so that a long one is not read again for each span that it gains."""


class Tallies:
    def __init__(self) -> None:
        self._traces: OrderedDict[str, Tally] = OrderedDict()
        self._size = 0

    def add(
        self, batch: Batch, events: Sequence[Logged]
    ) -> Iterator[tuple[Logged, Tally, list[tuple[Node, Share]]]]:
        """Each event, with its trace as it has left it, and how it changes the totals."""
        self._recall(batch, {event.payload.trace_id for event in events} - self._traces.keys())
        for event in events:
            tally = self._traces[event.payload.trace_id]
            self._traces.move_to_end(event.payload.trace_id)
            yield event, tally, tally.add(event.payload, event.position)
        self._size += len(events)
        while self._size > CACHED_SPANS and len(self._traces) > 1:
            self._size -= len(self._traces.popitem(last=False)[1].nodes)

    def _recall(self, batch: Batch, trace_ids: Collection[str]) -> None:
        """Replay the spans that these traces already have, writing nothing."""
        if not trace_ids:
            return
        self._traces.update({trace_id: Tally() for trace_id in trace_ids})
        wanted, s = each(trace_ids), spans.c
        folded = select(s.position).where(
            s.workspace == batch.workspace, s.trace_id == wanted.c.key, s.call.is_(None)
        )
        for position, span in read_again(batch, wanted, folded):
            self._traces[span.trace_id].add(span, position)
            self._size += 1
