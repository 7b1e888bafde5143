"""The funnel of each feed."""

import asyncio
from datetime import datetime

import strawberry

from mindscape.application.senses.feeds.sifting import siftings_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Right
from mindscape.domain.senses.feeds.funnel import (
    MOST_LOOKS,
    REASONS,
    Drop,
    Funnel,
)
from mindscape.domain.senses.feeds.items import topics_in
from mindscape.domain.senses.forms import ChannelKind
from mindscape.graphql.caller import caller_of
from mindscape.graphql.describing import describe_enum, described, object_type, resolver

describe_enum(Drop, "Why an item of a feed was not kept.", **{it.name: why for it, why in REASONS.items()})


@object_type
class FeedDrops:
    """The items that were dropped for one reason."""

    reason: Drop = described("Which.")
    why: str = described("The same, in one sentence.")
    count: int = described("How many.")


@object_type
class FeedFunnel:
    """How many items came how far. Each number is a part of the one before."""

    fetched: int = described("In the pages that were read.")
    unseen: int = described("Not judged before.")
    relevant: int = described("To a topic, or to what memory is about.")
    new: int = described("Unlike what memory has.")
    kept: int = described("Remembered, as outside text.")
    dropped: list[FeedDrops] = described("What became of the other unseen ones, the commonest reason first.")


@object_type
class FeedLook:
    """A look at a feed that found unseen items."""

    at: datetime = described("When they were judged.")
    trace_id: strawberry.ID = described("The trace that tells why.")
    by_meaning: bool = described("False if there was no embedder, so that words alone were compared.")
    funnel: FeedFunnel = described("Of this look.")


@object_type
class Feed:
    """A channel of the kind `FEED`. What it kept is in `episodes`, with its name as the conversation."""

    name: str = described("The channel's.")
    scope: str = described("The memory that it feeds.")
    topics: list[str] = described("Those that the owner listed.")
    funnel: FeedFunnel = described("The sum of all looks that found unseen items.")
    looks: list[FeedLook] = described(f"The last {MOST_LOOKS} of those, the latest first.")


def _funnel(it: Funnel) -> FeedFunnel:
    dropped = [FeedDrops(reason=drop, why=REASONS[drop], count=n) for drop, n in it.dropped.most_common()]
    return FeedFunnel(
        fetched=it.fetched, unseen=it.unseen, relevant=it.relevant, new=it.new, kept=it.kept, dropped=dropped
    )


def _feeds(workspace: Workspace) -> list[Feed]:
    found = []
    for channel in sorted(workspace.channels().of_kind(ChannelKind.FEED), key=lambda it: it.name):
        siftings = siftings_of(workspace, channel)
        looks = [
            FeedLook(
                at=it.occurred_at,
                trace_id=strawberry.ID(it.payload.trace_id),
                by_meaning=it.payload.by_meaning,
                funnel=_funnel(Funnel().plus(it.payload)),
            )
            for it in reversed(siftings.latest)
        ]
        scope, topics = channel.setup.scope, topics_in(channel.setup.options)
        found.append(
            Feed(name=channel.name, scope=scope, topics=topics, funnel=_funnel(siftings.total), looks=looks)
        )
    return found


@object_type
class FeedQueries:
    @resolver
    async def feeds(self, info: strawberry.Info) -> list[Feed]:
        """The feeds that are set up now, and what became of their items. Owners only."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.ADMINISTER)).workspace)
        return await asyncio.to_thread(_feeds, workspace)
