"""The events to erase with an entity or a scope. All that came from a message goes with it anyway."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import not_, select

from mindscape.domain.memory.graph.curation import Action, Curation
from mindscape.projections.log import among
from mindscape.projections.memory.graph.mentions import all_mentions
from mindscape.projections.memory.graph.sight import sight_of
from mindscape.projections.snapshot import Snapshot


@dataclass(frozen=True)
class Traces:
    messages: list[int]
    corrections: list[int]


async def traces_of_entity(snapshot: Snapshot, scope: str, id: str) -> Traces:
    """`scope` is an id. Messages in which its mention was skipped are among them: they hold its name too."""
    sight = await sight_of(snapshot, scope)
    id = sight.curation.root(id)
    messages = {row.message for row in await all_mentions(sight, id, every=True)}
    return Traces(sorted(messages), _corrections(sight.curation, [id]))


async def corrections_of_scope(snapshot: Snapshot, scope: str) -> list[int]:
    return [each.position for each in (await sight_of(snapshot, scope)).curation.corrections]


async def corrections_orphaned(snapshot: Snapshot, scope: str, messages: Collection[int]) -> list[int]:
    """Those of the entities that no message would mention once these are gone."""
    sight = await sight_of(snapshot, scope)
    curation = sight.curation
    corrected = {curation.root(id) for c in curation.corrections for id in (c.what.entity, c.what.part) if id}
    if not corrected:
        return []
    m = sight.mentions(of=corrected, every=True).c
    left = await sight.rows(select(m.id).where(not_(among(m.message, messages))).distinct())
    touched = await sight.rows(select(m.id).where(among(m.message, messages)).distinct())
    return _corrections(curation, {row.id for row in touched} - {row.id for row in left})


def _corrections(curation: Curation, ids: Collection[str]) -> list[int]:
    """But for those that set another entity apart from these: it is still there, and stays as it is."""
    members = curation.members(ids)
    found = {each.position: each.what for id in ids for each in curation.concerning(id)}
    return sorted(
        position
        for position, what in found.items()
        if what.action not in (Action.SPLIT, Action.UNMERGE) or what.part in members
    )
