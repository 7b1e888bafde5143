"""Organisms' spans, newest first, and figures over the latest. A merged span counts by its lead glimpse."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ARRAY, BigInteger, Select, Subquery, and_, func, or_, select, true, type_coerce
from sqlalchemy.dialects.postgresql import array

from mindscape.domain.errors import Refused
from mindscape.domain.instants import SECOND
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.projections.log import among
from mindscape.projections.organisms.signs import select_merged
from mindscape.projections.organisms.tables import NAME, activity, sightings
from mindscape.projections.paging import Key, Page, Window
from mindscape.projections.prebuilt import Prebuilt
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.content import Parts

MOST_MEASURED = 2000
"""Figures are taken from at most this many of the latest events."""

_GLIMPSES_A_SPAN = 3


@dataclass(frozen=True)
class Choice:
    organism: str | None
    kinds: Collection[SpanKind] | None
    since: int | None = None


@dataclass(frozen=True)
class Figures:
    since: int
    truncated: bool
    count: int
    errors: int
    percentiles: list[int] | None
    """The 50th, 95th and 99th, in microseconds."""


def by_position(window: Window) -> Window:
    """For a list whose keys end in a position, where most end in a name."""

    def numeric(key: Key | None) -> Any:
        if key is not None and not (key[1].isdecimal() and len(key[1]) < 19):
            raise Refused("That cursor belongs to another list.")
        return key and (key[0], int(key[1]))

    return replace(window, after=numeric(window.after), before=numeric(window.before))


def _select_events(snapshot: Snapshot, choice: Choice, window: Window | None) -> Select[*tuple[Any, ...]]:
    """The index is in order only within one organism and kind, so each of those gives its own latest."""
    s, a = sightings.c, activity.c
    chosen = select(s.name, s.kind).where(snapshot.known(sightings), s.kind.is_not(None))
    if choice.organism is not None:
        chosen = chosen.where(s.name == choice.organism)
    if choice.kinds is not None:
        chosen = chosen.where(among(s.kind, [kind.value for kind in choice.kinds]))
    lanes = chosen.distinct().subquery()
    own = select(a.begun_us, a.position, a.ended_us, a.call, a.failed).where(
        snapshot.known(activity), a.name == lanes.c.name, a.kind == lanes.c.kind, a.begun_us <= snapshot.cut
    )
    if choice.since is not None:
        own = own.where(a.begun_us >= choice.since)
    if window is not None:
        own = window.narrow(own, [a.begun_us, a.position], descending=True)
    lane = own.lateral()
    found = select(lane).select_from(lanes.join(lane, true())).distinct()
    return (
        found if window is None else window.narrow(found, [lane.c.begun_us, lane.c.position], descending=True)
    )


def _select_spans(snapshot: Snapshot, choice: Choice, window: Window | None) -> Subquery:
    """A row for each event. `leads` holds for one of each span."""
    events = _select_events(snapshot, choice, window).subquery()
    merged = select_merged(snapshot, events.c.call)
    e, m, whole = events.c, merged.c, events.c.call.is_(None)
    end = func.coalesce(m.end_ns // 1000, e.ended_us)
    return (
        select(
            e.begun_us,
            e.position,
            m.parts,
            or_(whole, and_(~m.withdrawn, m.parts[1] == e.position)).label("leads"),
            and_(end <= snapshot.cut, or_(whole, m.outcome != Outcome.RUNNING.value)).label("ended"),
            func.coalesce(m.outcome == Outcome.ERROR.value, e.failed).label("failed"),
            (end - func.coalesce(m.start_ns // 1000, e.begun_us)).label("duration"),
        )
        .select_from(events.outerjoin(merged, true()))
        .subquery()
    )


_STRETCH = Prebuilt(lambda *chosen: select(_select_spans(*chosen)), NAME)


async def step_page(snapshot: Snapshot, choice: Choice, window: Window) -> Page[Parts]:
    choice = replace(choice, kinds=None if choice.kinds is None else frozenset(choice.kinds))
    stretch = replace(by_position(window), size=_GLIMPSES_A_SPAN * (window.size + 1))
    found: list[AnyRow] = []
    while len(found) <= window.size:
        rows = await _STRETCH.rows(snapshot, choice, stretch)
        rows = sorted(rows, key=lambda row: (row.begun_us, row.position), reverse=not window.from_end)
        found += [row for row in rows if row.leads]
        if len(rows) <= stretch.size:
            break
        stretch = stretch.past((rows[-1].begun_us, rows[-1].position))
    page = window.page(found, lambda row: (row.begun_us, str(row.position)))
    entries = [(key, tuple(row.parts or [row.position])) for key, row in page.entries]
    return Page(entries, page.has_previous, page.has_next)


async def step_count(snapshot: Snapshot, choice: Choice) -> int:
    spans = _select_spans(snapshot, choice, None)
    [(count,)] = await snapshot.rows(select(func.count()).where(spans.c.leads), NAME)
    return int(count)


async def figures(snapshot: Snapshot, choice: Choice, micros: int) -> Figures:
    """Of the spans that began in that long before the instant, and have ended."""
    since = snapshot.now - micros
    s = _select_spans(snapshot, replace(choice, since=since), Window(MOST_MEASURED - 1)).c
    counted = and_(s.leads, s.ended)
    percentiles = func.percentile_disc(array([0.5, 0.95, 0.99])).within_group(s.duration)
    statement = select(
        func.count().label("events"),
        func.min(s.begun_us).label("oldest"),
        func.count().filter(counted).label("spans"),
        func.count().filter(counted, s.failed).label("errors"),
        type_coerce(percentiles.filter(counted, s.duration > 0), ARRAY(BigInteger)).label("percentiles"),
    )
    [row] = await snapshot.rows(statement, NAME)
    if row.events:
        snapshot.expire_by(max(row.oldest + micros, snapshot.now + SECOND))
    truncated = row.events == MOST_MEASURED
    return Figures(row.oldest if truncated else since, truncated, row.spans, row.errors, row.percentiles)
