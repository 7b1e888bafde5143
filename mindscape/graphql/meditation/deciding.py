"""Asking for a meditation, giving feedback, and answering proposals."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.clock import now
from mindscape.application.control.overrides import is_paused
from mindscape.application.meditation import deciding
from mindscape.application.night.commands import zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Right
from mindscape.domain.events import Cause
from mindscape.domain.instants import SECOND
from mindscape.domain.meditation.cast import MEDITATION
from mindscape.domain.meditation.practice import next_hour
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.meditation.enums import Rung
from mindscape.graphql.meditation.proposals import number_in
from mindscape.graphql.receipts import Receipt, receipt_for

_WORDING = "Your own words for the rule, or your own SKILL.md."


@object_type
class Meditating:
    """How meditation stands now, read from the log itself."""

    requested: bool = described("One is asked for, and waits for a worker.")
    running: bool = described("Whether one is under way.")
    paused: bool = described("Whether an override holds it.")
    seconds_left: int = described("Of today's 90 minutes.")
    next_at: datetime | None = described("Null while it is paused, or MINDSCAPE_NIGHTLY is off.")


def _meditating(workspace: Workspace, by_the_clock: bool) -> Meditating:
    practice, zone, paused = workspace.practice(), zone_of(workspace), is_paused(workspace, MEDITATION.name)
    return Meditating(
        requested=practice.requested,
        running=practice.running is not None,
        paused=paused,
        seconds_left=practice.time_left(now().astimezone(zone).date()) // SECOND,
        next_at=next_hour(now(), zone).astimezone(zone) if by_the_clock and not paused else None,
    )


@object_type
class MeditationQueries:
    @resolver
    async def meditating(self, info: strawberry.Info) -> Meditating:
        """Whether a meditation is under way, and when the next is due."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.READ)).workspace)
        return await asyncio.to_thread(_meditating, workspace, caller.services.settings.nightly)


@input_type
class GiveFeedbackInput:
    """Your word on an agent's work."""

    agent: str = described("Its name, as the reef shows it. The assistant is `mindscape.assistant`.")
    helpful: bool = described("Whether it did well.")
    text: str | None = described("Why. A complaint that recurs becomes a lesson.", default=None)
    run_id: strawberry.ID | None = described("The run that it is about.", default=None)


@input_type
class DecideProposalInput:
    """An answer to an open proposal."""

    id: strawberry.ID = described("The proposal.")
    approve: bool = described("False declines it, and its matter rests for 30 days.")
    wording: str | None = described(_WORDING, default=None)
    consent: str | None = described("For Soul.md: the `digest` of the diff that you have read.", default=None)


@input_type
class RevertProposalInput:
    """A change to take back."""

    id: strawberry.ID = described("The proposal.")


@input_type
class RaiseLessonInput:
    """A lesson's next rung."""

    id: strawberry.ID = described("The lesson.")
    rung: Rung = described("Any that is higher than its own.")
    wording: str | None = described(_WORDING, default=None)


async def _command(info: strawberry.Info, right: Right, run: Callable[[Workspace, Cause], int]) -> Receipt:
    caller = caller_of(info)
    who = await caller.identify(right)
    workspace = caller.services.workspaces.get(who.workspace)
    return await receipt_for(lambda: run(workspace, cause_of(who)))


@object_type
class MeditationMutations:
    @resolver
    async def meditate(self, info: strawberry.Info) -> Receipt:
        """Ask for a meditation now. A worker holds it, and `meditating` shows how far it is. Owners only."""
        return await _command(info, Right.GOVERN, deciding.request_meditation)

    @resolver
    async def give_feedback(
        self, info: strawberry.Info, input: Annotated[GiveFeedbackInput, argument("Your word.")]
    ) -> Receipt:
        """It weighs three times as much as what the log shows by itself. For owners and approvers."""
        said = input.agent, input.helpful, input.text, input.run_id
        return await _command(
            info, Right.DECIDE, lambda it, cause: deciding.record_feedback(it, *said, cause)
        )

    @resolver
    async def decide_proposal(
        self, info: strawberry.Info, input: Annotated[DecideProposalInput, argument("The answer.")]
    ) -> Receipt:
        """Approve a proposal, which takes effect at once, or decline it. Owners only."""

        def run(workspace: Workspace, cause: Cause) -> int:
            if not input.approve:
                return deciding.decline(workspace, number_in(input.id), cause)
            return deciding.approve(workspace, number_in(input.id), input.wording, input.consent, cause)

        return await _command(info, Right.GOVERN, run)

    @resolver
    async def revert_proposal(
        self, info: strawberry.Info, input: Annotated[RevertProposalInput, argument("The change.")]
    ) -> Receipt:
        """Take a change back, with all that it did. Owners only."""
        return await _command(
            info, Right.GOVERN, lambda it, cause: deciding.revert(it, number_in(input.id), cause)
        )

    @resolver
    async def raise_lesson(
        self, info: strawberry.Info, input: Annotated[RaiseLessonInput, argument("The lesson and the rung.")]
    ) -> Receipt:
        """Have a lesson climb, without waiting for a proposal. Owners only."""
        climb = number_in(input.id), input.rung, input.wording
        return await _command(info, Right.GOVERN, lambda it, cause: deciding.raise_lesson(it, *climb, cause))
