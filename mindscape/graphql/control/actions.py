"""Actions, as they are read."""

import json
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Annotated, Any

import msgspec
import strawberry
from strawberry.scalars import JSON

from mindscape.domain.control.actions import ActionBegun, ActionDecided, ActionEnded, ActionReviewed
from mindscape.domain.control.reputation import Word
from mindscape.domain.control.requests import Grounds
from mindscape.domain.control.rulings import Effect, Ground
from mindscape.domain.control.tiers import Tier
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.errors import Refused
from mindscape.domain.events import Event
from mindscape.domain.instants import from_micros
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.control import enums  # noqa: F401
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.filters import micros
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.control.actions import ActionCriteria, Story, action_count, action_page

ActionId = Annotated[strawberry.ID, argument("The action's id.")]

_UNREAD = "A {} bore on it. The request's arguments and words are erased, or above this token's ceiling."


@object_type
class VerdictReason:
    """One thing that bore on a verdict."""

    ground: Ground = described("Where it comes from.")
    effect: Effect = described("What it does.")
    rule: str | None = described("The id of the gate or the budget.")
    message: str = described("In words, for the agent and the owner.")


@object_type
class ActionTurn:
    """A decision, an outcome or a review."""

    favourable: bool = described("Whether it was approved, succeeded or was endorsed.")
    at: datetime = described("When it was said.")
    by: str = described("`owner` or `token:NAME`.")
    reason: str | None = described("What was said with it.")


@object_type
class Action:
    """Something that an agent asked to do."""

    id: strawberry.ID = described("For the commands that follow a request.")
    position: BigInt = described("Of the request.")
    agent: str = described("Who wants to act.")
    action: str = described("The class of action, on which trust is earned.")
    verdict: Verdict = described("As it stands: an approval makes it `ALLOWED`, a rejection `DENIED`.")
    first_verdict: Verdict = described("What the request was answered with.")
    reasons: list[VerdictReason] = described("For the first verdict. The one that settled it comes first.")
    tier: Tier = described("The tier that it was judged at.")
    reason: str | None = described("Why the agent wants to.")
    requested_at: datetime = described("When it asked.")
    expires_at: datetime | None = described("When the wait for a decision ends; null if it never waited.")
    told: bool = described("Whether it was allowed unasked, and is put before the owner afterwards.")
    edited: bool = described("Whether it was approved with other arguments.")
    withdrawn: bool = described("Whether the agent stopped waiting.")
    used_at: datetime | None = described("When its permission was used up.")
    decision: ActionTurn | None = described("The approval or rejection.")
    outcome: ActionTurn | None = described("The latest report of how it went.")
    review: ActionTurn | None = described("The latest endorsement or fault.")
    word: Word | None = described("Its last word, which alone counts towards the score.")
    cost_usd: Decimal | None = described("What the agent said that it costs.")
    run_id: strawberry.ID | None = described("The run that it is part of.")
    trace_id: strawberry.ID | None = described("The trace that it is part of.")
    tool: str | None = described("The tool, if a coding agent's hook asked.")
    view: strawberry.Private[View]
    arguments_at: strawberry.Private[int]

    @resolver
    async def arguments(self) -> JSON | None:
        """Those that a permission covers: the owner's after an edit. Secrets are masked."""
        return await self._body(self.arguments_at)

    @resolver
    async def requested_arguments(self) -> JSON | None:
        """Those that the agent sent. Secrets are masked."""
        return await self._body(self.position)

    @resolver
    async def arguments_text(
        self,
        requested: Annotated[bool, argument("Those that the agent sent, even after an edit.")] = False,
        length: Annotated[int | None, argument("At most so many characters.")] = None,
    ) -> str:
        """The arguments as JSON text, for a reader whose own parser would round large numbers."""
        if length is not None and length < 0:
            raise Refused("A length is 0 or more.", field="length")
        return (await self._text(self.position if requested else self.arguments_at))[:length]

    @resolver
    async def arguments_readable(self) -> bool:
        """False if they are erased, or above this token's ceiling. They then read as null."""
        return await self.view.event_bodies.load(self.arguments_at) is not None

    async def _text(self, position: int) -> str:
        return await self.view.event_bodies.load(position) or "null"

    async def _body(self, position: int) -> JSON | None:
        return JSON(json.loads(await self._text(position)))


def action_type(view: View, story: Story) -> Action:
    action, request = story.action, story.action.request
    position, asked = next(iter(story.events.items()))
    grounds = msgspec.json.decode(asked.label or "{}", type=Grounds)
    messages = grounds.messages or [_UNREAD.format(each.ground) for each in request.findings]
    latest = {type(event.payload): (at, event) for at, event in story.events.items()}
    uses = (e.occurred_at for e in story.events.values() if isinstance(e.payload, ActionBegun | ActionEnded))
    edited = action.digest != request.digest

    def turn(kind: type, favourable: bool | None) -> ActionTurn | None:
        if favourable is None:
            return None
        event: Event[Any] = latest[kind][1]
        return ActionTurn(favourable=favourable, at=event.occurred_at, by=event.actor, reason=event.label)

    return Action(
        id=strawberry.ID(request.id),
        position=BigInt(position),
        agent=request.agent,
        action=request.action,
        verdict=action.verdict(view.snapshot.now),
        first_verdict=request.verdict,
        reasons=[
            VerdictReason(ground=finding.ground, effect=finding.effect, rule=finding.rule, message=message)
            for finding, message in zip(request.findings, messages, strict=True)
        ],
        tier=request.tier,
        reason=grounds.reason,
        requested_at=asked.occurred_at,
        expires_at=None if request.expires_us is None else from_micros(request.expires_us),
        told=request.told,
        edited=edited,
        withdrawn=action.withdrawn,
        used_at=next(uses, None),
        decision=turn(ActionDecided, action.decision.approved if action.decision else None),
        outcome=turn(ActionEnded, action.succeeded),
        review=turn(ActionReviewed, action.endorsed),
        word=action.said.word if action.said else None,
        cost_usd=request.cost,
        run_id=strawberry.ID(request.run_id) if request.run_id else None,
        trace_id=strawberry.ID(request.trace_id) if request.trace_id else None,
        tool=request.tool,
        view=view,
        arguments_at=latest[ActionDecided][0] if edited else position,
    )


async def action_in(view: View, id: str | None) -> Action | None:
    story = None if id is None else await view.actions.load(id)
    return None if story is None else action_type(view, story)


@object_type
class ActionReads:
    view: strawberry.Private[View]

    @resolver
    async def action(self, id: ActionId) -> Action | None:
        """One action; null if it had not been asked for."""
        return await action_in(self.view, id)

    @resolver
    async def actions(
        self,
        agent: Annotated[str | None, argument("Only this agent's.")] = None,
        action: Annotated[str | None, argument("Only of this class.")] = None,
        verdicts: Annotated[
            list[Verdict] | None, argument("Only those whose verdict is one of these.")
        ] = None,
        unreviewed: Annotated[
            bool, argument("Only told, suggested and withheld ones that the owner has said nothing of.")
        ] = False,
        answered: Annotated[
            bool, argument("Only those that were decided or reviewed, the latest answer first.")
        ] = False,
        run_id: Annotated[strawberry.ID | None, argument("Only those of this run.")] = None,
        trace_id: Annotated[strawberry.ID | None, argument("Only those of this trace.")] = None,
        since: Annotated[datetime | None, argument("Only those asked for from this instant on.")] = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Action]:
        """Actions, newest first. `verdicts: [PENDING]` gives those that wait for a decision."""
        view = self.view
        criteria = ActionCriteria(
            agent=agent,
            action=action,
            verdicts=verdicts,
            unreviewed=unreviewed,
            answered=answered,
            run_id=run_id,
            trace_id=trace_id and trace_id.lower(),
            since=micros(since),
        )
        page = await action_page(view.snapshot, criteria, window(view.settings, first, after, last, before))
        stories = await view.actions.load_many(row.id for _, row in page.entries)
        actions = [action_type(view, story) for story in stories if story]
        return connection(page, actions, partial(action_count, view.snapshot, criteria))
