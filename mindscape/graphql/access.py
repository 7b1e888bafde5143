import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.access import issue_token, revoke_token
from mindscape.domain.access import Bounds, Right, Role
from mindscape.domain.errors import Refused
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, describe_enum, described, input_type, object_type, resolver
from mindscape.graphql.memory.enums import Sensitivity
from mindscape.graphql.receipts import Receipt, UserError, receipt_for, user_error
from mindscape.graphql.scalars import BigInt

describe_enum(
    Role,
    "What a token may do.",
    OWNER="Everything in its workspace.",
    APPROVER="Read, and decide or review actions.",
    VIEWER="Read.",
    AGENT="Record, remember, recall, ask to act and use the board, but read nothing else.",
)


@object_type
class Viewer:
    """The caller."""

    name: str = described("As the log names it: `owner`, or `token:NAME`.")
    role: Role = described("What it may do.")
    workspace: str = described("The workspace that this request is about.")
    agent: str | None = described("The agent that its token is bound to.")


@object_type
class Token:
    """A token of this workspace. Its secret is stored only as a hash."""

    name: str = described("Unique among valid tokens.")
    role: Role = described("What it may do.")
    agent: str | None = described("The agent that all its spans are filed under.")
    scope: str | None = described("The one memory scope that it opens.")
    ceiling: Sensitivity | None = described("The most guarded content that it reads; null for all.")
    issued_at: datetime = described("When it was made.")
    revoked_at: datetime | None = described("Null while it is valid.")


@input_type
class CreateTokenInput:
    """A new token for this workspace."""

    name: str = described("What it is for.")
    role: Role = described("What it may do.")
    agent: str | None = described(
        "File all its spans under this agent. For the agent role only.", default=None
    )
    scope: str | None = described("Open only this memory scope. For the agent role only.", default=None)
    ceiling: Sensitivity | None = described(
        "Hide more guarded content, and unclassified content that others wrote. "
        "An agent's is `SENSITIVE` unless given; an owner can have none.",
        default=None,
    )


@input_type
class RevokeTokenInput:
    """A token to end."""

    name: str = described("Its name.")


@object_type
class TokenReceipt:
    """The outcome of making a token."""

    token: str | None = described("The secret. It cannot be shown again.")
    position: BigInt | None = described("Null if the command was refused.")
    errors: list[UserError] = described("Empty unless it was refused.")


@object_type
class AccessQueries:
    @resolver
    async def viewer(self, info: strawberry.Info) -> Viewer:
        """Who the token says that the caller is."""
        principal = await caller_of(info).identify()
        return Viewer(
            name=principal.actor, role=principal.role, workspace=principal.workspace, agent=principal.agent
        )

    @resolver
    async def tokens(self, info: strawberry.Info) -> list[Token]:
        """This workspace's tokens, oldest first. Rights are always today's. Owners only."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.ADMINISTER)).workspace)
        return [
            Token(**vars(token)) for token in (await asyncio.to_thread(workspace.keyring)).tokens.values()
        ]


@object_type
class AccessMutations:
    @resolver
    async def create_token(
        self, info: strawberry.Info, input: Annotated[CreateTokenInput, argument("The token.")]
    ) -> TokenReceipt:
        """Make a token for this workspace. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.ADMINISTER)
        workspace = caller.services.workspaces.get(owner.workspace)
        try:
            secret, position = await asyncio.to_thread(
                issue_token,
                workspace,
                input.name,
                input.role,
                Bounds(input.agent, input.scope, input.ceiling),
                cause_of(owner),
            )
        except Refused as refusal:
            return TokenReceipt(token=None, position=None, errors=[user_error(refusal)])
        return TokenReceipt(token=secret, position=BigInt(position), errors=[])

    @resolver
    async def revoke_token(
        self, info: strawberry.Info, input: Annotated[RevokeTokenInput, argument("The token.")]
    ) -> Receipt:
        """End a token at once, along with its open subscriptions. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.ADMINISTER)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: revoke_token(workspace, input.name, cause_of(owner)))
