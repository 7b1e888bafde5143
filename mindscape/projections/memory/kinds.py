"""The messages of a scope that mention a kind of entity."""

from dataclasses import replace

from sqlalchemy import func, select

from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.memory.recall.roster import Column
from mindscape.domain.memory.sensitivity import FULL
from mindscape.projections.memory.graph.sight import looked_up, sight_of
from mindscape.projections.memory.packing import packed, unpacked
from mindscape.projections.snapshot import Snapshot


async def mentioning(snapshot: Snapshot, scope: str, kind: EntityKind) -> Column:
    """Their positions, of any sensitivity: a roster says which of them count."""
    sight = await sight_of(replace(snapshot, clearance=FULL), scope)
    m, corrected = sight.mentions().c, sight.curation.kinds
    held = func.coalesce(looked_up(corrected, m.id), m.kind) if corrected else m.kind
    [(data,)] = await sight.rows(select(packed([m.message])).where(held == kind.value))
    return unpacked(data, [m.message])["message"]
