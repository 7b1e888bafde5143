"""Drafting dreams' notes."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import date

from mindscape.application.vault.lens import Lens
from mindscape.domain.events import SYSTEM
from mindscape.domain.night.deeds import Count
from mindscape.domain.night.diary import Entry
from mindscape.domain.vault.drafts import Draft, Kind, key_of
from mindscape.domain.vault.dream_note import MOST_NAMED, dream_note
from mindscape.projections.memory.graph.communities import communities_with
from mindscape.projections.memory.graph.entities import entity_rows
from mindscape.projections.night.diary import entries_between, items_of, narrative_of
from mindscape.projections.vault.exported import imported_among

_OF_COMMUNITIES = (Count.COMMUNITIES_FORMED, Count.COMMUNITIES_CHANGED)


async def dream_entries(lens: Lens, first: date = date.min, last: date = date.max) -> list[Entry]:
    return await entries_between(lens.memory, first.toordinal(), last.toordinal(), under_way=True)


async def dream_drafts(lens: Lens, ids: Sequence[str]) -> list[Draft]:
    days = set()
    for id in ids:
        with suppress(ValueError):
            days.add(date.fromisoformat(id))
    entries = await dream_entries(lens, min(days), max(days)) if days else []
    # A narrative that names no entity rests on no message, and so would be hidden from all but its writer.
    narrator = copy(lens.memory)
    if not lens.terms.classified_only:
        narrator.clearance = replace(narrator.clearance, actor=SYSTEM)
    return [
        dream_note(
            entry,
            await narrative_of(narrator, entry),
            {kind: await _entities(lens, entry.day, kind) for kind in entry.counts},
        )
        for entry in entries
        if entry.day in days
    ]


async def _entities(lens: Lens, day: date, kind: Count) -> list[str]:
    scopes: dict[str, list[str]] = defaultdict(list)
    for _, item in await items_of(lens.memory, day, kind, range(MOST_NAMED)):
        if item.scope and item.entity:
            scopes[item.scope].append(item.entity)
    keys = []
    for scope, ids in scopes.items():
        sight = await lens.sight(scope)
        roots = dict.fromkeys(map(sight.curation.root, ids))
        seen = {row.id for row in await entity_rows(sight, roots)}
        seen -= await imported_among(sight, seen)
        keys += [key_of(Kind.ENTITY, scope, id) for id in roots if id in seen]
        found = await communities_with(sight, list(roots)) if kind in _OF_COMMUNITIES else []
        keys += [key_of(Kind.COMMUNITY, scope, each.id) for each in found if each and not each.dissolved]
    return keys
