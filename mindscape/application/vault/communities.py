"""Drafting the notes of one scope's communities."""

from collections.abc import Sequence

from mindscape.application.vault.lens import Lens
from mindscape.domain.night.consolidation.communities import name_for
from mindscape.domain.vault.community_note import community_note
from mindscape.domain.vault.drafts import Draft
from mindscape.projections.memory.episodes import scope_name
from mindscape.projections.memory.graph.communities import communities_with
from mindscape.projections.memory.graph.entities import entity_rows, name_of
from mindscape.projections.vault.exported import imported_among


async def community_drafts(lens: Lens, scope: str, ids: Sequence[str]) -> list[Draft]:
    sight, called = await lens.sight(scope), await scope_name(lens.memory, scope)
    standing = [each for each in await communities_with(sight, ids) if each and not each.dissolved]
    rows = await entity_rows(sight, {id for each in standing for id in each.leaders})
    names = {row.id: name for row in rows if (name := name_of(sight, row))}
    imported = await imported_among(sight, {id for each in standing for id in each.members})
    return [
        community_note(
            scope,
            called,
            each.id,
            name_for([names[id] for id in each.leaders if id in names]),
            lens.local(each.formed_us).date(),
            [id for id in each.members if id not in imported],
        )
        for each in standing
        if called
    ]
