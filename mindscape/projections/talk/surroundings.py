"""What went on around a selection, and what was set for its organisms. All of it is from payloads."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    FromClause,
    Text,
    and_,
    bindparam,
    func,
    or_,
    select,
    true,
    union,
)
from sqlalchemy.dialects.postgresql import distinct_on

from mindscape.domain.control.overrides import LASTING
from mindscape.domain.control.policy.policies import POLICIES_ID
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.organisms import OrganismState
from mindscape.projections.control.overrides import sendings
from mindscape.projections.control.tables import ACTIONS, requests, trust_changes
from mindscape.projections.folding import Logged
from mindscape.projections.log import as_logged, events, select_logged
from mindscape.projections.organisms.signs import EACH_SCALE
from mindscape.projections.organisms.tables import NAME, REGISTERED, activity, reports, samples, sightings
from mindscape.projections.prebuilt import Prebuilt, Statement
from mindscape.projections.snapshot import AnyRow, Snapshot

_MOST_SAMPLES = 300
_SINCE, _UNTIL = bindparam("since", type_=BigInteger), bindparam("until", type_=BigInteger)


def _names(snapshot: Snapshot) -> FromClause:
    return select(sightings.c.name).where(snapshot.known(sightings)).distinct().subquery()


def _select_logged(snapshot: Snapshot, found: FromClause) -> Statement:
    own = select_logged(snapshot.workspace).where(events.c.position == found.c.position).limit(1).lateral()
    return select(own).select_from(found.join(own, true())).order_by(own.c.position)


@partial(Prebuilt, projection=NAME)
def _select_active(snapshot: Snapshot) -> Statement:
    a, names, scale = activity.c, _names(snapshot), EACH_SCALE.c
    own = select(a.position).where(snapshot.known(activity), a.name == names.c.name, a.scale == scale.scale)
    meets = own.where(a.ended_us >= _SINCE, a.ended_us <= scale.longest + _UNTIL, a.begun_us <= _UNTIL)
    one = meets.order_by(a.ended_us).limit(1).lateral()
    return select(names.c.name).select_from(names.join(EACH_SCALE, true()).join(one, true())).distinct()


async def active_between(snapshot: Snapshot, since: int, until: int) -> list[str]:
    return sorted(
        name for (name,) in await _select_active.rows(snapshot, since=since, until=min(until, snapshot.cut))
    )


@partial(Prebuilt, projection=NAME)
def _select_samples(snapshot: Snapshot) -> Statement:
    s = samples.c
    taken = select(s.position).where(snapshot.known(samples), s.at_us >= _SINCE, s.at_us <= _UNTIL)
    return _select_logged(snapshot, taken.order_by(s.at_us.desc()).limit(_MOST_SAMPLES).subquery())


async def samples_between(snapshot: Snapshot, since: int, until: int) -> list[Logged]:
    return as_logged(await _select_samples.rows(snapshot, since=since, until=min(until, snapshot.cut)))


@partial(Prebuilt, projection=NAME)
def _select_settings(snapshot: Snapshot) -> Statement:
    names = bindparam("names", type_=ARRAY(Text))

    def latest(table: FromClause, whose: str, apart: list[Any], *conditions: Any) -> Statement:
        c = table.c
        own = and_(snapshot.known(table), c[whose] == func.any(names), c.at_us <= snapshot.cut, *conditions)
        chosen = select(c.position).where(own).ext(distinct_on(c[whose], *apart))
        return chosen.order_by(c[whose], *apart, c.at_us.desc(), c.position.desc())

    lasts = or_(*(sendings.c.kind == kind.value for kind in sorted(LASTING)))
    found = union(
        latest(reports, "name", [], reports.c.sort == REGISTERED),
        latest(sendings, "organism", [], lasts),
        latest(sendings, "organism", []),
        latest(trust_changes, "agent", [trust_changes.c.action]),
        select(events.c.position).where(snapshot.known(events), events.c.stream_id == POLICIES_ID),
    )
    return _select_logged(snapshot, found.subquery())


async def settings_of(snapshot: Snapshot, organisms: Sequence[str]) -> list[Logged]:
    """Their registrations, latest overrides and trust, and what was done to policies."""
    found = as_logged(await _select_settings.rows(snapshot, names=list(organisms)))
    return [event for event in found if event.occurred_us <= snapshot.cut]


async def blocked_between(snapshot: Snapshot, since: int, until: int) -> Sequence[AnyRow]:
    """Of each organism that said so: its `name`, and `at_us` and `position` of the last time."""
    r, names = reports.c, _names(snapshot)
    last = (
        select(r.name, r.at_us, r.position)
        .where(snapshot.known(reports), r.name == names.c.name, r.sort == OrganismState.BLOCKED.value)
        .where(r.at_us >= since, r.at_us < until, r.at_us <= snapshot.cut)
        .order_by(r.at_us.desc(), r.position.desc())
        .limit(1)
        .lateral()
    )
    return await snapshot.rows(select(last).select_from(names.join(last, true())).order_by(last.c.name), NAME)


async def denied_between(snapshot: Snapshot, since: int, until: int) -> Sequence[AnyRow]:
    """By `agent` and `action`: how `many` the gate denied, and the `id` of one."""
    r = requests.c
    statement = (
        select(r.agent, r.action, func.count().label("many"), func.max(r.id).label("id"))
        .where(snapshot.known(requests), r.verdict == Verdict.DENIED.value)
        .where(r.at_us >= since, r.at_us < until, r.at_us <= snapshot.cut)
        .group_by(r.agent, r.action)
        .order_by(r.agent, r.action)
    )
    return await snapshot.rows(statement, ACTIONS.name)
