"""Asking to act, deciding, and reporting back."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from mindscape.application.control import actions
from mindscape.application.reading import wait_for
from mindscape.application.services import Services
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Right
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.errors import Refused
from mindscape.domain.instants import SECOND
from mindscape.domain.memory.sensitivity import FULL
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.control.actions import Action, ActionId, action_type
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, UserError, user_error
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View

LONGEST_POLL = 60
_RECHECK = 5.0

Command = Callable[[Workspace, Principal, datetime], int]


@object_type
class ActionReceipt:
    """The outcome of a command about an action."""

    action: Action | None = described("As it stands afterwards, also if the command was refused.")
    position: BigInt | None = described("Pass it to `mind` to read the change; null if it was refused.")
    errors: list[UserError] = described("Empty unless it was refused.")


@input_type
class RequestActionInput:
    """What an agent wants to do."""

    agent: str = described("Who wants to act. A token that is bound to an agent may name only that one.")
    action: str = described("The class of action, on which trust is earned: `email.send`.")
    arguments: JSON | None = described(
        "All that the owner should see. A permission covers just these.", default=None
    )
    reason: str | None = described("Why.", default=None)
    key: str | None = described("Asking again with the same key gives the same action.", default=None)
    expires_in_seconds: int | None = described(
        "How long to wait, if less than the policy's time.", default=None
    )
    cost_usd: Decimal | None = described("What it will cost, for spending budgets.", default=None)
    run_id: strawberry.ID | None = described("The run that it is part of.", default=None)
    trace_id: strawberry.ID | None = described("The trace that it is part of.", default=None)


@input_type
class DecideActionInput:
    """A decision on a pending or suggested action."""

    id: strawberry.ID = described("The action's id.")
    approve: bool = described("False rejects it.")
    arguments: JSON | None = described(
        "To approve with edits: all arguments, as they should be.", default=None
    )
    reason: str | None = described("The agent is told it.", default=None)


@input_type
class ReportOutcomeInput:
    """How an allowed action went."""

    id: strawberry.ID = described("The action's id.")
    succeeded: bool = described("A failure counts against the agent. A success earns nothing.")
    detail: str | None = described("What happened.", default=None)


@input_type
class ReviewActionsInput:
    """The owner's word on actions that nobody was asked about."""

    ids: list[strawberry.ID] = described(f"At most {actions.MOST_REVIEWED}.")
    endorse: bool = described("False faults them.")
    note: str | None = described("Why.", default=None)


async def _read(services: Services, who: Principal, id: str) -> Action | None:
    # An agent must read the owner's edits and reasons, which its ceiling on memory would hide.
    reader = replace(who, clearance=FULL) if who.may(Right.ACT) else who
    view = View(services.reader.whole_log(reader), services.settings)
    story = await view.actions.load(id)
    return action_type(view, story) if story and actions.concerns(story.action, who) else None


async def action_command(
    info: strawberry.Info, right: Right, id: Callable[[], str], run: Command
) -> ActionReceipt:
    caller = caller_of(info)
    who, services = await caller.identify(right), caller.services
    position, errors = None, []
    try:
        workspace = services.workspaces.get(who.workspace)
        position = BigInt(await asyncio.to_thread(run, workspace, who, cause_of(who).at))
    except Refused as refusal:
        errors = [user_error(refusal)]
    return ActionReceipt(action=await _read(services, who, id()), position=position, errors=errors)


@object_type
class ActionQueries:
    @resolver
    async def action(
        self,
        info: strawberry.Info,
        id: ActionId,
        wait: Annotated[float, argument(f"Seconds to wait while it is pending: 0 to {LONGEST_POLL}.")] = 0,
    ) -> Action | None:
        """An action as it stands now. An agent's token sees its agent's, or if unbound those it asked for."""
        if not 0 <= wait <= LONGEST_POLL:
            raise Refused(f"Wait for 0 to {LONGEST_POLL} seconds, and ask again.", field="wait")
        caller, deadline = caller_of(info), time.monotonic() + wait
        reader = caller.services.reader
        while True:
            who = await caller.identify()
            signal = reader.pulse.appended(who.workspace)
            action, left = await _read(caller.services, who, id), deadline - time.monotonic()
            if action is None or action.verdict is not Verdict.PENDING or left <= 0:
                return action
            expiry = (action.view.snapshot.expires - reader.clock()) / SECOND
            await asyncio.gather(
                wait_for(signal, min(left, expiry, _RECHECK)), asyncio.sleep(min(left, 0.05))
            )


@object_type
class ActionMutations:
    @resolver
    async def request_action(
        self, info: strawberry.Info, input: Annotated[RequestActionInput, argument("The request.")]
    ) -> ActionReceipt:
        """Ask to act, and get a verdict with its reasons."""
        deed = Deed(input.agent, input.action, input.arguments, input.cost_usd, input.run_id)
        request = Request(deed, input.reason, input.key, input.expires_in_seconds, input.trace_id)
        id = ""

        def run(workspace: Workspace, who: Principal, now: datetime) -> int:
            nonlocal id
            loaded, position = actions.request_action(workspace, request, who, now)
            id = loaded.action.request.id
            return position

        return await action_command(info, Right.ACT, lambda: id, run)

    @resolver
    async def decide_action(
        self, info: strawberry.Info, input: Annotated[DecideActionInput, argument("The decision.")]
    ) -> ActionReceipt:
        """Approve, edit or reject. The first decision stands. For owners and approvers."""

        def run(workspace: Workspace, who: Principal, now: datetime) -> int:
            return actions.decide_action(
                workspace, input.id, input.approve, input.arguments, input.reason, who, now
            )

        return await action_command(info, Right.DECIDE, lambda: input.id, run)

    @resolver
    async def begin_action(
        self,
        info: strawberry.Info,
        id: ActionId,
        arguments: Annotated[JSON | None, argument("If given, the permission must cover just these.")] = None,
        requested: Annotated[
            JSON | None,
            argument("After an edit that keeps a `[masked]`: the request's arguments, with their secrets."),
        ] = None,
    ) -> ActionReceipt:
        """Uses the permission up: it succeeds once. Act only if it does."""

        def run(workspace: Workspace, who: Principal, now: datetime) -> int:
            return actions.begin_action(workspace, id, arguments, who, now, requested)

        return await action_command(info, Right.ACT, lambda: id, run)

    @resolver
    async def report_outcome(
        self, info: strawberry.Info, input: Annotated[ReportOutcomeInput, argument("The outcome.")]
    ) -> ActionReceipt:
        """Say how an allowed action went. It also uses the permission up, if that has not happened."""

        def run(workspace: Workspace, who: Principal, now: datetime) -> int:
            return actions.report_outcome(workspace, input.id, input.succeeded, input.detail, who, now)

        return await action_command(info, Right.ACT, lambda: input.id, run)

    @resolver
    async def withdraw_action(self, info: strawberry.Info, id: ActionId) -> ActionReceipt:
        """Stop waiting for a decision. The action expires, and counts for nothing."""

        def run(workspace: Workspace, who: Principal, now: datetime) -> int:
            return actions.withdraw_action(workspace, id, who, now)

        return await action_command(info, Right.ACT, lambda: id, run)

    @resolver
    async def review_actions(
        self, info: strawberry.Info, input: Annotated[ReviewActionsInput, argument("The review.")]
    ) -> Receipt:
        """
        Endorse or fault actions afterwards. For owners and approvers. A bad id costs only itself: the rest
        is committed, `position` is set, and `errors` names it, such as `ids.3`.
        """
        caller = caller_of(info)
        who = await caller.identify(Right.DECIDE)
        workspace, now = caller.services.workspaces.get(who.workspace), cause_of(who).at
        try:
            position, refusals = await asyncio.to_thread(
                actions.review_actions, workspace, input.ids, input.endorse, input.note, who, now
            )
        except Refused as refusal:
            return Receipt(position=None, errors=[user_error(refusal)])
        return Receipt(position=BigInt(position), errors=list(map(user_error, refusals)))
