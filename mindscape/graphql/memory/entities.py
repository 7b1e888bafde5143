"""An entity, with all that is known of it."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.memory.graph import facts as domain
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.memory.confidence import Confidence, confidence_type
from mindscape.graphql.memory.enums import EntityKind, Tier
from mindscape.graphql.memory.facts import Fact, Mention, fact_type, mention_type, relation_of
from mindscape.graphql.memory.graph_view import GraphView
from mindscape.graphql.memory.history import EntityChange, EntityMerge, history_of, merges_of
from mindscape.graphql.night.salience import FadingEntity
from mindscape.projections.memory.graph.entities import name_of, names_of
from mindscape.projections.memory.graph.mentions import RECENT, companions, mention_page
from mindscape.projections.paging import Page
from mindscape.projections.snapshot import AnyRow

if TYPE_CHECKING:
    from mindscape.graphql.memory.communities import Community

T = TypeVar("T")

_FULL_WEIGHT = 100


@object_type
class RelatedEntity:
    """An entity that a current fact or a message ties to another."""

    entity: "Entity" = described("It.")
    relations: list[str] = described("Of the current facts between the two, in either direction.")
    together: int = described(f"How many of the other's latest {RECENT:,} messages mention both.")


@object_type
class Entity(FadingEntity):
    """Someone or something that messages mention. All of it is from the messages that this token may read."""

    graph: strawberry.Private[GraphView]
    row: strawberry.Private[AnyRow]

    id: strawberry.ID = described("Unique among all scopes.")
    name: str = described("The owner's name for it, or else the fullest that a message gives.")
    kind: EntityKind = described("What it is.")
    tier: Tier = described("Its tier at the instant viewed.")
    tier_since: datetime = described("When it entered that tier.")
    pinned: bool = described("Whether the owner keeps it as evergreen.")
    weight: float = described(f"From 0 to 1, by its mentions: 1 at {_FULL_WEIGHT}, or if it is pinned.")
    mention_count: int = described("How often it is mentioned. A name counts once in a message.")
    first_seen_at: datetime = described("The time of its first mention.")
    last_seen_at: datetime = described("The time of its latest mention.")
    on: date | None = described("The latest date that a mention gives it: when it happened, or is due.")

    @resolver
    async def aliases(self) -> list[str]:
        """Its other names."""
        return names_of(self.graph.sight, self.id, self.name, await self.graph.strands.load(self.id))[1:]

    @resolver
    async def confidence(self) -> Confidence:
        """Of its best mention, corroborated by the others."""
        return confidence_type(await self.graph.factors.load(self.id))

    @resolver
    async def mentions(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[Mention]:
        """The latest first."""
        graph = self.graph
        page = await mention_page(
            graph.sight, self.id, window(graph.view.settings, first, after, last, before)
        )
        found = await asyncio.gather(*(mention_type(graph, row) for _, row in page.entries))
        return present(page, found, self.mention_count)

    @resolver
    async def facts(
        self,
        current: Annotated[bool | None, argument("Only those that hold, or only those that do not.")] = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Fact]:
        """Those that have it as subject or object: current ones first, then the latest."""
        graph = self.graph
        chosen = window(graph.view.settings, first, after, last, before)
        facts = [fact for fact in await graph.facts(self.id) if current in (None, fact.current)]
        page = chosen.slice(facts, lambda fact: fact.id)
        return present(page, await asyncio.gather(*(_fact(graph, f) for _, f in page.entries)), len(facts))

    @resolver
    async def related(self, first: First = None) -> list[RelatedEntity]:
        """Those tied by current facts first, then those most often mentioned with it."""
        graph = self.graph
        size = window(graph.view.settings, first, None, None, None).size
        ranked, facts, together = await neighbours(graph, self.id)
        found = await entities_with(graph, ranked[:size])
        relations = await asyncio.gather(*(relations_of(graph, facts.get(each.id, [])) for each in found))
        return [
            RelatedEntity(entity=entity, relations=words, together=together[entity.id])
            for entity, words in zip(found, relations, strict=True)
        ]

    @resolver
    async def community(self) -> Annotated["Community", strawberry.lazy(".communities")] | None:
        """The one that it is a member of, if it is in L2."""
        from mindscape.graphql.memory.communities import community_with

        return await community_with(self.graph, self.row.community)

    @resolver
    async def merges(self) -> list[EntityMerge]:
        """The names and entities that were joined to it, the earliest first."""
        return await merges_of(self.graph, self.id)

    @resolver
    async def history(self) -> list[EntityChange]:
        """The earliest first."""
        return await history_of(self.graph, self.row)


def entity_types(graph: GraphView, rows: Iterable[AnyRow | None]) -> list[Entity]:
    """Without those that are not seen, or were erased a moment ago."""
    return [
        Entity(
            graph=graph,
            row=row,
            id=row.id,
            name=name,
            kind=EntityKind(row.kind),
            tier=Tier(row.tier),
            tier_since=from_micros(row.tier_us),
            pinned=row.pinned,
            weight=1 if row.pinned else round(min(1, math.log1p(row.mentions) / math.log1p(_FULL_WEIGHT)), 3),
            mention_count=row.mentions,
            first_seen_at=from_micros(row.first_us),
            last_seen_at=from_micros(row.last_us),
            on=date.fromordinal(row.day) if row.day else None,
        )
        for row in rows
        if row is not None and (name := name_of(graph.sight, row))
    ]


async def entities_with(graph: GraphView, ids: Iterable[str]) -> list[Entity]:
    return entity_types(graph, await graph.entities.load_many(ids))


def present(page: Page[Any], found: Sequence[T | None], count: int) -> Connection[T]:
    entries = [(key, node) for (key, _), node in zip(page.entries, found, strict=True) if node is not None]
    return connection(Page(entries, page.has_previous, page.has_next), [node for _, node in entries], count)


async def neighbours(
    graph: GraphView, id: str
) -> tuple[list[str], dict[str, list[domain.Fact]], Counter[str]]:
    """Their ids, the closest first; the current facts that tie each; how often each is mentioned with it."""
    facts: dict[str, list[domain.Fact]] = {}
    for fact in await graph.facts(id):
        if fact.current:
            subject, _, object = fact.triple
            facts.setdefault(object if subject == id else subject, []).append(fact)
    together = await companions(graph.sight, id)
    return (
        sorted({*facts, *together}, key=lambda each: (each not in facts, -together[each], each)),
        facts,
        together,
    )


async def relations_of(graph: GraphView, facts: Iterable[domain.Fact]) -> list[str]:
    return sorted(set(await asyncio.gather(*(relation_of(graph, fact) for fact in facts))))


async def _fact(graph: GraphView, fact: domain.Fact) -> Fact | None:
    ends = await entities_with(graph, (fact.triple.subject, fact.triple.object))
    return await fact_type(graph, fact, ends) if len(ends) == 2 else None
