"""The library of patterns, and the record of its uses."""

from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry
from strawberry.dataloader import DataLoader

from mindscape.application.talk.patterns.keeping import library_at
from mindscape.domain.instants import MINUTE, from_micros
from mindscape.domain.talk.patterns.library import Library, Origin, Shelved, pattern_key
from mindscape.domain.talk.patterns.pattern import Risk, is_flagged
from mindscape.domain.talk.patterns.reviews import Tally, use_named
from mindscape.graphql.connections import window
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.talk.enums import Manner
from mindscape.graphql.talk.patterns import PatternMatch, PatternRule, match_type, rule_types
from mindscape.graphql.view import View
from mindscape.projections.consulted import consulted
from mindscape.projections.talk.patterns.uses import Use, latest_uses, messages_of, tallies

describe_enum(
    Origin,
    "Whose a pattern is.",
    name="PatternOrigin",
    STARTER="It is as Mindscape ships it.",
    EDITED="A starter that the owner has replaced.",
    OWN="The owner added it.",
)


@object_type
class PatternVariation:
    """How an assistant of one manner meets a pattern."""

    manner: Manner = described("`ADAPTIVE` also serves for those that have none.")
    text: str = described("Plain text.")


@object_type
class PatternRecord:
    """A pattern's uses, as far as the token may read them."""

    uses: int = described("How many turns it has matched.")
    confirmed: int = described("By the owner.")
    rejected: int = described("By the owner.")
    awaiting: int = described("Flagged, and not yet reviewed.")
    reliability: float = described("From 0 to 1. It begins at 0.8, and each verdict moves it.")
    temperature: float = described("From 0 to 1: recent use. A use counts half after a week.")


@object_type
class Pattern:
    """A way of behaving, and how to answer someone who shows it."""

    view: strawberry.Private[View]
    key: strawberry.Private[str]

    id: strawberry.ID = described("Such as `decision-paralysis`.")
    name: str = described("Plain text.")
    description: str = described("Plain text.")
    origin: Origin = described("Whose it is.")
    on: bool = described("Whether turns are held against it.")
    examples: list[str] = described("What such a person might say. They match by meaning.")
    markers: list[str] = described("Phrases, with `a/b` for either, `a*` for any ending and `...` for a gap.")
    do: list[PatternRule] = described("What a reply should do.")
    dont: list[PatternRule] = described("What it should not.")
    sequence: list[str] = described("What may follow.")
    variations: list[PatternVariation] = described("By the assistant's manner.")
    vulnerabilities: list[str] = described("What calls for care.")
    risk: Risk = described("Of manipulation.")
    safeguards: list[str] = described("Against both.")
    flagged: bool = described("Whether each use awaits the owner's review.")

    @resolver
    async def record(self) -> PatternRecord:
        """How it has fared."""
        snapshot = self.view.snapshot
        it = (await self.view.once("pattern tallies", partial(tallies, snapshot))).get(self.key, Tally())
        if it.temperature:
            snapshot.expire_by(snapshot.now + 60 * MINUTE)
        return PatternRecord(
            uses=it.uses,
            confirmed=it.confirmed,
            rejected=it.rejected,
            awaiting=it.awaiting,
            reliability=it.reliability,
            temperature=it.temperature,
        )


def _pattern_type(view: View, entry: Shelved) -> Pattern:
    it = entry.pattern
    return Pattern(
        view=view,
        key=entry.key,
        id=strawberry.ID(it.id),
        name=it.name,
        description=it.description,
        origin=entry.origin,
        on=entry.is_on,
        examples=list(it.examples),
        markers=list(it.markers),
        do=rule_types(it.do),
        dont=rule_types(it.dont),
        sequence=list(it.sequence),
        variations=[PatternVariation(manner=m, text=it.variations[m]) for m in Manner if m in it.variations],
        vulnerabilities=list(it.vulnerabilities),
        risk=it.risk,
        safeguards=list(it.safeguards),
        flagged=is_flagged(it.vulnerabilities, it.risk),
    )


@object_type
class PatternUse:
    """One pattern, matched in one turn."""

    memory: strawberry.Private[MemoryView]
    messages: strawberry.Private[DataLoader[tuple[str, str], int | None]]

    id: strawberry.ID = described("For `reviewPatternUse`.")
    at: datetime = described("When it was matched.")
    thread: strawberry.ID = described("The thread's id.")
    turn: strawberry.ID = described("The turn's id, which is also that of its trace.")
    match: PatternMatch = described("What was found.")
    informed: list[strawberry.ID] = described("The later turns in which Mindscape's model was shown it.")
    confirmed: bool | None = described("The owner's verdict. Null without one.")
    awaiting: bool = described("Whether it is flagged, and has no verdict.")

    @resolver
    async def text(self) -> str | None:
        """What was said in the turn."""
        message = await self.messages.load((self.thread, self.turn))
        kept = None if message is None else await self.memory.episodes.load(message)
        return None if kept is None else kept.episode.text


def _use_type(memory: MemoryView, messages: DataLoader[tuple[str, str], int | None], use: Use) -> PatternUse:
    return PatternUse(
        memory=memory,
        messages=messages,
        id=strawberry.ID(str(use.id)),
        at=from_micros(use.at_us),
        thread=strawberry.ID(use.ended.thread),
        turn=strawberry.ID(use.ended.turn),
        match=match_type(use.match),
        informed=list(map(strawberry.ID, use.informed)),
        confirmed=use.confirmed,
        awaiting=use.match.is_flagged and use.confirmed is None,
    )


async def _library(view: View, memory: MemoryView) -> Library:
    library = await view.once("pattern library", partial(library_at, view.snapshot, memory.key))
    consulted(entry.position for entry in library.entries if entry.position)
    return library


@object_type
class PatternReads:
    view: strawberry.Private[View]
    memory: strawberry.Private[MemoryView]

    @resolver
    async def patterns(self) -> list[Pattern]:
        """The library of patterns of behaviour, by name."""
        return [_pattern_type(self.view, it) for it in (await _library(self.view, self.memory)).entries]

    @resolver
    async def pattern(self, id: Annotated[strawberry.ID, argument("Its id.")]) -> Pattern | None:
        """One pattern of the library."""
        entry = (await _library(self.view, self.memory)).find(id)
        return None if entry is None else _pattern_type(self.view, entry)

    @resolver
    async def pattern_uses(
        self,
        pattern: Annotated[strawberry.ID | None, argument("Only those of this pattern.")] = None,
        awaiting: Annotated[bool, argument("Only those that await the owner's review.")] = False,
        first: Annotated[int, argument("How many.")] = 20,
        after: Annotated[strawberry.ID | None, argument("Only those that follow the use of this id.")] = None,
    ) -> list[PatternUse]:
        """The latest first. A token with a ceiling or a scope sees only those of its own turns."""
        snapshot, size = self.view.snapshot, window(self.view.settings, first, None, None, None).size
        key = None if pattern is None else pattern_key(self.memory.key, pattern)
        found = await latest_uses(snapshot, size, key, awaiting, None if after is None else use_named(after))
        messages = DataLoader(partial(messages_of, snapshot))
        return [_use_type(self.memory, messages, use) for use in found]
