"""The part of the fold that finds currents, with the traces that it has lately seen."""

from collections.abc import Sequence

from sqlalchemy import BigInteger, func, select

from mindscape.domain.currents import Lineage
from mindscape.domain.instants import FOREVER
from mindscape.projections.folding import Batch, Logged
from mindscape.projections.log import each, read_again
from mindscape.projections.organisms.tables import activity, channels, crossings

CACHED_SPANS = 20_000


def trace_key(trace_id: str) -> int:
    return int(trace_id, 16) % (2**61 - 1)


class Lineages:
    def __init__(self) -> None:
        self._traces: dict[str, Lineage] = {}
        self._earliest: dict[tuple[str, str], int] | None = None

    def apply(self, batch: Batch, spans: Sequence[Logged]) -> None:
        """Call it before the batch's `activity` is written."""
        self._recall(batch, {event.payload.trace_id for event in spans})
        crossed, opened = [], []
        for event in spans:
            trace_id = event.payload.trace_id
            for source, target, span_id, at in self._traces[trace_id].add(event.payload):
                crossed.append((event.position, at, event.recorded_us, source, target, trace_id, span_id))
                earliest = self._channels(batch)
                if at < earliest.get((source, target), FOREVER):
                    earliest[source, target] = at
                    opened.append((event.position, at, source, target))
        batch.append(crossings, crossed)
        batch.append(channels, opened)

    def _channels(self, batch: Batch) -> dict[tuple[str, str], int]:
        if self._earliest is None:
            c = channels.c
            known = select(c.source, c.target, func.min(c.at_us)).where(c.workspace == batch.workspace)
            rows = batch.connection.execute(known.group_by(c.source, c.target))
            self._earliest = {(source, target): at for source, target, at in rows}
        return self._earliest

    def _recall(self, batch: Batch, ids: set[str]) -> None:
        if sum(map(len, self._traces.values())) > CACHED_SPANS:
            self._traces = {id: self._traces[id] for id in ids & self._traces.keys()}
        if not (missing := ids - self._traces.keys()):
            return
        self._traces.update((id, Lineage()) for id in missing)
        wanted, a = each(set(map(trace_key, missing)), BigInteger), activity.c
        folded = select(a.position).where(a.workspace == batch.workspace, a.trace == wanted.c.key)
        for _, span in read_again(batch, wanted, folded):
            if span.trace_id in missing:
                self._traces[span.trace_id].add(span)
