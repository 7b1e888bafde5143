"""The salience of a message or an entity."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

import strawberry
from strawberry.dataloader import DataLoader

from mindscape.domain.instants import from_micros
from mindscape.domain.night.salience import GRAIN, Vitality
from mindscape.graphql.describing import object_type, resolver
from mindscape.graphql.memory.graph_view import GraphView
from mindscape.projections.meditation.records import records_of
from mindscape.projections.memory.graph.sight import Sight
from mindscape.projections.night.archive.entities import entity_vitalities
from mindscape.projections.night.archive.messages import unpinned_vitalities, with_pins
from mindscape.projections.snapshot import AnyRow


class Vitalities:
    """One scope's loaders. A key is a position or an id, and when that was last said."""

    def __init__(self, sight: Sight, half_life_days: int) -> None:
        self.half_life_days = half_life_days
        self.snapshot = sight.snapshot
        self.messages = DataLoader(partial(_of_messages, sight))
        self.entities = DataLoader(partial(_of_entities, sight))


async def _of_messages(sight: Sight, keys: Sequence[tuple[int, int]]) -> list[Vitality]:
    found = await with_pins(sight, await unpinned_vitalities(sight.snapshot, sight.scope, dict(keys)))
    return [found[position] for position, _ in keys]


async def _of_entities(sight: Sight, keys: Sequence[tuple[str, int]]) -> list[Vitality]:
    found = await entity_vitalities(sight, [id for id, _ in keys])
    # One may have been erased a moment ago.
    return [found.get(id) or Vitality(mentioned) for id, mentioned in keys]


async def vitalities_of(graph: GraphView) -> Vitalities:
    async def load() -> Vitalities:
        return Vitalities(graph.sight, (await records_of(graph.sight.snapshot)).changes.tuning.half_life_days)

    return await graph.view.once(("vitalities", graph.sight.scope), load)


@object_type
class Fading:
    async def vitality(self) -> tuple[Vitalities, Vitality]:
        raise NotImplementedError

    @resolver
    async def salience(self) -> float:
        """From 0 to 1. It halves in 30 days without use, or as a proposal has set, unless it is evergreen."""
        loaders, vitality = await self.vitality()
        snapshot = loaders.snapshot
        salience = round(vitality.salience(snapshot.now, loaders.half_life_days), 3)
        if salience and not vitality.evergreen:
            snapshot.expire_by(snapshot.now + GRAIN)
        return salience

    @resolver
    async def archived(self) -> bool:
        """Whether a night found it faded, and nothing has used it since. Recall finds it all the same."""
        return (await self.vitality())[1].archived

    @resolver
    async def evergreen(self) -> bool:
        """Whether it never fades: an entity that is pinned, or a message that mentions one."""
        return (await self.vitality())[1].evergreen

    @resolver
    async def last_used_at(self) -> datetime:
        """When it was last said or mentioned, recalled by an agent, or reactivated."""
        return from_micros((await self.vitality())[1].used_us)


@object_type
class FadingEntity(Fading):
    graph: strawberry.Private[GraphView]
    row: strawberry.Private[AnyRow]

    async def vitality(self) -> tuple[Vitalities, Vitality]:
        loaders = await vitalities_of(self.graph)
        return loaders, await loaders.entities.load((self.row.id, self.row.last_us))
