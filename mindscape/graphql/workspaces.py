import asyncio
from typing import Annotated

import strawberry

from mindscape.domain.access import Right
from mindscape.domain.workspaces import SAMPLE_WORKSPACE
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.graphql.scalars import BigInt


@object_type
class Workspace:
    """One log, with its own tokens, prices and views."""

    name: str = described("For the `Mindscape-Workspace` header, or `workspace` in `connection_init`.")
    head: BigInt = described("The position of its last event.")
    sample: bool = described("It holds the made-up data of `mindscape serve --demo`.")


@input_type
class CreateWorkspaceInput:
    """A new workspace."""

    name: str = described("Up to 63 lower-case letters, digits, hyphens and underscores.")


@object_type
class WorkspaceQueries:
    @resolver
    async def workspaces(self, info: strawberry.Info) -> list[Workspace]:
        """The workspaces that the caller's token opens."""
        caller = caller_of(info)
        principal = await caller.identify()
        heads = await asyncio.to_thread(caller.services.workspaces.heads)
        names = heads if principal.owns_installation else [principal.workspace]
        return [
            Workspace(name=name, head=BigInt(heads[name]), sample=name == SAMPLE_WORKSPACE) for name in names
        ]


@object_type
class WorkspaceMutations:
    @resolver
    async def create_workspace(
        self, info: strawberry.Info, input: Annotated[CreateWorkspaceInput, argument("The workspace.")]
    ) -> Receipt:
        """Start an empty log; the position returned is in it. For the installation's owner token only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CREATE_WORKSPACES)
        return await receipt_for(lambda: caller.services.workspaces.create(input.name, cause_of(owner)))
