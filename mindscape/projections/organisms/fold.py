from bisect import bisect_left
from collections.abc import Collection

from sqlalchemy import func, select

from mindscape.domain.instants import FOREVER
from mindscape.domain.organisms import zone_of
from mindscape.domain.spans import Outcome, SpanObserved
from mindscape.projections.folding import Batch, Projection
from mindscape.projections.log import among, each
from mindscape.projections.organisms.tables import NAME, SCALES, activity, arrivals, metadata, sightings


class OrganismFold:
    def __init__(self) -> None:
        self._earliest: dict[tuple[str, bool, str], int] = {}
        self._arrived: dict[str, int | None] = {}

    def apply(self, batch: Batch) -> None:
        names = {name for event in batch.events for name in _roles(event.payload)}
        self._recall(batch, names - self._arrived.keys())
        seen, worked, arrived = [], [], []
        for event in batch.events:
            span: SpanObserved = event.payload
            begun, ended = span.start_ns // 1000, span.end_ns // 1000
            scale, zone = bisect_left(SCALES, ended - begun), zone_of(span).value
            for name, is_agent in _roles(span).items():
                worked.append((event.position, begun, ended, scale, span.outcome is Outcome.WAITING, name))
                if begun < self._earliest.get((name, is_agent, zone), FOREVER):
                    self._earliest[name, is_agent, zone] = begun
                    seen.append((event.position, begun, name, is_agent, zone))
                if self._arrived[name] != event.recorded_us:
                    self._arrived[name] = event.recorded_us
                    arrived.append((event.position, event.recorded_us, name))
        batch.append(sightings, seen)
        batch.append(activity, worked)
        batch.append(arrivals, arrived)

    def _recall(self, batch: Batch, names: Collection[str]) -> None:
        if not names:
            return
        s, a, wanted = sightings.c, arrivals.c, each(names)
        earliest = (
            select(s.name, s.is_agent, s.zone, func.min(s.begun_us))
            .where(s.workspace == batch.workspace, among(s.name, names))
            .group_by(s.name, s.is_agent, s.zone)
        )
        for name, is_agent, zone, begun in batch.connection.execute(earliest):
            self._earliest[name, is_agent, zone] = begun
        latest = select(a.recorded_us).where(a.workspace == batch.workspace, a.name == wanted.c.key)
        recorded = latest.order_by(a.position.desc()).limit(1).scalar_subquery()
        for name, instant in batch.connection.execute(select(wanted.c.key, recorded)):
            self._arrived[name] = instant


def _roles(span: SpanObserved) -> dict[str, bool]:
    """The span's organisms, each with whether it is named as an agent. One name is one organism."""
    return {span.service: False} if span.agent is None else {span.service: False, span.agent: True}


ORGANISMS = Projection(NAME, 1, frozenset({SpanObserved.topic}), metadata, OrganismFold)
