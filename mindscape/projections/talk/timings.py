"""Spans by their numbers. The statements are prebuilt, since a reply's first token waits for them."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    FromClause,
    Text,
    and_,
    bindparam,
    func,
    or_,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import array

from mindscape.domain.events import SYSTEM
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.talk.measures import Sample, Timed
from mindscape.projections.log import content, each
from mindscape.projections.organisms import tables as organisms
from mindscape.projections.organisms.signs import select_merged
from mindscape.projections.organisms.tables import activity, crossings, sightings
from mindscape.projections.prebuilt import Prebuilt, Statement, given
from mindscape.projections.snapshot import AnyRow, Snapshot, nanos
from mindscape.projections.traces.membership import parts_of, visible, within
from mindscape.projections.traces.tables import NAME, spans

_SINCE, _UNTIL = bindparam("since", type_=BigInteger), bindparam("until", type_=BigInteger)
_MOST = bindparam("most", type_=BigInteger)


class Placed(NamedTuple):
    trace_id: str
    span_id: str
    parent_id: str | None
    start_ns: int
    end_ns: int
    recorded_us: int
    service: str
    agent: str | None
    kind: str
    outcome: str
    tool: str | None
    parts: list[int]


@partial(Prebuilt, projection=NAME)
def _select_placed(snapshot: Snapshot) -> Statement:
    wanted = each(given("traces"))
    columns = select(*(spans.c[name] for name in Placed._fields[:-1]), parts_of(spans).label("parts"))
    own = columns.where(within(snapshot, spans, wanted.c.key)).offset(0).lateral()
    return select(own).select_from(wanted.join(own, true()))


async def placed_in(snapshot: Snapshot, traces: Collection[str]) -> list[Placed]:
    return list(map(Placed._make, await _select_placed.rows(snapshot, traces=traces)))


def _merged(snapshot: Snapshot, events: FromClause) -> Statement:
    """For rows of `activity`. Of a span's glimpses, one `leads`."""
    merged = select_merged(snapshot, events.c.call)
    e, m, whole = events.c, merged.c, events.c.call.is_(None)
    return select(
        func.coalesce(m.parts, array([e.position]), type_=spans.c.parts.type).label("parts"),
        e.kind,
        func.coalesce(m.start_ns // 1000, e.begun_us).label("start_us"),
        func.coalesce(m.end_ns // 1000, e.ended_us).label("end_us"),
        func.coalesce(m.outcome == Outcome.RUNNING.value, False).label("open"),
        func.coalesce(m.outcome == Outcome.ERROR.value, e.failed).label("failed"),
        or_(whole, and_(~m.withdrawn, m.parts[1] == e.position)).label("leads"),
    ).select_from(events.outerjoin(merged, true()))


def _select_lane(snapshot: Snapshot, name: Any, kind: Any, *conditions: ColumnElement[bool]) -> Statement:
    a = activity.c
    return (
        select(a.position, a.begun_us, a.ended_us, a.call, a.failed, a.kind)
        .where(snapshot.known(activity), a.name == name, a.kind == kind, *conditions)
        .where(a.begun_us >= _SINCE, a.begun_us < _UNTIL, a.begun_us <= snapshot.cut)
        .order_by(a.begun_us.desc(), a.position.desc())
        .limit(_MOST)
    )


@partial(Prebuilt, projection=organisms.NAME)
def _select_work(snapshot: Snapshot, of_one: bool) -> Statement:
    s = sightings.c
    whose = s.name == given("name") if of_one else and_(s.name != SYSTEM, ~s.name.startswith(f"{SYSTEM}."))
    lanes = select(s.name, s.kind).where(snapshot.known(sightings), whose).distinct().subquery()
    once = true() if of_one else activity.c.trace.is_not(None)
    lane = _select_lane(snapshot, lanes.c.name, lanes.c.kind, once).lateral()
    latest = select(lane).select_from(lanes.join(lane, true()))
    return _merged(snapshot, latest.order_by(lane.c.begun_us.desc(), lane.c.position).limit(_MOST).subquery())


async def work_of(snapshot: Snapshot, organism: str | None, since: int, until: int, most: int) -> Sample:
    """Without a name, of all but Mindscape's own."""
    values = {"name": organism, "since": since, "until": until, "most": most}
    return _sample(snapshot, await _select_work.rows(snapshot, organism is not None, **values), most)


@partial(Prebuilt, projection=organisms.NAME)
def _select_namesakes(snapshot: Snapshot) -> Statement:
    def name_at(position: ColumnElement[Any]) -> ColumnElement[Any]:
        # A label is JSON that begins with the name.
        name = func.rtrim(func.split_part(content.c.label, '","', 1), '"}')
        own = select(name).where(content.c.workspace == snapshot.workspace, content.c.position == position)
        return own.correlate_except(content).scalar_subquery()

    lane = _select_lane(snapshot, given("name"), given("kind")).subquery()
    same = name_at(lane.c.position) == name_at(bindparam("like", type_=BigInteger))
    return _merged(snapshot, select(lane).where(same).offset(0).subquery())


async def namesakes_of(
    snapshot: Snapshot, organism: str, kind: str, position: int, since: int, until: int, most: int
) -> Sample:
    """Among the organism's latest of that kind. A name is content, so it tells that much about others."""
    values = {"name": organism, "kind": kind, "like": position, "since": since, "until": until, "most": most}
    return _sample(snapshot, await _select_namesakes.rows(snapshot, **values), most)


def _select_spans() -> Statement:
    s = spans.c
    return select(
        parts_of(spans).label("parts"),
        s.kind,
        (s.start_ns // 1000).label("start_us"),
        (s.end_ns // 1000).label("end_us"),
        (s.outcome == Outcome.RUNNING.value).label("open"),
        (s.outcome == Outcome.ERROR.value).label("failed"),
        true().label("leads"),
    )


@partial(Prebuilt, projection=NAME)
def _select_calls(snapshot: Snapshot) -> Statement:
    s = spans.c
    tools = func.unnest(bindparam("tools", type_=ARRAY(Text))).table_valued("key").render_derived()
    chosen = _select_spans().where(
        visible(snapshot, spans), s.tool == tools.c.key, s.kind == SpanKind.TOOL.value
    )
    latest = chosen.where(s.start_ns >= _SINCE, s.start_ns < _UNTIL).order_by(s.start_ns.desc())
    own = latest.limit(_MOST).lateral()
    return select(own).select_from(tools.join(own, true())).order_by(own.c.start_us.desc()).limit(_MOST)


async def calls_of(snapshot: Snapshot, tools: Sequence[str], since: int, until: int, most: int) -> Sample:
    values = {"tools": list(tools), "since": nanos(since), "until": nanos(until), "most": most}
    return _sample(snapshot, await _select_calls.rows(snapshot, **values), most)


@partial(Prebuilt, projection=organisms.NAME)
def _select_handed(snapshot: Snapshot) -> Statement:
    c = crossings.c
    latest = (
        select(c.trace_id, c.span_id)
        .where(snapshot.known(crossings), c.source == given("source"), c.target == given("target"))
        .where(c.at_us >= _SINCE, c.at_us < _UNTIL, c.at_us <= snapshot.cut)
        .order_by(c.at_us.desc())
        .limit(_MOST)
        .subquery()
    )
    once = select(latest).distinct().subquery()
    own = _select_spans().where(within(snapshot, spans, once.c.trace_id), spans.c.span_id == once.c.span_id)
    span = own.limit(1).lateral()
    return select(span).select_from(once.join(span, true()))


async def handed_over(
    snapshot: Snapshot, source: str, target: str, since: int, until: int, most: int
) -> Sample:
    values = {"source": source, "target": target, "since": since, "until": until, "most": most}
    return _sample(snapshot, await _select_handed.rows(snapshot, **values), most)


def _sample(snapshot: Snapshot, rows: Sequence[AnyRow], most: int) -> Sample:
    found, cut = [], snapshot.cut
    for parts, kind, start, end, is_open, failed, leads in rows:
        if leads:
            ended = not is_open and end <= cut
            found.append(
                Timed(tuple(parts), kind, start, (end - start) / 1000 if ended else None, ended and failed)
            )
    return Sample(sorted(found, key=lambda it: (-it.start_us, it.parts)), len(rows) < most)
