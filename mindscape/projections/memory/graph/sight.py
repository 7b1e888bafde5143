"""One scope's graph as one snapshot sees it, with the owner's corrections applied."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from sqlalchemy import (
    ColumnElement,
    Executable,
    FromClause,
    Select,
    Subquery,
    Text,
    and_,
    case,
    cast,
    func,
    literal,
    not_,
    or_,
    select,
    true,
    tuple_,
    union_all,
)
from sqlalchemy.dialects.postgresql import JSONB

from mindscape.domain.memory.graph.curation import Action, Correction, Curation, GraphCorrected, Typed
from mindscape.domain.memory.graph.findings import MOST_FINDINGS
from mindscape.domain.night.consolidation.events import DuplicateMerged
from mindscape.domain.topics import decode_payload
from mindscape.projections.clearance import cleared, readable
from mindscape.projections.consulted import consulted
from mindscape.projections.log import among, content, each, events
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.graph.tables import Standing, corrections, mentions, names, rereadings
from mindscape.projections.memory.withdrawals import unwithdrawn
from mindscape.projections.prebuilt import Prebuilt, given
from mindscape.projections.snapshot import AnyRow, Snapshot

Query = Select[*tuple[Any, ...]]
Admits = Callable[[FromClause], ColumnElement[bool]]

_TYPED = msgspec.json.Decoder(Typed)
_SOME, _LATER = rereadings.alias(), rereadings.alias()


def unreplaced(table: FromClause, workspace: str, position: int) -> ColumnElement[bool]:
    """The findings of each message's latest round. It costs nothing until a message has been read again."""
    some, later = _SOME, _LATER
    any_reread = select(some.c.position).where(some.c.workspace == workspace).exists()
    replacing = select(later.c.position).where(
        later.c.workspace == workspace,
        later.c.message == table.c.message,
        later.c.position > table.c.position,
        later.c.position <= position,
    )
    latest = or_(not_(any_reread), not_(replacing.correlate_except(later).exists()))
    return and_(table.c.workspace == workspace, table.c.position <= position, latest)


def seen(snapshot: Snapshot, table: FromClause) -> ColumnElement[bool]:
    happened = true() if snapshot.at is None else table.c.occurred_us <= snapshot.at
    latest = unreplaced(table, snapshot.workspace, snapshot.position)
    standing = unwithdrawn(table.c.message, snapshot.workspace, snapshot.position, snapshot.cut)
    return and_(latest, happened, standing, cleared(snapshot, table.c.message))


def beside(table: FromClause, workspace: str, position: ColumnElement[Any], *columns: str) -> FromClause:
    own = and_(table.c.workspace == workspace, table.c.position == position)
    return select(*(table.c[name] for name in columns)).where(own).correlate_except(table).limit(1).lateral()


def select_corrections(workspace: str, scope: str, position: int, cut: int) -> Query:
    c = corrections.c
    event = beside(events, workspace, c.position, "topic_version", "payload")
    words = beside(content, workspace, c.position, "label")
    return (
        select(c.position, c.occurred_us, c.nightly, event, words)
        .select_from(corrections.join(event, true()).join(words, true()))
        .where(c.workspace == workspace, c.scope == scope, c.position <= position, c.occurred_us <= cut)
        .order_by(c.position)
    )


def as_curation(rows: Sequence[AnyRow]) -> Curation:
    found = []
    for position, at, nightly, version, payload, label in rows:
        what = decode_payload((DuplicateMerged if nightly else GraphCorrected).topic, version, payload)
        if isinstance(what, DuplicateMerged):
            merge = GraphCorrected(what.scope, Action.MERGE, what.entity, part=what.other)
            found.append(Correction(position, at, merge, Typed(""), reason=label))
        else:
            assert isinstance(what, GraphCorrected)
            found.append(Correction(position, at, what, _TYPED.decode(label)))
    return Curation(found)


def select_ties(keys: Collection[str], admits: Admits) -> Query:
    """The distinct ties under these keys. It leaps from each to the next, however often a name was used."""

    def first_after(key: ColumnElement[Any], *past: ColumnElement[Any]) -> FromClause:
        row = names.alias()
        order = (row.c.role, row.c.entity, row.c.named)
        beyond = tuple_(*order) > tuple_(*past) if past else true()
        found = select(row.c.key, *order).where(admits(row), row.c.key == key, beyond)
        return found.order_by(*order).limit(1).correlate_except(row).lateral()

    wanted = each(keys)
    first = first_after(wanted.c.key)
    ties = select(first).select_from(wanted.join(first, true())).cte("ties", recursive=True)
    following = first_after(*ties.c)
    return select(ties.union_all(select(following).select_from(ties.join(following, true()))))


def looked_up(values: Mapping[str, Any], key: ColumnElement[Any]) -> ColumnElement[str]:
    """Null for any other key."""
    return literal(dict(values), JSONB).op("->>", return_type=Text)(key.self_group())


@dataclass(frozen=True)
class Sight:
    snapshot: Snapshot
    scope: str
    curation: Curation

    async def rows(self, statement: Executable) -> Sequence[AnyRow]:
        return self._consulted(await self.snapshot.rows(statement, GRAPH.name))

    async def prebuilt_rows(self, build: Callable[..., Executable], *shape: Hashable) -> Sequence[AnyRow]:
        """`build` gets a sight and the shape. Corrections go into statements, which are then not kept."""
        if self.curation.corrections:
            return await self.rows(build(self, *shape))
        return self._consulted(await _UNCORRECTED.rows(self.snapshot, build, self.scope, *shape))

    def _consulted(self, rows: Sequence[AnyRow]) -> Sequence[AnyRow]:
        if rows and {"names", "spot"} <= set(rows[0]._fields):
            consulted(row.spot // MOST_FINDINGS for row in rows if row.names)
            self.consult_names(row.id for row in rows)
        return rows

    def consult_names(self, ids: Iterable[str]) -> None:
        """Those that the owner has given to these entities."""
        if typed := [each for each in self.curation.corrections if each.typed.name]:
            root, shown = self.curation.root, set(ids)
            ends = ((each.position, filter(None, (each.what.entity, each.what.part))) for each in typed)
            consulted(position for position, named in ends if shown.intersection(map(root, named)))

    def resolved(
        self, entity: ColumnElement[str], named: ColumnElement[str], message: ColumnElement[int]
    ) -> ColumnElement[str]:
        """`Curation.resolve`, in SQL."""
        curation, id = self.curation, entity
        if roots := {part: curation.root(part) for part in curation.parents}:
            id = case((among(entity, roots), looked_up(roots, entity)), else_=id)
        if apart := {joined + name: curation.root(name) for joined, name in curation.apart}:
            of_name = among(named, {name for _, name in curation.apart})
            id = func.coalesce(case((of_name, looked_up(apart, entity + named))), id)
        if moved := {f"{name}{at}": curation.root(half) for (at, name), half in curation.moved.items()}:
            of_message = among(message, {at for at, _ in curation.moved})
            id = func.coalesce(case((of_message, looked_up(moved, named + cast(message, Text)))), id)
        return id

    def feeding(self, ids: Collection[str], entity: ColumnElement[str], table: FromClause) -> list[Any]:
        """Conditions that an index serves. They exclude each other, and together admit all of these ids."""
        entities, messages = self.curation.feeders(ids)
        usual = among(entity, entities)
        return [usual, and_(among(table.c.message, messages), not_(usual))] if messages else [usual]

    def mentions(
        self, *, of: Collection[str] | None = None, within: Collection[int] | None = None, every: bool = False
    ) -> Subquery:
        """With their entity's `id`. `every` admits the skipped and the dismissed, and earlier rounds."""
        m = mentions.c
        id = self.resolved(m.entity, m.named, m.message)
        found = select(id.label("id"), mentions)
        if every:
            found = found.where(self.snapshot.known(mentions), cleared(self.snapshot, m.message))
        else:
            found = found.where(seen(self.snapshot, mentions), m.standing > Standing.SKIPPED.value)
            if self.curation.dismissed:
                found = found.where(not_(among(id, self.curation.dismissed)))
        if of is None and within is None:
            return found.where(m.scope == self.scope).subquery()
        # The scope's index would serve these far worse than their own.
        found = found.where(m.scope + "" == self.scope)
        if within is not None:
            found = found.where(among(m.message, within))
        if of is None:
            return found.subquery()
        ways = self.feeding(of, m.entity, mentions)
        return union_all(*(found.where(way, among(id, of)) for way in ways)).subquery()


def _select_seen_corrections(snapshot: Snapshot) -> Query:
    """A night's merge is as guarded as the messages that show it."""
    every = select_corrections(snapshot.workspace, given("in_scope"), snapshot.position, snapshot.cut)
    return every.where(or_(not_(corrections.c.nightly), readable(snapshot, corrections.c.position)))


_CORRECTIONS = Prebuilt(_select_seen_corrections, GRAPH.name)
_UNCORRECTED = Prebuilt(
    lambda it, build, scope, *shape: build(Sight(it, scope, Curation()), *shape), GRAPH.name
)
TIES = Prebuilt(lambda snapshot: select_ties(given("keys"), partial(seen, snapshot)), GRAPH.name)


async def sight_of(snapshot: Snapshot, scope: str) -> Sight:
    return Sight(snapshot, scope, as_curation(await _CORRECTIONS.rows(snapshot, in_scope=scope)))
