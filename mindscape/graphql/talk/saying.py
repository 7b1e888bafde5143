"""Saying something to the assistant, following its reply, and stopping it."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from mindscape.application.clock import now
from mindscape.application.talk.occasion import parlour_of
from mindscape.application.talk.opening import LONGEST_TURN
from mindscape.application.talk.saying import Asking, bundle_before, say
from mindscape.domain.access import Right, Role
from mindscape.domain.errors import Refused
from mindscape.domain.talk.turns import stored, thread_named
from mindscape.graphql.caller import caller_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver, subscriber
from mindscape.graphql.filters import micros
from mindscape.graphql.receipts import Receipt, UserError, user_error
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.talk.queries import SchemaQueries
from mindscape.graphql.talk.replies import Reply, ToolUse, reply_type, tool_types
from mindscape.graphql.talk.threads import ABOUT

_AT = "The instant that the asker is viewing. Default: the present."
_SCREEN = "What the asker's screen shows at this moment, as text."
_POSITION = "A position to wait for, up to 5 s. Without one, the turn waits for no projection."


@input_type
class SayInput:
    """A turn."""

    text: str = described(f"Of at most {LONGEST_TURN:,} characters.")
    thread: strawberry.ID | None = described(
        "A thread's id, or any name for one. Default: that of the selection, or else a new one.", default=None
    )
    about: list[str] | None = described(f"{ABOUT} Default: the thread's.", default=None)
    at: datetime | None = described(_AT, default=None)
    position: BigInt | None = described(_POSITION, default=None)
    screen: str | None = described(_SCREEN, default=None)
    scope: str | None = described("The memory scope. Default: the thread's, or else `default`.", default=None)


@object_type
class ReplyReceipt:
    """The outcome of `say`."""

    thread: strawberry.ID | None = described("Pass it on to go on in this thread.", default=None)
    turn: strawberry.ID | None = described("The turn's id, which is also that of its trace.", default=None)
    text: str | None = described("The reply, and then Mindscape's notices about it.", default=None)
    reply: Reply | None = described("The same, with its links and tool calls.", default=None)
    position: BigInt | None = described("Pass it to `mind` to read the turn.", default=None)
    errors: list[UserError] = described("Empty unless it was refused, and then nothing is stored.")


@object_type
class ReplyDraft:
    """A reply while it is written. Each holds all there is so far."""

    thread: strawberry.ID = described("Its thread's id.")
    turn: strawberry.ID = described("Its turn's id.")
    text: str = described("Until it is done, citations stand in it unchecked, as `[[key|words]]`.")
    added: str = described(
        "What `text` has gained since the last of this subscription. Empty if it was reworded."
    )
    tools: list[ToolUse] = described("The calls so far.")
    done: bool = described("Whether this is the turn's last.")
    position: BigInt | None = described("Once it is done and stored: pass it to `mind` to read the turn.")


@object_type
class TalkStatus:
    """Who answers, and what that has cost."""

    model: str | None = described("The one that replies. Null unless MINDSCAPE_LLM switches one on.")
    background_model: str | None = described("The one of track 4.")
    spent_usd: Decimal = described(
        "On both, on the workspace's local day. A model without a price counts as free."
    )
    budget_usd: Decimal = described("From this sum on, no model is called that day.")


@object_type
class TalkQueries:
    @resolver
    async def talk(self, info: strawberry.Info) -> TalkStatus:
        """The assistant's models and budget, now."""
        caller = caller_of(info)
        services, asker = caller.services, await caller.identify(Right.TALK)
        parlour, workspace = parlour_of(services), services.workspaces.get(asker.workspace)
        return TalkStatus(
            model=parlour.strong.name if parlour.strong else None,
            background_model=parlour.cheap.name if parlour.cheap else None,
            spent_usd=await asyncio.to_thread(parlour.purses.spent, workspace, now()),
            budget_usd=services.settings.talk_daily_usd,
        )

    @resolver
    async def context_bundle(
        self,
        info: strawberry.Info,
        about: Annotated[list[str] | None, argument(ABOUT)] = None,
        at: Annotated[datetime | None, argument(_AT)] = None,
        position: Annotated[BigInt | None, argument(_POSITION)] = None,
        screen: Annotated[str | None, argument(_SCREEN)] = None,
    ) -> JSON:
        """What the assistant would be told about a selection. Its form is for reading, and may change."""
        caller = caller_of(info)
        asker = await caller.identify(Right.TALK)
        asking = Asking(text="", about=about or (), at=micros(at), position=position, screen=screen)
        bundle = await bundle_before(caller.services, asker, asking, partial(SchemaQueries, caller))
        return JSON(json.loads(stored(bundle) or ""))


@object_type
class TalkMutations:
    @resolver
    async def say(
        self, info: strawberry.Info, input: Annotated[SayInput, argument("The turn.")]
    ) -> ReplyReceipt:
        """Returns once the whole reply stands; the subscription `replies` streams it meanwhile.

        It interrupts the caller's reply that is still being written in the same thread.
        """
        caller = caller_of(info)
        asker = await caller.identify(Right.TALK)
        asking = Asking(
            text=input.text,
            thread=input.thread,
            about=input.about or (),
            at=micros(input.at),
            position=input.position,
            screen=input.screen,
            scope=input.scope,
        )
        try:
            said = await say(caller.services, asker, asking, partial(SchemaQueries, caller))
        except Refused as refusal:
            return ReplyReceipt(errors=[user_error(refusal)])
        return ReplyReceipt(
            thread=input.thread or strawberry.ID(said.answered.thread),
            turn=strawberry.ID(said.answered.turn),
            text=said.reply.text,
            reply=reply_type(said.answered, said.reply),
            position=BigInt(said.position),
            errors=[],
        )

    @resolver
    async def interrupt(
        self, info: strawberry.Info, thread: Annotated[strawberry.ID, argument("Its id or its name.")]
    ) -> Receipt:
        """Stop the caller's reply in a thread, which keeps what it has so far. An owner stops anybody's."""
        caller = caller_of(info)
        services, asker = caller.services, await caller.identify(Right.TALK)
        try:
            id = thread_named(services.workspaces.get(asker.workspace).store.key, thread)
        except Refused as refusal:
            return Receipt(position=None, errors=[user_error(refusal)])
        whose = None if asker.role is Role.OWNER else asker.actor
        await parlour_of(services).drafts.interrupt(asker.workspace, id, whose)
        return Receipt(position=BigInt((await services.reader.progress(asker.workspace)).head), errors=[])


@object_type
class TalkSubscriptions:
    @subscriber
    async def replies(
        self,
        info: strawberry.Info,
        thread: Annotated[strawberry.ID | None, argument("Only this thread, by its id or its name.")] = None,
    ) -> AsyncGenerator[ReplyDraft]:
        """The replies to this token's own turns, while they are written."""
        caller = caller_of(info)
        services, asker = caller.services, await caller.identify(Right.TALK)
        id = (
            None
            if thread is None
            else thread_named(services.workspaces.get(asker.workspace).store.key, thread)
        )
        sent: dict[str, str] = {}
        async with aclosing(parlour_of(services).drafts.follow(asker.workspace, asker.actor, id)) as drafts:
            async for draft in drafts:
                if draft.turn not in sent:
                    await caller.identify(Right.TALK)
                before, sent[draft.turn] = sent.get(draft.turn, ""), draft.text
                if draft.done:
                    del sent[draft.turn]
                yield ReplyDraft(
                    thread=strawberry.ID(draft.thread),
                    turn=strawberry.ID(draft.turn),
                    text=draft.text,
                    added=draft.text[len(before) :] if draft.text.startswith(before) else "",
                    tools=tool_types(draft.tools),
                    done=draft.done,
                    position=None if draft.position is None else BigInt(draft.position),
                )
