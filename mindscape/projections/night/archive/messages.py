"""How messages stand: a few by their positions, or all of a scope's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Executable,
    FromClause,
    Subquery,
    and_,
    cast,
    false,
    func,
    not_,
    null,
    select,
    true,
    union_all,
)

from mindscape.domain.night.salience import Vitality
from mindscape.projections.log import among, each
from mindscape.projections.memory.episodes import episodes, visible
from mindscape.projections.memory.graph.sight import Sight
from mindscape.projections.night.archive.fold import ARCHIVE, archived_messages, renewals
from mindscape.projections.paging import Page, Window
from mindscape.projections.prebuilt import Prebuilt, given
from mindscape.projections.snapshot import AnyRow, Snapshot

_NONE = cast(null(), BigInteger)


def recorded(snapshot: Snapshot, table: FromClause, scope: str, *, ever: bool = False) -> ColumnElement[bool]:
    """`ever` admits what happened after the instant viewed, which a night in the past must not do again."""
    happened = true() if ever else table.c.occurred_us <= snapshot.cut
    return and_(snapshot.known(table), table.c.scope == scope, happened)


def _select_latest(snapshot: Snapshot) -> Executable:
    wanted = each(given("messages"), BigInteger)

    def latest(table: FromClause, column: str) -> ColumnElement[Any]:
        own = recorded(snapshot, table, given("in_scope")), table.c.message == wanted.c.key
        return select(func.max(table.c[column])).where(*own).scalar_subquery()

    return select(wanted.c.key, latest(renewals, "occurred_us"), latest(archived_messages, "unused_since_us"))


_LATEST = Prebuilt(_select_latest, ARCHIVE.name)


async def unpinned_vitalities(snapshot: Snapshot, scope: str, said: Mapping[int, int]) -> dict[int, Vitality]:
    """As if nothing were pinned. `said` has each message's time. All must be seen, and of this scope."""
    rows = await _LATEST.rows(snapshot, in_scope=scope, messages=list(said))
    return {
        message: Vitality(said[message] if used is None else max(said[message], used), line)
        for message, used, line in rows
    }


async def with_pins(sight: Sight, vitalities: Mapping[int, Vitality]) -> dict[int, Vitality]:
    evergreen = set()
    if pins := sight.curation.pins:
        m = sight.mentions(within=vitalities).c
        evergreen = {row.message for row in await sight.rows(select(m.message).where(among(m.id, pins)))}
    return {message: replace(each, evergreen=message in evergreen) for message, each in vitalities.items()}


def _standing(sight: Sight, conversation: str | None = None, *, ever: bool = False) -> Subquery:
    """`Vitality`, in SQL. The tables are grouped and not joined, so that no estimate can make it slow."""
    snapshot, scope, e, r, a = sight.snapshot, sight.scope, episodes.c, renewals.c, archived_messages.c
    said = select(
        e.position,
        true().label("seen"),
        e.occurred_us.label("used_us"),
        _NONE.label("line"),
        false().label("evergreen"),
    ).where(visible(snapshot), e.scope == scope)
    parts = [
        said if conversation is None else said.where(e.conversation == conversation),
        select(r.message, false(), r.occurred_us, _NONE, false()).where(recorded(snapshot, renewals, scope)),
        select(a.message, false(), _NONE, a.unused_since_us, false()).where(
            recorded(snapshot, archived_messages, scope, ever=ever)
        ),
    ]
    if pins := sight.curation.pins:
        parts.append(select(sight.mentions(of=pins).c.message, false(), _NONE, _NONE, true()))
    p = union_all(*parts).subquery().c
    used, evergreen = func.max(p.used_us), func.bool_or(p.evergreen)
    archived = and_(not_(evergreen), func.coalesce(used <= func.max(p.line), False))
    summed = select(
        p.position, used.label("used_us"), evergreen.label("evergreen"), archived.label("archived")
    )
    return summed.group_by(p.position).having(func.bool_or(p.seen)).subquery()


async def archive_page(
    sight: Sight, conversation: str | None, archived: bool, window: Window
) -> Page[AnyRow]:
    """Those in the archive, or those that are not. The last remembered first."""
    s = _standing(sight, conversation).c
    statement = window.narrow(select(s.position).where(s.archived == archived), [s.position], descending=True)
    return window.page(await sight.snapshot.rows(statement, ARCHIVE.name), lambda row: (row.position, ""))


async def archive_count(sight: Sight, conversation: str | None = None, archived: bool = True) -> int:
    statement = select(func.count()).where(_standing(sight, conversation).c.archived == archived)
    [(count,)] = await sight.snapshot.rows(statement, ARCHIVE.name)
    return int(count)


async def fading_messages(sight: Sight, line: int, after: int, most: int) -> list[int]:
    """Those beyond a position that were last used by `line`, and are yet to be archived. In order."""
    s = _standing(sight, ever=True).c
    due = s.position > after, s.used_us <= line, not_(s.evergreen), not_(s.archived)
    statement = select(s.position).where(*due).order_by(s.position).limit(most)
    return [position for (position,) in await sight.snapshot.rows(statement, ARCHIVE.name)]


async def scopes_older_than(snapshot: Snapshot, line: int) -> Sequence[str]:
    """In any other, nothing can have faded."""
    e = episodes.c
    statement = select(e.scope).where(visible(snapshot), e.occurred_us <= line).distinct().order_by(e.scope)
    return [scope for (scope,) in await snapshot.rows(statement)]
