from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    SmallInteger,
    and_,
    case,
    column,
    exists,
    func,
    null,
    select,
    true,
    values,
)

from mindscape.domain.organisms import Condition, Signs, Work, Zone, condition_of
from mindscape.domain.spans import SpanObserved
from mindscape.projections.events import events_at
from mindscape.projections.organisms.tables import NAME, SCALES, activity, arrivals, sightings
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import span_labels

_scales = values(column("scale", SmallInteger), column("longest", BigInteger), name="scales").data(
    list(enumerate(SCALES))
)


@dataclass(frozen=True)
class Organism:
    name: str
    is_agent: bool
    zone: Zone
    condition: Condition
    last_active: int | None


async def organisms(snapshot: Snapshot) -> list[Organism]:
    rows = await snapshot.rows(_select_signs(snapshot), NAME)
    positions = {position for row in rows for position in (row.running, row.finished, row.paused) if position}
    work = await _work_at(snapshot, list(positions))
    found = []
    for row in rows:
        signs = Signs(work.get(row.running), work.get(row.finished), work.get(row.paused), row.arrived)
        condition = condition_of(signs, snapshot.now)
        if condition.until is not None:
            snapshot.expire_by(condition.until)
        last_active = snapshot.now if signs.running else signs.finished.end if signs.finished else None
        zone = next(zone for zone in Zone if zone in row.zones)
        found.append(Organism(row.name, row.is_agent, zone, condition, last_active))
    return found


async def _work_at(snapshot: Snapshot, positions: list[int]) -> dict[int, Work]:
    if not positions:
        return {}
    events = await events_at(snapshot, positions)
    work = {}
    for position, label in zip(
        positions, await span_labels(snapshot, [(each,) for each in positions]), strict=True
    ):
        span: SpanObserved = events[position].payload
        name = span.tool or label.name
        work[position] = Work(
            span.trace_id, name, span.kind, span.outcome, span.start_ns // 1000, span.end_ns // 1000
        )
    return work


def _select_signs(snapshot: Snapshot) -> Select[*tuple[Any, ...]]:
    """For each organism, the positions of the few spans that decide its state."""
    s, a, cut = sightings.c, activity.c, snapshot.cut
    seen = (
        select(
            s.name,
            func.bool_or(s.is_agent).label("is_agent"),
            func.array_agg(s.zone.distinct()).label("zones"),
        )
        .where(snapshot.known(sightings), s.begun_us <= cut)
        .group_by(s.name)
        .subquery("seen")
    )
    own = and_(snapshot.known(activity), a.name == seen.c.name)
    begun = and_(own, a.scale == _scales.c.scale, a.begun_us <= cut, a.ended_us <= _scales.c.longest + cut)

    def best(condition: ColumnElement[bool], *, last: bool) -> ColumnElement[Any]:
        def ordered(*key: ColumnElement[Any]) -> list[ColumnElement[Any]]:
            return [part.desc() if last else part.asc() for part in key]

        of_scale = select(a.ended_us, a.position).where(condition).correlate_except(activity)
        one = of_scale.order_by(*ordered(a.ended_us, a.position)).limit(1).lateral()
        of_all = select(one.c.position).select_from(_scales.join(one, true())).correlate(seen)
        return of_all.order_by(*ordered(one.c.ended_us, one.c.position)).limit(1).scalar_subquery()

    pause = (
        select(a.ended_us, a.position)
        .where(own, a.paused, a.ended_us <= cut)
        .order_by(a.ended_us.desc(), a.position.desc())
        .limit(1)
        .correlate(seen)
        .lateral("pause")
    )
    since = and_(begun, a.ended_us > pause.c.ended_us, a.begun_us > pause.c.ended_us)
    later = select(a.position).where(since).correlate_except(activity).limit(1).lateral()
    resumed = exists(select(later.c.position).select_from(_scales.join(later, true())).correlate(seen, pause))
    arrived = (
        select(arrivals.c.recorded_us)
        .where(snapshot.known(arrivals), arrivals.c.name == seen.c.name)
        .order_by(arrivals.c.position.desc())
        .limit(1)
        .scalar_subquery()
    )
    present = snapshot.at is None
    return (
        select(
            seen,
            (null() if present else best(and_(begun, a.ended_us > cut), last=False)).label("running"),
            best(and_(own, a.scale == _scales.c.scale, a.ended_us <= cut), last=True).label("finished"),
            case((pause.c.position.is_(None), null()), (~resumed, pause.c.position)).label("paused"),
            (arrived if present else null()).label("arrived"),
        )
        .select_from(seen.outerjoin(pause, true()))
        .order_by(seen.c.name)
    )
