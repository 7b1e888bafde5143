from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Annotated

import strawberry

from mindscape.domain.access import Right
from mindscape.graphql.board.boards import BoardSubscriptions
from mindscape.graphql.caller import caller_of
from mindscape.graphql.control.overriding import OverrideSubscriptions
from mindscape.graphql.describing import argument, object_type, subscriber
from mindscape.graphql.events import Event, Topics, event_type
from mindscape.graphql.mind import Mind, mind_type
from mindscape.graphql.organisms import Organism, organism_type
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.talk.saying import TalkSubscriptions
from mindscape.graphql.view import View


@object_type
class Subscription(TalkSubscriptions, OverrideSubscriptions, BoardSubscriptions):
    """Over graphql-transport-ws or server-sent events. Each ends with an error if its token is revoked."""

    @subscriber
    async def events(
        self,
        info: strawberry.Info,
        after: Annotated[
            BigInt | None, argument("The last position seen; 0 for the whole log. Default: now.")
        ] = None,
        topics: Topics = None,
    ) -> AsyncGenerator[Event]:
        """Every event after a position, in order, then live."""
        caller = caller_of(info)
        services, guard = caller.services, partial(caller.identify, Right.READ)
        async with aclosing(services.follower.events(await guard(), after, topics, guard)) as events:
            async for snapshot, row in events:
                yield event_type(View(snapshot, services.settings), row)

    @subscriber
    async def organisms(self, info: strawberry.Info) -> AsyncGenerator[list[Organism]]:
        """All organisms once, then those that changed."""
        caller = caller_of(info)
        services, guard = caller.services, partial(caller.identify, Right.READ)
        async with aclosing(services.follower.changed_organisms(await guard(), guard)) as changes:
            async for snapshot, changed in changes:
                view = View(snapshot, services.settings)
                yield [organism_type(view, organism) for organism in changed]

    @subscriber
    async def mind(self, info: strawberry.Info) -> AsyncGenerator[Mind]:
        """The present mind at once, and again whenever it may have changed: at most ten times a second."""
        caller = caller_of(info)
        services, guard = caller.services, partial(caller.identify, Right.READ)
        who = await guard()
        async with aclosing(services.follower.snapshots(who, guard)) as snapshots:
            async for snapshot in snapshots:
                yield mind_type(snapshot, who, services)
