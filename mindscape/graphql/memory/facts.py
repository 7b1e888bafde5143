"""Facts and mentions, each with the words of the message that backs it."""

import asyncio
from collections.abc import Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated

import strawberry

from mindscape.application.memory.curating import mention_id
from mindscape.domain.instants import from_micros
from mindscape.domain.memory.graph import facts as domain
from mindscape.domain.memory.graph.joining import REASONS
from mindscape.graphql.connections import First, window
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.memory.confidence import Confidence, confidence_type
from mindscape.graphql.memory.episodes import Episode, episode_type
from mindscape.graphql.memory.graph_view import GraphView
from mindscape.projections.memory.graph.facts import relation_in
from mindscape.projections.snapshot import AnyRow

if TYPE_CHECKING:
    from mindscape.graphql.memory.entities import Entity

_LONGEST_QUOTATION = 1000


@object_type
class Mention:
    """One message's naming of an entity."""

    id: strawberry.ID = described("For `splitEntity`.")
    name: str = described("The name that this message gives it.")
    quotation: str = described("The words that it rests on.")
    start: int = described("Where they begin in the episode's text, in Unicode code points.")
    end: int = described("Where they end.")
    on: date | None = described("When it happened or is due, if the message says.")
    method: str = described("The rule or the model that found it.")
    reason: str = described("Why the builder gave it to this entity, or to a part of it.")
    confidence: Confidence | None = described(
        "As it was weighed then. Null for a token with a ceiling, since it counts messages of any level."
    )
    episode: Episode = described("The message.")


@object_type
class FactSource:
    """One message's word on a fact."""

    quotation: str = described("The words that say it.")
    start: int = described("Where they begin in the episode's text, in Unicode code points.")
    end: int = described("Where they end.")
    method: str = described("The rule or the model that found it.")
    episode: Episode = described("The message.")


@object_type
class Fact:
    """A relation between two entities, for one stretch of time."""

    graph: strawberry.Private[GraphView]
    fact: strawberry.Private[domain.Fact]

    id: strawberry.ID = described("For `correctFact`.")
    subject: Annotated["Entity", strawberry.lazy(".entities")] = described("Of whom it holds.")
    relation: str = described("Such as `lives_in`.")
    object: Annotated["Entity", strawberry.lazy(".entities")] = described("What it relates the subject to.")
    current: bool = described("Whether it holds at the instant viewed.")
    since: datetime | None = described("When it began, or was first said. Null if only its end was told.")
    until: datetime | None = described("When it ended.")
    corrected: bool = described("Whether the owner has replaced its relation or object.")
    source_count: int = described("How many messages back it.")

    @resolver
    def confidence(self) -> Confidence:
        """Of its best source, corroborated by the others."""
        return confidence_type(self.fact.factors)

    @resolver
    async def sources(self, first: First = 5) -> list[FactSource]:
        """The messages that back it, the earliest first."""
        size = window(self.graph.view.settings, first, None, None, None).size
        found = await asyncio.gather(*(_source(self.graph, each) for each in self.fact.sources[:size]))
        return [source for source in found if source]

    @resolver
    async def ended_by(self) -> FactSource | None:
        """The message that denied it, or told what replaced it."""
        return await _source(self.graph, self.fact.ended_by) if self.fact.ended_by else None


async def mention_type(graph: GraphView, row: AnyRow) -> Mention | None:
    """None if it was erased a moment ago."""
    understood, kept = await asyncio.gather(
        graph.understood.load(row.position), graph.episodes.load(row.message)
    )
    if understood is None or kept is None:
        return None
    found = understood.payload.mentions[row.slot]
    return Mention(
        id=strawberry.ID(mention_id(row.message, found.named)),
        name=understood.words.names[row.slot][0],
        quotation=kept.episode.text[found.start : found.end][:_LONGEST_QUOTATION],
        start=found.start,
        end=found.end,
        on=found.on,
        method=found.method,
        reason=REASONS[found.join],
        confidence=None if graph.view.snapshot.clearance.ceiling else confidence_type(found.factors),
        episode=episode_type(kept, graph.view),
    )


async def _source(graph: GraphView, statement: domain.Statement) -> FactSource | None:
    understood, kept = await asyncio.gather(
        graph.understood.load(statement.position), graph.episodes.load(statement.message)
    )
    if understood is None or kept is None:
        return None
    found = understood.payload.facts[statement.slot]
    return FactSource(
        quotation=kept.episode.text[found.start : found.end][:_LONGEST_QUOTATION],
        start=found.start,
        end=found.end,
        method=found.method,
        episode=episode_type(kept, graph.view),
    )


async def relation_of(graph: GraphView, fact: domain.Fact) -> str:
    return relation_in(graph.sight, fact, await graph.understood.load(fact.told.position))


async def fact_type(graph: GraphView, fact: domain.Fact, ends: Sequence["Entity"]) -> Fact:
    since, until = (None if us is None else from_micros(us) for us in (fact.since_us, fact.until_us))
    return Fact(
        graph=graph,
        fact=fact,
        id=strawberry.ID(fact.id),
        subject=ends[0],
        relation=await relation_of(graph, fact),
        object=ends[1],
        current=fact.current,
        since=since,
        until=until,
        corrected=bool(fact.corrections),
        source_count=len({each.message for each in fact.sources}),
    )
