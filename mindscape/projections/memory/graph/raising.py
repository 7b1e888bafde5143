"""How far the nights have raised entities, as columns for the census.

Each is looked up in one JSON object, which Postgres builds once. As a join, the planner could choose to
build it again for each entity.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Subquery, Table, and_, case, cast, func, not_, select, true
from sqlalchemy.dialects.postgresql import JSONB, aggregate_order_by

from mindscape.projections.clearance import cleared
from mindscape.projections.log import among
from mindscape.projections.memory.graph.sight import Sight, looked_up
from mindscape.projections.memory.graph.tables import promotions, seats


def recorded(sight: Sight, table: Table, of: Collection[str] | None = None) -> ColumnElement[bool]:
    """The rows of these entities and their parts, or of all."""
    snapshot, t = sight.snapshot, table.c
    chosen = true() if of is None else among(t.entity, sight.curation.members(of))
    allowed = cleared(snapshot, t.message) if table is seats else true()
    return and_(snapshot.known(table), t.scope == sight.scope, chosen, t.occurred_us <= snapshot.cut, allowed)


def held_seats(sight: Sight, of: Collection[str] | None = None) -> Subquery:
    s = seats.c
    held = select(s.entity, s.community, s.message, func.max(s.occurred_us).label("since_us"))
    held = held.where(recorded(sight, seats, of)).group_by(s.entity, s.community, s.message)
    return held.having(func.sum(s.sign) > 0).subquery()


def raised_since(
    sight: Sight, of: Collection[str] | None, id: ColumnElement[str], earliest: ColumnElement[int]
) -> ColumnElement[int]:
    """When it was promoted. That has lapsed if its `earliest` message came later: the others are gone."""
    p = promotions.alias().c
    found = _by_entity(sight, p.entity, (p.position, p.occurred_us), recorded(sight, p.entity.table, of))[id]
    return case((cast(found[0].astext, BigInteger) > earliest, cast(found[1].astext, BigInteger)))


def seat_of(sight: Sight, of: Collection[str] | None, id: ColumnElement[str]) -> list[ColumnElement[Any]]:
    """Its `community`, and since when. Of two members that the owner has merged, the later seat counts."""
    s = held_seats(sight, of).c
    found = _by_entity(sight, s.entity, (s.since_us, s.community), true())[id]
    return [found[1].astext.label("community"), cast(found[0].astext, BigInteger).label("seated_us")]


def _by_entity(
    sight: Sight,
    entity: ColumnElement[str],
    values: tuple[ColumnElement[Any], ...],
    chosen: ColumnElement[bool],
) -> Any:
    """The greatest values of each."""
    curation, id = sight.curation, entity
    if roots := {part: curation.root(part) for part in curation.parents}:
        id = func.coalesce(looked_up(roots, entity), entity)
    if curation.demoted:
        chosen = and_(chosen, not_(among(id, curation.demoted)))
    last_wins = aggregate_order_by(func.jsonb_build_array(*values), *values)
    return select(func.jsonb_object_agg(id, last_wins, type_=JSONB)).where(chosen).scalar_subquery()
