"""How entities stand. One is used whenever a message that mentions it is said or renewed."""

from collections.abc import Collection

from sqlalchemy import func, select

from mindscape.domain.night.salience import Vitality
from mindscape.projections.log import among
from mindscape.projections.memory.graph.sight import Sight
from mindscape.projections.night.archive.fold import ARCHIVE, archived_entities, archived_messages, renewals
from mindscape.projections.night.archive.messages import recorded


async def entity_vitalities(
    sight: Sight, ids: Collection[str] | None = None, *, ever: bool = False
) -> dict[str, Vitality]:
    """Of those that are seen among these, or in the whole scope."""
    used, pins = await _last_uses(sight, ids), sight.curation.pins
    if sight.snapshot.clearance.ceiling is None:
        lines = await _lines(sight, ids, ever)
        return {id: Vitality(at, lines.get(id), id in pins) for id, at in used.items()}
    # That the night has passed over an entity would tell of a later mention, which this token may not read.
    line = await _latest_line(sight)
    return {id: Vitality(at, line, id in pins) for id, at in used.items()}


async def archived_ids(sight: Sight) -> set[str]:
    return {id for id, vitality in (await entity_vitalities(sight)).items() if vitality.archived}


async def _last_uses(sight: Sight, ids: Collection[str] | None) -> dict[str, int]:
    r, found = renewals.c, sight.mentions(of=ids)
    latest = select(r.message, func.max(r.occurred_us).label("occurred_us"))
    renewed = latest.where(recorded(sight.snapshot, renewals, sight.scope)).group_by(r.message).subquery()
    # A full join is never made a nested loop, however few rows the planner expects.
    joined = found.join(renewed, found.c.message == renewed.c.message, full=True)
    used = func.max(func.greatest(found.c.occurred_us, renewed.c.occurred_us))
    rows = await sight.rows(select(found.c.id, used).select_from(joined).group_by(found.c.id))
    return {id: at for id, at in rows if id is not None}


async def _lines(sight: Sight, ids: Collection[str] | None, ever: bool) -> dict[str, int]:
    """An entity may have been archived under the id of something that is now a part of it."""
    a, curation, lines = archived_entities.c, sight.curation, dict[str, int]()
    statement = select(a.entity, func.max(a.unused_since_us)).group_by(a.entity)
    statement = statement.where(recorded(sight.snapshot, archived_entities, sight.scope, ever=ever))
    if ids is not None:
        statement = statement.where(among(a.entity, curation.members(set(ids))))
    for part, line in await sight.snapshot.rows(statement, ARCHIVE.name):
        id = curation.root(part)
        lines[id] = max(line, lines.get(id, line))
    return lines


async def _latest_line(sight: Sight) -> int | None:
    own = recorded(sight.snapshot, archived_messages, sight.scope)
    statement = select(func.max(archived_messages.c.unused_since_us)).where(own)
    [(line,)] = await sight.snapshot.rows(statement, ARCHIVE.name)
    return None if line is None else int(line)
