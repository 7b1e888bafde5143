"""The tracks as a service to outside agents."""

from typing import Annotated

import strawberry

from mindscape.application.talk.prompting import context_in_words
from mindscape.application.talk.submitting import LONGEST_WAIT, Submission, standing_of, submit_turn
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.domain.talk.crisis import caring_words
from mindscape.graphql.caller import caller_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.memory.view import Scope
from mindscape.graphql.receipts import UserError, user_error
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.talk.enums import CrisisLevel, Manner
from mindscape.graphql.talk.tracks import SharedContext, TrackRun, context_type, run_type

_THREAD = "Any name for the conversation. Tokens and scopes share none."


@input_type
class SubmitTurnInput:
    """What an agent's user has just said."""

    text: str = described("It is remembered, as by `remember`.")
    thread: str = described(_THREAD)
    scope: str | None = described(
        "The memory scope. Default: the token's own, or else `default`.", default=None
    )
    speaker: str | None = described("Default: `user`.", default=None)
    key: strawberry.ID | None = described(
        "Of the message. If you remember it yourself too, give both the same.", default=None
    )
    manner: Manner = described(
        "The agent's, which chooses among a pattern's variations.", default=Manner.ADAPTIVE
    )


@object_type
class TurnReceipt:
    """The outcome of `submitTurn`."""

    turn: strawberry.ID | None = described("The turn's id, which is also that of its trace.", default=None)
    crisis: CrisisLevel | None = described("Of this very turn.", default=None)
    care: str | None = described("Words to show the user, unless `crisis` is `NONE`.", default=None)
    context: SharedContext | None = described("What the thread's earlier turns have left.", default=None)
    position: BigInt | None = described("Null if it was refused.", default=None)
    errors: list[UserError] = described("Empty unless it was refused.")


@object_type
class ThreadContext:
    """The shared context of an outside agent's thread, now."""

    context: SharedContext = described("The tracks' latest results.")
    tracks: list[TrackRun] = described("Those of the latest turn that have ended.")
    settled: bool = described("Whether all of them have.")


@object_type
class ContextQueries:
    @resolver
    async def shared_context(
        self,
        info: strawberry.Info,
        thread: Annotated[str, argument("As `submitTurn` was given it.")],
        scope: Scope = None,
        wait: Annotated[float, argument(f"Seconds to wait for the tracks, up to {LONGEST_WAIT}.")] = 0,
    ) -> ThreadContext:
        """What the tracks have found for the turns that this token has submitted."""
        caller = caller_of(info)
        standing = await standing_of(
            caller.services, await caller.identify(Right.REMEMBER), scope, thread, wait
        )
        return ThreadContext(
            context=context_type(standing.context, context_in_words(standing.context)),
            tracks=list(map(run_type, standing.runs)),
            settled=standing.is_settled,
        )


@object_type
class ContextMutations:
    @resolver
    async def submit_turn(
        self, info: strawberry.Info, input: Annotated[SubmitTurnInput, argument("The turn.")]
    ) -> TurnReceipt:
        """Start the background tracks on a turn that the caller answers itself. It waits for none of them."""
        caller = caller_of(info)
        sender = await caller.identify(Right.REMEMBER)
        given = Submission(
            text=input.text,
            thread=input.thread,
            scope=input.scope,
            speaker=input.speaker,
            key=input.key,
            manner=input.manner,
        )
        try:
            submitted = await submit_turn(caller.services, sender, given)
        except Refused as refusal:
            return TurnReceipt(errors=[user_error(refusal)])
        crisis = submitted.crisis
        return TurnReceipt(
            turn=strawberry.ID(submitted.turn),
            crisis=crisis.level,
            care=None if crisis.level is CrisisLevel.NONE else caring_words(crisis),
            context=context_type(submitted.context, context_in_words(submitted.context)),
            position=BigInt(submitted.position),
            errors=[],
        )
