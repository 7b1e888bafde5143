"""Trying a draft of a policy on the past."""

import asyncio
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import datetime
from typing import Annotated

import msgspec
import strawberry

from mindscape.application.control.replaying import Caught, replay
from mindscape.domain.access import Right
from mindscape.domain.control.policy.document import read_draft
from mindscape.domain.control.policy.policies import name_for
from mindscape.domain.control.rulings import Effect
from mindscape.domain.errors import Refused
from mindscape.domain.instants import from_micros
from mindscape.graphql.caller import caller_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.filters import selection_of
from mindscape.projections.control.deeds import Place
from mindscape.projections.control.policy import policies_at

_SHOWN = 500


@input_type
class TestPolicyInput:
    """A draft, and the stretch of the past to try it on."""

    text: str = described("The YAML.")
    name: str | None = described("As for `applyPolicy`. The other policies' classes count too.", default=None)
    since: datetime | None = described("Only what began at or after this instant.", default=None)
    until: datetime | None = described("Only what began before this instant.", default=None)
    after: str | None = described("The `next` of the page before.", default=None)


@object_type
class CaughtDeed:
    """A past action or tool call that the draft would have blocked, held or warned of."""

    id: strawberry.ID = described("Of the action, or of the tool call's span.")
    trace_id: strawberry.ID | None = described("The trace that it is in, if any.")
    at: datetime = described("When it was asked for, or began.")
    agent: str = described("Whose it was.")
    action: str = described("For a tool call, its class under the draft.")
    tool: str | None = described("Null for an action.")
    arguments: str | None = described(f"The first {_SHOWN} characters of their JSON; null if they are gone.")
    effect: Effect = described("The strictest: `BLOCK`, `ASK` or `WARN`.")
    gates: list[str] = described("The ids of those that spoke, the strictest first.")
    message: str = described("What the agent would have been told first.")


@object_type
class GateCount:
    """How often a gate of the draft matched in one page."""

    id: str = described("The gate's.")
    effect: Effect = described("What it does.")
    enforced: bool = described("False for a gate in words alone.")
    count: int = described("Actions and tool calls.")


@object_type
class ClassCount:
    """How many tool calls of one page are in a class of the draft."""

    action: str = described("The class.")
    count: int = described("Tool calls.")


@object_type
class PolicyTest:
    """One page of a replay. Add the pages' counts up. Tiers and budgets are not replayed."""

    actions: int = described("Those looked at.")
    tool_calls: int = described("Those looked at.")
    unjudged: int = described("Of both, those whose arguments matter, but are gone or are not JSON.")
    caught: list[CaughtDeed] = described("Actions come first, then tool calls, each with the newest first.")
    gates: list[GateCount] = described("Every gate of the draft.")
    classes: list[ClassCount] = described("Every class of the draft.")
    next: str | None = described("Pass it as `after`. Null on the last page.")


@object_type
class PolicyQueries:
    @resolver
    async def test_policy(
        self, info: strawberry.Info, input: Annotated[TestPolicyInput, argument("The draft.")]
    ) -> PolicyTest:
        """Replay a draft's gates over past actions and tool calls. It changes nothing. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        draft = await asyncio.to_thread(read_draft, input.text)
        position, after = _opened(input.after) if input.after else (None, Place())
        snapshot = await caller.services.reader.snapshot(owner, None, position)
        name, period = name_for(draft, input.name), selection_of(None, input.since, input.until)
        standing = await policies_at(snapshot)
        page = await replay(snapshot, draft, name, standing, period.since, period.until, after)
        return PolicyTest(
            actions=page.actions,
            tool_calls=page.tool_calls,
            unjudged=page.unjudged,
            caught=list(map(_caught_type, page.caught)),
            gates=[
                GateCount(id=it.id, effect=it.effect, enforced=bool(it.match), count=page.gates[it.id])
                for it in draft.gates
            ],
            classes=[
                ClassCount(action=action, count=page.classes[action])
                for action in dict.fromkeys(each.action for each in draft.classes)
            ],
            next=page.next
            and urlsafe_b64encode(msgspec.json.encode((snapshot.position, page.next))).decode(),
        )


def _opened(cursor: str) -> tuple[int, Place]:
    """It holds the position of the first page, so that all pages are of one past."""
    try:
        position, place = msgspec.json.decode(urlsafe_b64decode(cursor), type=tuple[int, Place])
        if place.key is None or (abs(place.key[0]) < 2**63 and place.key[1].isprintable()):
            return position, place
    except (ValueError, msgspec.DecodeError):
        pass
    raise Refused("That is not the `next` of a page.", field="after")


def _caught_type(caught: Caught) -> CaughtDeed:
    past, first = caught.past, caught.reasons[0]
    return CaughtDeed(
        id=strawberry.ID(past.id),
        trace_id=None if past.trace_id is None else strawberry.ID(past.trace_id),
        at=from_micros(past.at_us),
        agent=past.agent,
        action=caught.action,
        tool=past.tool,
        arguments=past.arguments and past.arguments[:_SHOWN],
        effect=first.effect,
        gates=[reason.rule for reason in caught.reasons if reason.rule],
        message=first.message,
    )
