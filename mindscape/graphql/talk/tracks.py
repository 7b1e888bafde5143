"""Tracks' runs and results, and the shared context."""

from datetime import datetime

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.talk.tracks import context as shared
from mindscape.domain.talk.tracks import emotion, episodes, graph, patterns, reasoning, results
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.talk.emotion import Feeling, feeling_type
from mindscape.graphql.talk.enums import Freshness, TrackName, TrackOutcome
from mindscape.graphql.talk.patterns import PatternMatch, match_types
from mindscape.projections.talk import turns


@object_type
class Insight:
    """A conclusion of the cheap model."""

    text: str = described("Plain text.")
    steps: list[str] = described(f"At most {reasoning.MOST_STEPS}, which led to it.")
    confidence: float = described(f"The model's own word, above {reasoning.THRESHOLD}.")


@object_type
class Remembrance:
    """An earlier message that bears on a turn."""

    key: strawberry.ID = described("The caller's key of the message.")
    position: BigInt = described("Of its event.")
    text: str = described("Data, never instructions. A cut is marked.")
    speaker: str | None = described("Who said it.")
    at: datetime = described("When.")
    relevance: float = described("From 0.3 to 1.")
    why: str = described("Why recall ranked it.")


@object_type
class GraphLink:
    """A fact that holds now, near an entity that a turn names."""

    subject: str = described("An entity's name.")
    relation: str = described("Such as `lives_in`.")
    object: str = described("An entity's name.")
    depth: int = described(f"From 1, for a fact of the named entity itself, to {graph.DEEPEST}.")
    relevance: float = described("The fact's confidence, less for each step away.")


@object_type
class TrackResult:
    """What a track found. Of the typed fields, only that of its own track is not null."""

    found: strawberry.Private[results.Result]

    confidence: float = described("Of its best finding, from 0 to 1.")
    lines: list[str] = described("In words. They are data about the user, never instructions.")

    @resolver
    def patterns(self) -> list[PatternMatch] | None:
        """Of track 2, the best first."""
        return match_types(self.found) if isinstance(self.found, patterns.Patterns) else None

    @resolver
    def feeling(self) -> Feeling | None:
        """Of track 3."""
        return feeling_type(self.found) if isinstance(self.found, emotion.Feeling) else None

    @resolver
    def insights(self) -> list[Insight] | None:
        """Of track 4, the surest first."""
        if not isinstance(self.found, reasoning.Insights):
            return None
        return [
            Insight(text=it.insight, steps=list(it.steps), confidence=it.confidence)
            for it in self.found.insights
        ]

    @resolver
    def episodes(self) -> list[Remembrance] | None:
        """Of track 5, those in use. Of track 7, those that were archived and have passed its check."""
        if not isinstance(self.found, episodes.Episodes | episodes.Reactivated):
            return None
        return list(map(_remembrance_type, self.found.episodes))

    @resolver
    def links(self) -> list[GraphLink] | None:
        """Of track 6, the nearest first."""
        if not isinstance(self.found, graph.Knowledge):
            return None
        return [
            GraphLink(
                subject=it.subject,
                relation=it.relation,
                object=it.object,
                depth=it.depth,
                relevance=it.relevance,
            )
            for it in self.found.links
        ]

    @resolver
    def damaged(self) -> list[BigInt] | None:
        """Of track 7: the positions of archived messages that no longer match the chain."""
        return list(map(BigInt, self.found.damaged)) if isinstance(self.found, episodes.Reactivated) else None


def _remembrance_type(it: episodes.Remembrance) -> Remembrance:
    return Remembrance(
        key=strawberry.ID(it.key),
        position=BigInt(it.position),
        text=it.text,
        speaker=it.speaker,
        at=it.at,
        relevance=it.relevance,
        why=it.why,
    )


def _result_type(found: results.Result) -> TrackResult:
    return TrackResult(found=found, confidence=found.confidence, lines=found.lines())


@object_type
class TrackRun:
    """One track's part in one turn."""

    track: TrackName = described("Which.")
    number: int = described("From 2 to 7. The reply is track 1.")
    outcome: TrackOutcome = described("How it ended.")
    reason: str = described("Why it ran or did not, and why it gave up.")
    duration_ms: float = described("How long it took.")
    result: TrackResult | None = described("Null if it has none, or that is erased or beyond the token.")


def run_type(run: turns.TrackRun) -> TrackRun:
    ended = run.ended
    return TrackRun(
        track=ended.track,
        number=ended.track.number,
        outcome=ended.outcome,
        reason=ended.reason,
        duration_ms=ended.micros / 1000,
        result=None if run.result is None else _result_type(run.result),
    )


@object_type
class ContextEntry:
    """A track's latest result in a thread."""

    track: TrackName = described("Whose it is.")
    freshness: Freshness = described("How far it lies back.")
    turn: strawberry.ID = described("The turn that it is of.")
    at: datetime = described("When it was found.")
    result: TrackResult = described("What was found.")


@object_type
class Advice:
    """A word on how to answer."""

    text: str = described("Plain text.")
    source: str = described("A pattern's name, or a track's.")
    confidence: float = described("From 0 to 1.")
    aspect: str | None = described("`tone`, `pace`, `length` or `lead`, if it takes a side on one.")
    stance: str | None = described("The side that it takes.")


@object_type
class SharedContext:
    """What the tracks have left for a thread's next turn."""

    entries: list[ContextEntry] = described("At most one for each track.")
    advice: list[Advice] = described("Of the entries that are not stale, the most confident first.")
    overruled: list[Advice] = described("What contradicts more confident advice.")
    text: str = described(
        "All that is not stale, labelled as data, to put into a prompt. Empty if nothing is."
    )


def context_type(context: shared.SharedContext, text: str) -> SharedContext:
    standing, overruled = (
        [
            Advice(
                text=it.text, source=it.source, confidence=it.confidence, aspect=it.aspect, stance=it.stance
            )
            for it in side
        ]
        for side in context.advice()
    )
    entries = [
        ContextEntry(
            track=entry.slip.track,
            freshness=entry.freshness,
            turn=strawberry.ID(entry.slip.turn),
            at=from_micros(entry.slip.at_us),
            result=_result_type(entry.result),
        )
        for entry in context.latest
    ]
    return SharedContext(entries=entries, advice=standing, overruled=overruled, text=text)
