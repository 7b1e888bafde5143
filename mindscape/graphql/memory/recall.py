"""Recalling messages."""

from datetime import datetime
from typing import Annotated

import strawberry
from graphql import OperationType

from mindscape.application.memory import recalling
from mindscape.domain.errors import Refused
from mindscape.domain.memory.recall.signals import SignalKind
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.filters import micros
from mindscape.graphql.memory.enums import Author, EntityKind
from mindscape.graphql.memory.episodes import Episode, episode_type
from mindscape.graphql.memory.view import MemoryView, Scope

describe_enum(
    SignalKind,
    "A kind of evidence that a message answers a question.",
    KEYWORDS="It has words of the question, the rarer the better.",
    MEANING="Its vector is near the question's.",
    NEIGHBOURS="The messages around it match, above all a question that it answers.",
    CONVERSATION="Its conversation matches.",
    SPEAKER="It is by or about a speaker whom the question names.",
    DATE="It is from, or tells of, a time that the question names; or it gives a time, when asked for one.",
    GRAPH="It is tied to an entity that the question names.",
    RERANKER="The reranker takes it for an answer.",
)


@object_type
class Signal:
    """One part of a score."""

    kind: SignalKind = described("The evidence.")
    points: float = described("What it adds.")


@object_type
class Recollection:
    """A message that was recalled."""

    key: strawberry.ID = described("The caller's key of the message.")
    text: str = described("The whole message.")
    score: float = described("The sum of its signals. Compare it only within one answer.")
    confidence_cap: float | None = described("For text from a feed, the most that it should be trusted.")
    episode: Episode = described("Where it came from.")
    signals: list[Signal] = described("Why it ranked, the strongest first.")
    reason: str = described("The same, in one sentence.")
    found: strawberry.Private[recalling.Recollection]

    @resolver
    def excerpt(self) -> str:
        """A short message whole; of a long one, the passage that fits best, of at most 900 bytes."""
        return self.found.excerpt


def _recollection(found: recalling.Recollection, memory: MemoryView) -> Recollection:
    episode, strongest = (
        episode_type(found.kept, memory),
        sorted(found.signals.items(), key=lambda pair: -pair[1]),
    )
    return Recollection(
        key=episode.key,
        text=episode.text,
        score=found.score,
        confidence_cap=found.confidence_cap,
        episode=episode,
        signals=[Signal(kind=kind, points=points) for kind, points in strongest],
        reason=found.reason,
        found=found,
    )


@object_type
class RecallReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def recall(
        self,
        info: strawberry.Info,
        query: Annotated[str, argument("A question, or some words. Dates in it are understood.")],
        scope: Scope = None,
        first: Annotated[int, argument("How many at most.")] = 10,
        kind: Annotated[EntityKind | None, argument("Only messages that mention such an entity.")] = None,
        author: Annotated[Author | None, argument("Only messages by such a speaker.")] = None,
        since: Annotated[datetime | None, argument("Only messages said at or after this.")] = None,
        until: Annotated[datetime | None, argument("Only messages said before this.")] = None,
        from_runs: Annotated[bool, argument("Only messages that were taken from runs.")] = False,
        agent: Annotated[str | None, argument("Trace this recall as that agent's.")] = None,
        trace_id: Annotated[strawberry.ID | None, argument("The trace that its span joins.")] = None,
        parent_id: Annotated[strawberry.ID | None, argument("Its span's parent in that trace.")] = None,
        run_id: Annotated[strawberry.ID | None, argument("The run that its span joins.")] = None,
    ) -> list[Recollection]:
        """The messages that best answer a question, the best first; none if nothing matches.

        At the present, a recall by an agent is recorded as a span of that agent.
        """
        if agent is not None and info.operation.operation is OperationType.SUBSCRIPTION:
            # Its span would change the mind, and so ask again, for ever.
            raise Refused("A subscription's recall is not traced. Leave `agent` out.", field="agent")
        wish = recalling.Wish(
            query=query,
            scope=scope,
            first=first,
            kind=kind,
            author=author,
            since=micros(since),
            until=micros(until),
            from_runs=from_runs,
        )
        asker = recalling.Asker(agent=agent, trace_id=trace_id, parent_id=parent_id, run_id=run_id)
        memory = self.memory
        found = await recalling.recall(memory.services, memory.snapshot, memory.reader, wish, asker)
        return [_recollection(each, memory) for each in found]
