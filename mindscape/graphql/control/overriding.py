"""Sending overrides, hearing them and answering them."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from mindscape.application.clock import now
from mindscape.application.control.addressing import overrides_taken
from mindscape.application.control.dispatching import dispatches
from mindscape.application.control.overrides import (
    acknowledge_override,
    addressee,
    answer_override,
    send_override,
)
from mindscape.domain.access import Right
from mindscape.domain.control.overrides import LIFETIME, LONGEST_LIFETIME, Answer, Order, OverrideKind
from mindscape.domain.errors import Refused
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.control import overrides as words
from mindscape.graphql.control.overrides import Override, number_of, override_type
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver, subscriber
from mindscape.graphql.receipts import Receipt, receipt_for, user_error
from mindscape.graphql.scalars import BigInt

_WHOSE = "The organism's name. Default: the agent that the token is bound to."


@input_type
class SendOverrideInput:
    """Something to tell a running organism."""

    organism: str = described("Its name.")
    kind: OverrideKind = described("One that it has registered, or a pause or a resume.")
    target: str | None = described(words.TARGET, default=None)
    note: str | None = described(words.NOTE, default=None)
    value: JSON | None = described(words.VALUE, default=None)
    expires_in_seconds: int | None = described(
        f"How long it waits to be acknowledged: {LIFETIME} by default, {LONGEST_LIFETIME} at most. "
        "A pause and a resume do not expire.",
        default=None,
    )


@object_type
class OverrideReceipt(Receipt):
    """The outcome of sending an override."""

    id: strawberry.ID | None = described("For `mind.override`; null if it was refused.")


@input_type
class AcknowledgeOverrideInput:
    """An override that the organism is about to carry out."""

    id: strawberry.ID = described("The override's.")
    organism: str | None = described(_WHOSE, default=None)
    key: str | None = described(
        "Any text of the taker's own. With the same key it may ask again.", default=None
    )


@input_type
class AnswerOverrideInput:
    """What came of an override."""

    id: strawberry.ID = described("The override's.")
    organism: str | None = described(_WHOSE, default=None)
    done: bool = described("False if it could not be carried out.")
    result: str | None = described(words.RESULT, default=None)
    before: JSON | None = described(words.BEFORE, default=None)
    after: JSON | None = described(words.AFTER, default=None)


@object_type
class Dispatch:
    """News for one organism."""

    paused: bool = described("Whether it is paused now, whoever acknowledged the pause.")
    overrides: list[Override] = described(
        "Those that it owes and this subscription has not had, oldest first."
    )


@object_type
class OverrideMutations:
    @resolver
    async def send_override(
        self, info: strawberry.Info, input: Annotated[SendOverrideInput, argument("The override.")]
    ) -> OverrideReceipt:
        """Tell a running organism something. An approver may approve and reject; the rest is for owners."""
        caller = caller_of(info)
        services, sender = caller.services, await caller.identify(input.kind.right)
        workspace = services.workspaces.get(sender.workspace)
        try:
            taken = await overrides_taken(services.reader, sender, input.organism)
            order = Order(**vars(input))
            id, position = await asyncio.to_thread(send_override, workspace, order, taken, sender, now())
        except Refused as refusal:
            return OverrideReceipt(id=None, position=None, errors=[user_error(refusal)])
        return OverrideReceipt(id=strawberry.ID(str(id)), position=BigInt(position), errors=[])

    @resolver
    async def acknowledge_override(
        self, info: strawberry.Info, input: Annotated[AcknowledgeOverrideInput, argument("The claim.")]
    ) -> Receipt:
        """Take an override. Carry it out only if there are no errors: of all who try, one succeeds."""
        caller = caller_of(info)
        taker = await caller.identify(Right.RECORD)
        workspace = caller.services.workspaces.get(taker.workspace)
        return await receipt_for(
            lambda: acknowledge_override(
                workspace, addressee(taker, input.organism), number_of(input.id), input.key, cause_of(taker)
            )
        )

    @resolver
    async def answer_override(
        self, info: strawberry.Info, input: Annotated[AnswerOverrideInput, argument("The answer.")]
    ) -> Receipt:
        """Say what an acknowledged override changed, or why it could not. The first answer stands."""
        caller = caller_of(info)
        taker = await caller.identify(Right.RECORD)
        workspace = caller.services.workspaces.get(taker.workspace)
        answer = Answer(input.done, input.result, input.before, input.after)
        return await receipt_for(
            lambda: answer_override(
                workspace, addressee(taker, input.organism), number_of(input.id), answer, cause_of(taker)
            )
        )


@object_type
class OverrideSubscriptions:
    @subscriber
    async def overrides(
        self, info: strawberry.Info, organism: Annotated[str | None, argument(_WHOSE)] = None
    ) -> AsyncGenerator[Dispatch]:
        """For an organism: at once whether it is paused and what it still owes, then each new override."""
        caller = caller_of(info)
        services, guard = caller.services, partial(caller.identify, Right.RECORD)
        listener = await guard()
        workspace, name = services.workspaces.get(listener.workspace), addressee(listener, organism)
        async with aclosing(dispatches(services.reader, workspace, name, guard)) as news:
            async for each in news:
                yield Dispatch(paused=each.paused, overrides=[override_type(one) for one in each.overrides])
