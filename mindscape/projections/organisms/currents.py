"""The currents between organisms, as they stand at a snapshot."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import and_, func, select, true, tuple_

from mindscape.domain.currents import RECENT, Current, Traffic, currents_of
from mindscape.domain.instants import SECOND
from mindscape.domain.organisms import GLOW
from mindscape.projections.organisms.queries import Organism
from mindscape.projections.organisms.tables import NAME, channels, crossings
from mindscape.projections.prebuilt import Prebuilt, Statement
from mindscape.projections.snapshot import Snapshot

MOST_COUNTED = 1000


async def currents(snapshot: Snapshot, organisms: Sequence[Organism]) -> list[Current]:
    declared = {
        (each.name, target)
        for each in organisms
        if each.registration
        for target in each.registration.connections
    }
    conditions = {each.name: each.condition for each in organisms}
    found = list(currents_of(conditions, declared, await _traffic(snapshot), snapshot.now))
    for current in found:
        snapshot.expire_by(current.until)
    return found


@partial(Prebuilt, projection=NAME)
def _select_traffic(snapshot: Snapshot) -> Statement:
    c, now = crossings.c, snapshot.now
    pairs = (
        select(channels.c.source, channels.c.target)
        .where(snapshot.known(channels), channels.c.at_us <= snapshot.cut)
        .distinct()
        .subquery()
    )
    own = and_(c.source == pairs.c.source, c.target == pairs.c.target, c.at_us <= snapshot.cut)
    newest = (
        select(c.at_us, c.recorded_us, c.trace_id, c.span_id)
        .where(snapshot.known(crossings), own)
        .order_by(c.at_us.desc(), c.position.desc())
        .correlate(pairs)
    )
    last, recent = (
        newest.limit(1).lateral(),
        newest.where(c.at_us > now - RECENT).limit(MOST_COUNTED).lateral(),
    )
    count = func.count(tuple_(recent.c.trace_id, recent.c.span_id).distinct())
    counted = select(count.label("recent"), func.min(recent.c.at_us).label("oldest")).lateral()
    return select(pairs, last, counted).select_from(pairs.join(last, true()).join(counted, true()))


async def _traffic(snapshot: Snapshot) -> dict[tuple[str, str], Traffic]:
    found, now = {}, snapshot.now
    for row in await _select_traffic.rows(snapshot):
        seen = row.recorded_us if snapshot.at is None else row.at_us
        found[row.source, row.target] = Traffic(row.recent, row.at_us, seen, row.trace_id)
        if now < seen + GLOW:
            snapshot.expire_by(seen + GLOW)
        if row.recent:
            snapshot.expire_by(max(row.oldest + RECENT, now + SECOND))
    return found
