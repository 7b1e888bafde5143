"""For each organism, the few spans and reports that decide its state. No statement grows with the log."""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    FromClause,
    SmallInteger,
    Text,
    and_,
    bindparam,
    column,
    exists,
    func,
    literal,
    null,
    or_,
    select,
    true,
    tuple_,
)
from sqlalchemy.dialects.postgresql import array

from mindscape.domain.instants import DAY
from mindscape.domain.organisms import OrganismState
from mindscape.domain.spans import Outcome
from mindscape.projections.log import each
from mindscape.projections.organisms import tables
from mindscape.projections.organisms.tables import SCALES, activity, arrivals, reports, sightings
from mindscape.projections.prebuilt import Statement
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.membership import begun, visible
from mindscape.projections.traces.tables import spans

LONGEST_UNENDED = 2 * DAY

# A start stays in its index after the end has come. So only the latest are read, and of those only the
# latest roots and the latest others are checked for an end.
_STARTS_READ = 2000
_STARTS_CHECKED = 100

EACH_SCALE = (
    func.unnest(
        literal(list(range(len(SCALES))), ARRAY(SmallInteger)), literal(list(SCALES), ARRAY(BigInteger))
    )
    .table_valued(column("scale", SmallInteger), column("longest", BigInteger))
    .render_derived("scales")
)


def select_merged(snapshot: Snapshot, call: ColumnElement[Any]) -> FromClause:
    """The span that a call's glimpses make, unless it has become part of another."""
    s = spans.c
    revisions = select(s.parts, s.start_ns, s.end_ns, s.outcome, s.withdrawn).where(
        snapshot.known(spans), s.call == call, s.since_us <= snapshot.cut
    )
    return revisions.order_by(s.since_us.desc(), s.position.desc()).limit(1).correlate_except(spans).lateral()


def _parts(snapshot: Snapshot, row: FromClause) -> ColumnElement[Any]:
    merged = select_merged(snapshot, row.c.call)
    parts = select(merged.c.parts).where(~merged.c.withdrawn).correlate(row).scalar_subquery()
    return func.coalesce(parts, array([row.c.position]), type_=spans.c.parts.type)


def _select_seen(snapshot: Snapshot) -> FromClause:
    s = sightings.c
    return (
        select(
            s.name,
            func.bool_or(s.is_agent).label("is_agent"),
            func.array_agg(s.zone.distinct()).label("zones"),
            func.bool_or(s.zone.is_(None)).label("reports"),
        )
        .where(snapshot.known(sightings), s.begun_us <= snapshot.cut)
        .group_by(s.name)
        .subquery("seen")
    )


def select_signs(snapshot: Snapshot) -> Statement:
    a, cut, seen = activity.c, snapshot.cut, _select_seen(snapshot)
    own = and_(snapshot.known(activity), a.name == seen.c.name)
    started = and_(
        own, a.scale == EACH_SCALE.c.scale, a.begun_us <= cut, a.ended_us <= EACH_SCALE.c.longest + cut
    )

    def best(condition: ColumnElement[bool], *, last: bool) -> ColumnElement[Any]:
        def ordered(*key: ColumnElement[Any]) -> list[ColumnElement[Any]]:
            return [part.desc() if last else part.asc() for part in key]

        of_scale = select(a.ended_us, a.position, a.call).where(condition).correlate_except(activity)
        one = of_scale.order_by(*ordered(a.ended_us, a.position)).limit(1).lateral()
        of_all = select(_parts(snapshot, one)).select_from(EACH_SCALE.join(one, true())).correlate(seen)
        return of_all.order_by(*ordered(one.c.ended_us, one.c.position)).limit(1).scalar_subquery()

    pause = (
        select(a.ended_us, a.position, a.call)
        .where(own, a.paused, a.ended_us <= cut)
        .order_by(a.ended_us.desc(), a.position.desc())
        .limit(1)
        .correlate(seen)
        .lateral("pause")
    )
    since = and_(started, a.ended_us > pause.c.ended_us, a.begun_us > pause.c.ended_us)
    later = select(a.position).where(since).correlate_except(activity).limit(1).lateral()
    resumed = exists(
        select(later.c.position).select_from(EACH_SCALE.join(later, true())).correlate(seen, pause)
    )
    paused = (
        select(_parts(snapshot, pause).label("paused"), resumed.label("resumed")).select_from(pause).lateral()
    )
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
            (null() if present else best(and_(started, a.ended_us > cut), last=False)).label("running"),
            best(and_(own, a.scale == EACH_SCALE.c.scale, a.ended_us <= cut), last=True).label("finished"),
            paused,
            (arrived if present else null()).label("arrived"),
        )
        .select_from(seen.outerjoin(paused, true()))
        .order_by(seen.c.name)
    )


def select_unended(snapshot: Snapshot) -> Statement:
    """Spans without an end, the latest last, each with when its trace last did something and was heard of."""
    s = spans.c
    shown = (s.workspace, s.position, s.call, s.since_us, s.withdrawn, s.trace_id, s.service, s.agent)
    latest = (
        select(*shown, s.start_ns, s.parts, s.parent_id.is_(None).label("is_root"))
        .where(
            begun(snapshot, spans),
            s.outcome == Outcome.RUNNING.value,
            s.since_us <= snapshot.cut,
            s.start_ns >= bindparam("earliest_ns"),
        )
        .order_by(s.start_ns.desc())
        .fetch(_STARTS_READ, with_ties=True)
        .subquery()
    )
    rank = func.rank().over(partition_by=latest.c.is_root, order_by=latest.c.start_ns.desc())
    ranked = select(latest, rank.label("rank")).subquery()
    starts = select(ranked).where(ranked.c.rank <= _STARTS_CHECKED).offset(0).subquery()
    o = starts.c
    columns = (o.trace_id, o.service, o.agent, o.start_ns, o.parts)
    unended = select(*columns).where(visible(snapshot, starts)).cte("unended")
    traces = select(unended.c.trace_id).distinct().subquery()
    last = (
        select((func.max(s.end_ns) // 1000).label("last"), func.max(s.recorded_us).label("recorded"))
        .where(begun(snapshot, spans), s.trace_id == traces.c.trace_id)
        .where(or_(s.call.is_(None), s.since_us <= snapshot.cut))
        .lateral()
    )
    heard = (
        select(traces, last).select_from(traces.join(last, true())).cte("heard").prefix_with("MATERIALIZED")
    )
    return (
        select(unended, heard.c.last, func.least(heard.c.last, heard.c.recorded).label("heard"))
        .join_from(unended, heard, heard.c.trace_id == unended.c.trace_id)
        .order_by(unended.c.start_ns, unended.c.parts)
    )


def select_reports(snapshot: Snapshot) -> Statement:
    """The latest of each sort. `since` is the first of that sort after the latest that breaks a row of it."""
    wanted = func.unnest(bindparam("names", type_=ARRAY(Text))).table_valued("key").render_derived()
    sorts = each([tables.REGISTERED, tables.HEARTBEAT, tables.DROPPED, *OrganismState])
    r = reports.c

    def of_sort(name: ColumnElement[Any], sort: ColumnElement[Any], *columns: Any) -> Statement:
        own = select(*columns).where(snapshot.known(reports), r.name == name, r.sort == sort)
        return own.where(r.at_us <= snapshot.cut).correlate_except(reports)

    last = of_sort(wanted.c.key, sorts.c.key, r.name, r.sort, r.at_us, r.position)
    one = last.order_by(r.at_us.desc(), r.position.desc()).limit(1).lateral()
    order: dict[str, Any] = {
        "partition_by": (one.c.name, one.c.sort.in_([tables.HEARTBEAT, tables.DROPPED])),
        "order_by": (one.c.at_us, one.c.position),
    }
    before = [
        func.lag(one.c[name], 1, -1).over(**order).label(f"prior_{name}") for name in ("at_us", "position")
    ]
    latest = select(one, *before).select_from(wanted.join(sorts, true()).join(one, true())).subquery()
    name, sort = latest.c.name, latest.c.sort
    after = tuple_(r.at_us, r.position) > tuple_(latest.c.prior_at_us, latest.c.prior_position)
    since = of_sort(name, sort, r.at_us).where(after).order_by(r.at_us).limit(1).scalar_subquery()
    dropped = of_sort(name, sort, func.sum(r.dropped)).where(sort == tables.DROPPED).scalar_subquery()
    return select(latest, since.label("since"), dropped.label("dropped")).order_by(
        latest.c.at_us, latest.c.position
    )
