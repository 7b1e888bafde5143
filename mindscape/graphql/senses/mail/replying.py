"""Drafting, writing, sending and dismissing."""

from collections.abc import Callable
from typing import Annotated

import strawberry

from mindscape.application.senses.mail.replying import dismiss_mail, send_reply, want_draft, write_reply
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Right
from mindscape.domain.events import Cause
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.graphql.scalars import BigInt


@input_type
class DraftMailReplyInput:
    """A mail for the model to answer."""

    id: BigInt = described("The mail's.")


@input_type
class EditMailReplyInput:
    """A draft in your own words."""

    id: BigInt = described("The mail's.")
    body: str = described("The whole text.")


@input_type
class SendMailReplyInput:
    """A reply to put before the trust gate."""

    id: BigInt = described("The mail's.")
    body: str = described("The whole text, as you have read it. It becomes the draft.")
    again: bool = described("Although an earlier attempt may have gone.", default=False)


@input_type
class DismissMailInput:
    """A mail that needs no reply from here."""

    id: BigInt = described("The mail's.")


async def _as_owner(info: strawberry.Info, command: Callable[[Workspace, Cause], int]) -> Receipt:
    caller = caller_of(info)
    owner = await caller.identify(Right.ADMINISTER)
    workspace = caller.services.workspaces.get(owner.workspace)
    return await receipt_for(lambda: command(workspace, cause_of(owner)))


@object_type
class MailMutations:
    @resolver
    async def draft_mail_reply(
        self, info: strawberry.Info, input: Annotated[DraftMailReplyInput, argument("The mail.")]
    ) -> Receipt:
        """The reply is `DRAFTING` until the worker has the model's draft, which replaces any. Owners only."""
        has_model = bool(caller_of(info).services.settings.llm)
        return await _as_owner(info, lambda it, cause: want_draft(it, input.id, cause, has_model=has_model))

    @resolver
    async def edit_mail_reply(
        self, info: strawberry.Info, input: Annotated[EditMailReplyInput, argument("The draft.")]
    ) -> Receipt:
        """It needs no model. A request that still waits is withdrawn. Owners only."""
        return await _as_owner(info, lambda it, cause: write_reply(it, input.id, input.body, cause))

    @resolver
    async def send_mail_reply(
        self, info: strawberry.Info, input: Annotated[SendMailReplyInput, argument("The reply.")]
    ) -> Receipt:
        """Asks for `email.send`. The worker sends it once that is allowed. Owners only."""
        return await _as_owner(
            info, lambda it, cause: send_reply(it, input.id, input.body, cause, again=input.again)
        )

    @resolver
    async def dismiss_mail(
        self, info: strawberry.Info, input: Annotated[DismissMailInput, argument("The mail.")]
    ) -> Receipt:
        """It leaves the briefing, and a request that still waits is withdrawn. Owners only."""
        return await _as_owner(info, lambda it, cause: dismiss_mail(it, input.id, cause))
