"""Finding entities, and seeing a scope's graph and strata whole."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

import strawberry

from mindscape.domain.errors import Refused
from mindscape.domain.memory.graph import facts as domain
from mindscape.domain.memory.graph.naming import Namer, shown
from mindscape.graphql.connections import After, Before, Connection, First, Last, window
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.memory.entities import (
    Entity,
    entities_with,
    entity_types,
    neighbours,
    present,
    relations_of,
)
from mindscape.graphql.memory.enums import EntityKind, Tier
from mindscape.graphql.memory.graph_view import GraphView, graph_of
from mindscape.graphql.memory.view import MemoryView, Scope
from mindscape.graphql.night.archive import Archived, sifted
from mindscape.graphql.scalars import BigInt
from mindscape.projections.memory.episodes import episode_count
from mindscape.projections.memory.graph import entities
from mindscape.projections.memory.graph.facts import facts_among
from mindscape.projections.memory.graph.mentions import RECENT, pairs

Kinds = Annotated[list[EntityKind] | None, argument("Only these kinds.")]

_EDGES_A_NODE = 3


@object_type
class MemoryEdge:
    """A tie between two nodes. With `relations` it points from subject to object."""

    source: strawberry.ID = described("A node's id.")
    target: strawberry.ID = described("Another node's id.")
    relations: list[str] = described("Of its current facts. Empty if the two are only mentioned together.")
    together: int = described(f"How many of the nodes' latest {RECENT:,} messages mention both.")


@object_type
class MemoryGraph:
    """Some entities, and the ties among them."""

    graph: strawberry.Private[GraphView]

    nodes: list[Entity] = described("The weightiest first, or the centre and then its closest.")

    @resolver
    async def edges(self) -> list[MemoryEdge]:
        """All that have a current fact, then the strongest others, up to three for each node in all."""
        graph, ids = self.graph, {str(node.id) for node in self.nodes}
        if not ids:
            return []
        facts, together = await asyncio.gather(facts_among(graph.sight, ids), pairs(graph.sight, ids))
        ties: dict[tuple[str, str], list[domain.Fact]] = {}
        for fact in facts:
            if fact.current:
                ties.setdefault((fact.triple.subject, fact.triple.object), []).append(fact)
        others = [pair for pair in together if pair not in ties and pair[::-1] not in ties]
        others.sort(key=lambda pair: (-together[pair], pair))
        ties |= {pair: [] for pair in others[: max(0, _EDGES_A_NODE * len(ids) - len(ties))]}
        relations = await asyncio.gather(*(relations_of(graph, found) for found in ties.values()))
        return [
            MemoryEdge(
                source=strawberry.ID(source),
                target=strawberry.ID(target),
                relations=words,
                together=together[source, target] + together[target, source],
            )
            for (source, target), words in zip(ties, relations, strict=True)
        ]


@object_type
class StratumCount:
    """The entities of one kind in one tier."""

    tier: Tier = described("The tier.")
    kind: EntityKind = described("The kind.")
    count: int = described("How many there are, listed or not.")


@object_type
class Strata:
    """A scope's memory by tier and kind."""

    episodes: BigInt = described("How many messages it holds.")
    counts: list[StratumCount] = described("By tier, then kind. Empty ones are left out.")
    entities: list[Entity] = described("The weightiest of each tier and kind, which take turns.")


@object_type
class GraphReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def entities(
        self,
        scope: Scope = None,
        search: Annotated[str | None, argument("Only those with this in a name or an alias.")] = None,
        kinds: Kinds = None,
        tier: Annotated[Tier | None, argument("Only this tier.")] = None,
        archived: Archived = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Entity]:
        """A scope's entities: pinned ones first, then the most mentioned."""
        chosen = window(self.memory.settings, first, after, last, before)
        graph = await graph_of(self.memory, self.memory.scope_id(scope))
        matching = await entities.ids_matching(graph.sight, search) if search and search.strip() else None
        ids = await sifted(
            graph.sight, await entities.ranked_ids(graph.sight, matching, kinds, tier), archived
        )
        page = chosen.slice(ids, str)
        found = {str(each.id): each for each in await entities_with(graph, [id for _, id in page.entries])}
        return present(page, [found.get(id) for _, id in page.entries], len(ids))

    @resolver
    async def entity(
        self,
        scope: Scope = None,
        id: Annotated[strawberry.ID | None, argument("Its id, or that of something merged into it.")] = None,
        name: Annotated[str | None, argument("A whole name or alias. The weightiest answers to it.")] = None,
        kinds: Kinds = None,
    ) -> Entity | None:
        """One entity, by `id` or by `name`; null if no message that this token may read mentions it."""
        if (id is None) == (name is None):
            raise Refused("Give either `id` or `name`.")
        graph = await graph_of(self.memory, self.memory.scope_id(scope))
        sight = graph.sight
        if id is None:
            called = await entities.ids_called(
                sight, Namer(self.memory.key, sight.scope).ids(shown(name or ""))
            )
            ids = set[str]().union(*called.values())
        else:
            ids = {sight.curation.root(id)}
        found = entity_types(graph, await entities.entity_rows(sight, ids))
        return next((each for each in found if kinds is None or each.kind in kinds), None)

    @resolver
    async def memory_graph(
        self,
        scope: Scope = None,
        around: Annotated[strawberry.ID | None, argument("Only this entity and those tied to it.")] = None,
        kinds: Kinds = None,
        first: First = None,
    ) -> MemoryGraph:
        """The weightiest entities of a scope, or those around one, with their ties."""
        size = window(self.memory.settings, first, None, None, None).size
        graph = await graph_of(self.memory, self.memory.scope_id(scope))
        if around is None:
            nodes = entity_types(graph, await entities.weightiest(graph.sight, kinds, size))
        elif nodes := await entities_with(graph, [graph.sight.curation.root(around)]):
            nodes += await entities_with(graph, (await _closest(graph, nodes[0].id, kinds))[:size])
        return MemoryGraph(graph=graph, nodes=nodes[:size])

    @resolver
    async def strata(self, scope: Scope = None, first: First = None) -> Strata:
        """A scope's entities by tier and kind. `first` bounds the list, not the counts."""
        size = window(self.memory.settings, first, None, None, None).size
        graph = await graph_of(self.memory, self.memory.scope_id(scope))
        rows, episodes = await asyncio.gather(
            entities.strata_rows(graph.sight, size), episode_count(self.memory.snapshot, graph.sight.scope)
        )
        totals = {(row.tier, row.kind): row.total for row in rows}
        counts = [
            StratumCount(tier=tier, kind=kind, count=totals[tier, kind])
            for tier in Tier
            for kind in EntityKind
            if (tier, kind) in totals
        ]
        return Strata(episodes=BigInt(episodes), counts=counts, entities=entity_types(graph, rows[:size]))


async def _closest(graph: GraphView, id: str, kinds: Sequence[EntityKind] | None) -> list[str]:
    ranked, *_ = await neighbours(graph, id)
    if kinds is None:
        return ranked
    of_kind = set(await entities.ranked_ids(graph.sight, ranked, kinds, None))
    return [each for each in ranked if each in of_kind]
