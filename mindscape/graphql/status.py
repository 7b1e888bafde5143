import asyncio
from importlib.metadata import version
from typing import Annotated

import strawberry

from mindscape.domain.access import Right
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.graphql.scalars import BigInt
from mindscape.projections.catalogue import projection_named
from mindscape.projections.memory.posts import hearing_posts


@object_type
class ProjectionStatus:
    """How far one projection has come."""

    name: str = described("For `mindscape rebuild` and `skipEvent`.")
    position: BigInt = described("The last event that it has folded.")
    halted_at: BigInt | None = described("The event that it cannot fold; null while it runs.")
    reason: str | None = described("Why it cannot.")


@object_type
class Status:
    """How far this workspace's log and projections have come."""

    head: BigInt = described("The position of the last event.")
    projected: BigInt = described("The lowest checkpoint of all projections.")
    backlog: BigInt = described(
        "Messages that the lane has still to work through, blocked work aside, and events that the listener "
        "has still to read; 0 when idle. Projecting is not counted here."
    )
    projections: list[ProjectionStatus] = described("Each projection's own progress.")

    @resolver
    def version(self) -> str:
        """The server's release."""
        return version("mindscape")


@input_type
class SkipEventInput:
    """The event that has halted a projection."""

    projection: str = described("The projection's name.")


@object_type
class StatusQueries:
    @resolver
    async def status(self, info: strawberry.Info) -> Status:
        """The state of the log and its projections, now."""
        caller = caller_of(info)
        workspace = (await caller.identify()).workspace
        # In this order, so that with no backlog the head includes all that reactors have written.
        keeping = await asyncio.to_thread(caller.services.workspaces.get(workspace).keeping)
        posts = hearing_posts(keeping, caller.services.settings.remember_runs)
        backlog = await caller.services.reader.backlog(workspace, posts)
        progress = await caller.services.reader.progress(workspace)
        projections = [
            ProjectionStatus(
                name=name,
                position=BigInt(checkpoint.position),
                halted_at=None if checkpoint.halted_at is None else BigInt(checkpoint.halted_at),
                reason=checkpoint.failure,
            )
            for name, checkpoint in progress.checkpoints.items()
        ]
        return Status(
            head=BigInt(progress.head),
            projected=BigInt(progress.projected),
            backlog=BigInt(backlog),
            projections=projections,
        )


@object_type
class StatusMutations:
    @resolver
    async def skip_event(
        self, info: strawberry.Info, input: Annotated[SkipEventInput, argument("Whose event.")]
    ) -> Receipt:
        """Let a halted projection pass over its event, now and in every rebuild. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.ADMINISTER)
        workspace = caller.services.workspaces.get(owner.workspace)
        progress = await caller.services.reader.progress(owner.workspace)

        def skip() -> int:
            name = projection_named(input.projection).name
            halted_at = progress.checkpoints[name].halted_at
            return workspace.decide(lambda: workspace.skips().skip(name, halted_at, cause_of(owner)))

        return await receipt_for(skip)
