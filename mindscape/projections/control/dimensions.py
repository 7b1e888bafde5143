"""Queries of the dimensions. Each reads a window of marks, however long the log."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, exists, func, or_, select

from mindscape.domain.control.dimensions import WINDOW, Aspect, Tally, tally
from mindscape.domain.errors import Refused
from mindscape.projections.control.marks import DIMENSION_MARKS, marks
from mindscape.projections.paging import Key, Page, Window
from mindscape.projections.snapshot import AnyRow, Snapshot


@dataclass(frozen=True)
class Change:
    mark: AnyRow
    before: Tally
    after: Tally


def _own(snapshot: Snapshot, agent: str, aspect: Aspect) -> ColumnElement[bool]:
    return and_(snapshot.known(marks), marks.c.agent == agent, marks.c.aspect == aspect.value)


def _counted(snapshot: Snapshot, agent: str, aspect: Aspect) -> ColumnElement[bool]:
    m, other = marks.c, marks.alias()
    same = and_(other.c.subject == m.subject, other.c.aspect == m.aspect, ~other.c.lapse)
    # The offset keeps Postgres from hashing every mark there is, in order to check a hundred.
    in_time = select(other.c.position).where(snapshot.known(other), same, other.c.at_us < m.at_us).offset(0)
    stands = or_(~m.lapse, ~exists(in_time))
    return and_(_own(snapshot, agent, aspect), m.at_us <= snapshot.now, m.favourable.is_not(None), stands)


async def _marks(snapshot: Snapshot, agent: str, aspect: Aspect, window: Window) -> Page[AnyRow]:
    statement = select(marks).where(_counted(snapshot, agent, aspect))
    narrowed = window.narrow(statement, [marks.c.at_us, marks.c.position], descending=True)
    return window.page(await snapshot.rows(narrowed, DIMENSION_MARKS.name), _key)


def _key(mark: AnyRow) -> Key:
    return mark.at_us, str(mark.position)


def _cases(entries: Sequence[tuple[Key, AnyRow]]) -> list[tuple[str, bool]]:
    return [(mark.subject, mark.favourable) for _, mark in entries]


async def present_tally(snapshot: Snapshot, agent: str, aspect: Aspect) -> Tally:
    return tally(_cases((await _marks(snapshot, agent, aspect, Window(WINDOW))).entries))


async def watch_for_lapses(snapshot: Snapshot, agent: str) -> None:
    """Has a subscription wake when the next wait may run out."""
    if snapshot.at is None:
        ahead = select(func.min(marks.c.at_us)).where(marks.c.at_us > snapshot.now)
        soonest = (ahead.where(_own(snapshot, agent, aspect)).scalar_subquery() for aspect in Aspect)
        [(due,)] = await snapshot.rows(select(func.least(*soonest)), DIMENSION_MARKS.name)
        snapshot.expire_by(due or snapshot.expires)


async def dimension_changes(snapshot: Snapshot, agent: str, aspect: Aspect, window: Window) -> Page[Change]:
    """Newest first."""
    for _, position in filter(None, (window.after, window.before)):
        if not (position.isascii() and position.isdecimal() and len(position) < 19):
            raise Refused("That cursor belongs to another list.")
    page = await _marks(snapshot, agent, aspect, window)
    cases = _cases(page.entries)
    if page.entries and page.has_next:
        older = await _marks(snapshot, agent, aspect, Window(WINDOW, after=page.entries[-1][0]))
        cases += _cases(older.entries)
    tallies = [tally(cases[place:]) for place in range(len(page.entries) + 1)]
    changes = [
        (key, Change(mark, tallies[place + 1], tallies[place]))
        for place, (key, mark) in enumerate(page.entries)
    ]
    return Page(changes, page.has_previous, page.has_next)


async def dimension_change_count(snapshot: Snapshot, agent: str, aspect: Aspect) -> int:
    statement = select(func.count()).select_from(marks).where(_counted(snapshot, agent, aspect))
    [(count,)] = await snapshot.rows(statement, DIMENSION_MARKS.name)
    return int(count)
