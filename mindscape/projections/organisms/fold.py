from bisect import bisect_left
from collections.abc import Collection
from typing import Any

from sqlalchemy import func, select

from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.health import HealthSampled
from mindscape.domain.instants import FOREVER
from mindscape.domain.organisms import roles_of, zone_of
from mindscape.domain.reports import HeartbeatHeard, ItemsDropped, OrganismRegistered, StateReported
from mindscape.domain.spans import Outcome, SpanObserved
from mindscape.projections.folding import Batch, Logged, Projection
from mindscape.projections.log import among, each
from mindscape.projections.organisms import tables
from mindscape.projections.organisms.lineages import Lineages, trace_key
from mindscape.projections.organisms.tables import NAME, SCALES, activity, arrivals, metadata, sightings
from mindscape.projections.traces.tables import as_number

_SPANS = frozenset({SpanObserved.topic, SpanGlimpsed.topic})
_SORTS = {
    OrganismRegistered.topic: tables.REGISTERED,
    HeartbeatHeard.topic: tables.HEARTBEAT,
    ItemsDropped.topic: tables.DROPPED,
}
_REPORTS = frozenset({*_SORTS, StateReported.topic})

CACHED_NAMES = 5000

_Sight = tuple[str, bool, str | None, str | None]


class OrganismFold:
    def __init__(self) -> None:
        self._earliest: dict[_Sight, int] = {}
        self._arrived: dict[str, int | None] = {}
        self._lineages = Lineages()

    def apply(self, batch: Batch) -> None:
        spans = [event for event in batch.events if event.topic in _SPANS]
        reports = [event for event in batch.events if event.topic in _REPORTS]
        requests = [event for event in batch.events if event.topic == ActionRequested.topic]
        speakers = [(event, event.payload.organism, False) for event in reports]
        speakers += [(event, event.payload.agent, True) for event in requests]
        casts = {(event.payload.service, event.payload.agent) for event in spans}
        roles = {cast: roles_of(*cast) for cast in casts}
        names = {name for _, name, _ in speakers}.union(*roles.values())
        if len(self._arrived) > CACHED_NAMES:
            self._earliest, self._arrived = {}, {}
        self._recall(batch, names - self._arrived.keys())
        self._lineages.apply(batch, spans)
        seen: list[tuple[Any, ...]] = []
        worked, arrived = [], []
        for event in spans:
            span: SpanObserved = event.payload
            position, begun, ended = event.position, span.start_ns // 1000, span.end_ns // 1000
            scale, zone, kind = bisect_left(SCALES, ended - begun), zone_of(span), span.kind
            call = as_number(span.call) if isinstance(span, SpanGlimpsed) else None
            paused, failed = span.outcome is Outcome.WAITING, span.outcome is Outcome.ERROR
            trace: int | None = trace_key(span.trace_id)
            for name, is_agent in roles[span.service, span.agent].items():
                worked.append((position, begun, ended, call, trace, scale, paused, failed, name, kind))
                trace = None
                if self._is_earlier((name, is_agent, zone, kind), begun):
                    seen.append((position, begun, name, is_agent, zone, kind))
                if self._arrived[name] != event.recorded_us:
                    self._arrived[name] = event.recorded_us
                    arrived.append((position, event.recorded_us, name))
        for event, name, is_agent in speakers:
            if self._is_earlier(sight := (name, is_agent, None, None), event.occurred_us):
                seen.append((event.position, event.occurred_us, *sight))
        batch.append(sightings, seen)
        batch.append(activity, worked)
        batch.append(arrivals, arrived)
        batch.append(tables.reports, [_report_row(event) for event in reports])
        sampled = (event for event in batch.events if event.topic == HealthSampled.topic)
        batch.append(tables.samples, [(event.position, event.occurred_us) for event in sampled])

    def _is_earlier(self, sight: _Sight, instant: int) -> bool:
        if instant >= self._earliest.get(sight, FOREVER):
            return False
        self._earliest[sight] = instant
        return True

    def _recall(self, batch: Batch, names: Collection[str]) -> None:
        if not names:
            return
        s, a, wanted = sightings.c, arrivals.c, each(names)
        sight = (s.name, s.is_agent, s.zone, s.kind)
        earliest = select(*sight, func.min(s.begun_us)).where(
            s.workspace == batch.workspace, among(s.name, names)
        )
        for name, is_agent, zone, kind, begun in batch.connection.execute(earliest.group_by(*sight)):
            self._earliest[name, is_agent, zone, kind] = begun
        latest = select(a.recorded_us).where(a.workspace == batch.workspace, a.name == wanted.c.key)
        recorded = latest.order_by(a.position.desc()).limit(1).scalar_subquery()
        for name, instant in batch.connection.execute(select(wanted.c.key, recorded)):
            self._arrived[name] = instant


def _report_row(event: Logged) -> tuple[Any, ...]:
    report = event.payload
    dropped = report.count if isinstance(report, ItemsDropped) else None
    return (
        event.position,
        event.occurred_us,
        dropped,
        report.organism,
        _SORTS.get(event.topic) or report.state,
    )


_TOPICS = _SPANS | _REPORTS | {HealthSampled.topic, ActionRequested.topic}
ORGANISMS = Projection(NAME, 4, _TOPICS, metadata, OrganismFold)
