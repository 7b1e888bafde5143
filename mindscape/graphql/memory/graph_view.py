"""One scope's graph with its loaders."""

from collections.abc import Sequence
from functools import partial

from strawberry.dataloader import DataLoader

from mindscape.domain.memory.graph.confidence import Factors
from mindscape.domain.memory.graph.facts import Fact
from mindscape.domain.night.consolidation.communities import name_for
from mindscape.graphql.view import Loads
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.memory.graph import entities, mentions
from mindscape.projections.memory.graph.communities import communities_with
from mindscape.projections.memory.graph.facts import facts_about
from mindscape.projections.memory.graph.sight import Sight, sight_of
from mindscape.projections.snapshot import AnyRow


class GraphView:
    def __init__(self, view: Loads, sight: Sight) -> None:
        self.view = view
        self.sight = sight
        self.entities = DataLoader(self._entities)
        self.strands = DataLoader(self._strands)
        self.factors = DataLoader(self._factors)
        self.within = DataLoader(self._within)
        self.communities = DataLoader(partial(communities_with, sight))
        self.episodes = DataLoader(partial(episodes_at, view.snapshot))
        self.understood = DataLoader(partial(entities.understood_at, view.snapshot))

    async def facts(self, id: str) -> list[Fact]:
        return await self.view.once(("facts", id), partial(self._facts, id))

    async def community_name(self, id: str) -> str | None:
        community = await self.communities.load(id)
        rows = await self.entities.load_many(community.leaders) if community else []
        return name_for([name for row in rows if row and (name := entities.name_of(self.sight, row))]) or None

    async def _facts(self, id: str) -> list[Fact]:
        """A fact's messages mention both its ends, but not an object that the owner has put in."""
        facts = await facts_about(self.sight, id)
        put_in = list({fact.triple.object for fact in facts if fact.corrections})
        rows = await self.entities.load_many(put_in)
        unseen = {object for object, row in zip(put_in, rows, strict=True) if row is None}
        return [fact for fact in facts if fact.triple.object not in unseen]

    async def _entities(self, ids: list[str]) -> list[AnyRow | None]:
        found = {row.id: row for row in await entities.entity_rows(self.sight, ids)}
        return [found.get(id) for id in ids]

    async def _strands(self, ids: list[str]) -> list[list[AnyRow]]:
        found: dict[str, list[AnyRow]] = {id: [] for id in ids}
        for row in await entities.strands(self.sight, ids):
            if row.names:
                found[row.id].append(row)
        return list(found.values())

    async def _factors(self, ids: list[str]) -> list[Factors]:
        found = await entities.support_of(self.sight, ids)
        supports = (found.get(id, (0, 1)) for id in ids)
        return [Factors.unpacked(packed, messages - 1) for packed, messages in supports]

    async def _within(self, messages: list[int]) -> Sequence[list[str]]:
        return list((await mentions.ids_within(self.sight, messages)).values())


async def graph_of(view: Loads, scope: str) -> GraphView:
    """`scope` is an id."""

    async def load() -> GraphView:
        return GraphView(view, await sight_of(view.snapshot, scope))

    return await view.once(("graph", scope), load)
