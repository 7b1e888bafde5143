"""A dream's counts, and the memories behind them."""

from datetime import date

import strawberry

from mindscape.domain.night.consolidation.events import COMMUNITY_DEEDS
from mindscape.domain.night.deeds import Count, Item
from mindscape.domain.night.diary import phrase
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.memory.communities import Community, community_with
from mindscape.graphql.memory.entities import Entity, entities_with
from mindscape.graphql.memory.episodes import Episode, episode_type
from mindscape.graphql.memory.graph_view import GraphView, graph_of
from mindscape.graphql.memory.history import part_name
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.scalars import BigInt
from mindscape.projections.consulted import consulted
from mindscape.projections.memory.episodes import scope_name
from mindscape.projections.night.diary import items_of

_OF_COMMUNITIES = frozenset(deed.count for deed in COMMUNITY_DEEDS)

describe_enum(
    Count,
    "What a night counts.",
    name="DreamCountKind",
    MERGED="Entities merged into another.",
    PROMOTED="Entities promoted from L0 to L1.",
    COMMUNITIES_FORMED="New communities.",
    COMMUNITIES_CHANGED="Communities whose members changed.",
    COMMUNITIES_DISSOLVED="Communities that are no more.",
    MESSAGES_ARCHIVED="Messages that had faded.",
    ENTITIES_ARCHIVED="Entities that had faded.",
    HABITS_KEPT="Habits that were done the day before.",
    STREAKS_ENDED="Habits whose streak ended.",
    REINDEXED="Messages whose missing or stale vectors were made.",
    REPAIRED="Messages whose episode, keywords, entities or vectors were put right, once for each of those.",
    BACKUPS="Backups made and checked.",
)


@object_type
class DreamItem:
    """One thing that a night did. Its memories are null if they are erased, or beyond this token."""

    memory: strawberry.Private[MemoryView]
    item: strawberry.Private[Item]

    deed: BigInt = described("The position of the event that records it.")
    entity_id: strawberry.ID | None = described("The entity or community that it was done to.")
    other_id: strawberry.ID | None = described("The entity that was merged into that one.")

    @resolver
    async def scope(self) -> str | None:
        """The memory scope that it was done in."""
        memory, id = self.memory, self.item.scope
        if id is not None:
            return await memory.once(("scope name", id), lambda: scope_name(memory.snapshot, id))
        episode = await self._episode()
        return episode.scope if episode else None

    @resolver
    async def entity(self) -> Entity | None:
        """As it is at the instant viewed: if it has been merged, the entity that it is part of."""
        return await self._entity(self.item.entity)

    @resolver
    async def episode(self) -> Episode | None:
        """The message that it was done to."""
        return await self._episode()

    @resolver
    async def other_name(self) -> str | None:
        """For a merge: what the entity that was merged is called, whether or not it has been undone."""
        other, graph = self.item.other, await self._graph()
        if graph is None or other is None:
            return None
        return part_name(graph, await graph.strands.load(graph.sight.curation.root(other)), other)

    @resolver
    async def reason(self) -> str | None:
        """For a merge: why. Null once it is gone with an erased message."""
        graph = await self._graph()
        corrections = graph.sight.curation.corrections if graph else ()
        reason = next((each.reason for each in corrections if each.position == self.deed), None)
        consulted([self.deed] if reason else ())
        return reason

    @resolver
    async def undone(self) -> bool:
        """Whether the owner has undone it. Only merges and promotions can be, by `undoDeed`."""
        if (graph := await self._graph()) is None:
            return False
        (kind, _, _, entity, other), curation = self.item, graph.sight.curation
        if kind is Count.MERGED and other:
            return curation.is_unmerged(other, self.deed)
        return kind is Count.PROMOTED and curation.root(entity or "") in curation.demoted

    @resolver
    async def community(self) -> Community | None:
        """The community that formed, changed or dissolved, as it is at the instant viewed."""
        graph = await self._graph() if self.item.kind in _OF_COMMUNITIES else None
        return await community_with(graph, self.item.entity) if graph else None

    async def _graph(self) -> GraphView | None:
        return None if self.item.scope is None else await graph_of(self.memory, self.item.scope)

    async def _episode(self) -> Episode | None:
        kept = None if self.item.message is None else await self.memory.episodes.load(self.item.message)
        return episode_type(kept, self.memory) if kept else None

    async def _entity(self, id: str | None) -> Entity | None:
        if id is None or (graph := await self._graph()) is None:
            return None
        return next(iter(await entities_with(graph, [graph.sight.curation.root(id)])), None)


@object_type
class DreamCount:
    """One number of a dream."""

    memory: strawberry.Private[MemoryView]
    day: strawberry.Private[date]

    kind: Count = described("What is counted.")
    count: int = described("How many.")
    phrase: str = described("As the summary words it, such as `merged 2 duplicates`.")

    @resolver
    async def items(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[DreamItem]:
        """One for each that is counted, in the order in which they were done."""
        memory = self.memory
        page = window(memory.settings, first, after, last, before).slice(range(self.count), str)
        places = range(page.entries[0][1], page.entries[-1][1] + 1) if page.entries else range(0)
        items = [
            DreamItem(
                memory=memory,
                item=item,
                deed=BigInt(deed),
                entity_id=strawberry.ID(item.entity) if item.entity else None,
                other_id=strawberry.ID(item.other) if item.other else None,
            )
            for deed, item in await items_of(memory.snapshot, self.day, self.kind, places)
        ]
        return connection(page, items, self.count)


def count_type(memory: MemoryView, day: date, kind: Count, number: int) -> DreamCount:
    return DreamCount(memory=memory, day=day, kind=kind, count=number, phrase=phrase(kind, number))
