"""Communities: the entities that a night found to belong together."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.graphql.connections import After, Before, Connection, First, Last, window
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.memory.entities import Entity, entities_with, present
from mindscape.graphql.memory.graph_view import GraphView, graph_of
from mindscape.graphql.memory.view import MemoryView, Scope
from mindscape.projections.memory.graph.communities import community_ids


@object_type
class Community:
    """Entities that are mentioned together. All of it is from the messages that this token may read."""

    graph: strawberry.Private[GraphView]
    member_ids: strawberry.Private[Sequence[str]]

    id: strawberry.ID = described("It stays the same while members come and go.")
    size: int = described("How many members it has.")
    formed_at: datetime = described("When a night found it.")
    changed_at: datetime = described("When a member last joined or left.")
    dissolved: bool = described("Whether it is no more. Its members are then those that left last.")

    @resolver
    async def name(self) -> str:
        """Of up to three of its most mentioned members."""
        return await self.graph.community_name(self.id) or ""

    @resolver
    async def members(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[Entity]:
        """Pinned ones first, then the most mentioned."""
        page = window(self.graph.view.settings, first, after, last, before).slice(self.member_ids, str)
        found = {str(e.id): e for e in await entities_with(self.graph, [id for _, id in page.entries])}
        return present(page, [found.get(id) for _, id in page.entries], self.size)


async def community_with(graph: GraphView, id: str | None) -> Community | None:
    if id is None or (found := await graph.communities.load(id)) is None:
        return None
    return Community(
        graph=graph,
        member_ids=found.members,
        id=strawberry.ID(id),
        size=len(found.members),
        formed_at=from_micros(found.formed_us),
        changed_at=from_micros(found.changed_us),
        dissolved=found.dissolved,
    )


@object_type
class CommunityReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def communities(
        self,
        scope: Scope = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Community]:
        """A scope's communities, the largest first. Their members are its tier L2."""
        chosen = window(self.memory.settings, first, after, last, before)
        graph = await graph_of(self.memory, self.memory.scope_id(scope))
        ids = await community_ids(graph.sight)
        page = chosen.slice(ids, str)
        found = await asyncio.gather(*(community_with(graph, id) for _, id in page.entries))
        return present(page, found, len(ids))

    @resolver
    async def community(
        self, id: Annotated[strawberry.ID, argument("Its id.")], scope: Scope = None
    ) -> Community | None:
        """One community, even if it is dissolved; null if this token sees none of its members."""
        return await community_with(await graph_of(self.memory, self.memory.scope_id(scope)), id)
