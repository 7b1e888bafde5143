"""Trust, as it is read."""

from datetime import datetime
from functools import partial
from typing import Annotated, Any

import strawberry

from mindscape.domain.control import trust as domain
from mindscape.domain.control.curve import score_curve
from mindscape.domain.control.reputation import Word
from mindscape.domain.control.tiers import MARKS, Tier
from mindscape.domain.control.trust import PromotionDeclined, Shift, TierChanged, TrustWeighed
from mindscape.domain.errors import Forbidden
from mindscape.domain.events import Event
from mindscape.domain.instants import MINUTE, from_micros, to_micros
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.control.actions import Action, action_in
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.control.policy import terms_at
from mindscape.projections.control.trust import change_count, change_page, last_changes
from mindscape.projections.paging import Window
from mindscape.projections.snapshot import Snapshot

_FRESH_FOR = 60 * MINUTE
"""A score fades by less than 0.0001 in this time."""


@object_type
class NextTier:
    """The tier above the one that is held. After a demotion it is the way back."""

    tier: Tier = described("Which.")
    mark: float = described("The score that it needs.")
    approvals_needed: int = described("How many approvals or endorsements, given now, would reach the mark.")
    proposed: bool = described("Whether the promotion waits for the owner: see `decidePromotion`.")


@object_type
class TrustChange:
    """An event that moved a score or a tier, with how things stood after it."""

    position: BigInt = described("Of the event.")
    at: datetime = described("When it happened.")
    by: str = described("`owner` or `token:NAME`.")
    word: Word | None = described("The evidence that came in.")
    replaced: Word | None = described("The earlier word on the same action, which no longer counts.")
    shift: Shift | None = described("How the tier changed.")
    previous_tier: Tier | None = described("The tier before such a change.")
    declined: bool = described(
        "The owner declined a promotion. With none of these, a success ended failures."
    )
    reason: str | None = described("The owner's, for a tier.")
    tier: Tier = described("The tier held afterwards.")
    score: float = described("The score afterwards.")
    good: float = described("The good evidence afterwards.")
    bad: float = described("The bad evidence afterwards.")
    view: strawberry.Private[View]
    action_id: strawberry.Private[str | None]

    @resolver
    async def action(self) -> Action | None:
        """The action that caused it."""
        return await action_in(self.view, self.action_id)


@object_type
class ScorePoint:
    """A score at an instant."""

    at: datetime = described("When.")
    score: float = described("With the evidence faded to that instant.")


@object_type
class Trust:
    """How far one agent is trusted with one class of action."""

    agent: str = described("Who.")
    action: str = described("The class of action.")
    tier: Tier = described("The tier that requests are judged at: the one held, or the ceiling if lower.")
    held_tier: Tier = described("The tier that it started at or was given.")
    ceiling: Tier = described("The highest that the policy allows.")
    shift: Shift = described("How it came to the tier that it holds.")
    score: float = described("The 5th percentile of Beta(1 + good, 1 + bad): 0.05 without evidence.")
    good: float = described("Good evidence, which halves in 90 days.")
    bad: float = described("Bad evidence, which halves in 180 days.")
    failures_in_a_row: int = described("Beyond the retry budget, requests wait for the owner.")
    view: strawberry.Private[View]
    trust: strawberry.Private[domain.Trust]
    now: strawberry.Private[int]

    @resolver
    def next(self) -> NextTier | None:
        """The way up; null at T4 or the ceiling."""
        if (ahead := domain.next_tier(self.trust.standing, self.trust.terms, self.now)) is None:
            return None
        return NextTier(mark=MARKS[ahead.tier], **vars(ahead))

    @resolver
    async def history(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[TrustChange]:
        """Every change with its cause, newest first. An agent's token may not read it."""
        view, pair = self.view, (self.agent, self.action)
        page = await change_page(view.snapshot, *pair, window(view.settings, first, after, last, before))
        changes = [_change_type(view, key[0], event) for key, event in page.entries]
        return connection(page, changes, partial(change_count, view.snapshot, *pair))

    @resolver
    async def curve(self, first: First = None, after: After = None) -> list[ScorePoint]:
        """The score across that page of `history`, oldest first, up to the next change or the instant viewed.

        Evidence is two points at one instant. Enough points lie between to draw the fading.
        """
        snapshot, pair, until = self.view.snapshot, (self.agent, self.action), self.now
        page = await change_page(snapshot, *pair, window(self.view.settings, first, after, None, None))
        if page.entries and page.has_previous:
            newer = await change_page(snapshot, *pair, Window(1, before=page.entries[0][0], from_end=True))
            until = next((to_micros(event.occurred_at) for _, event in newer.entries), until)
        changes = [(to_micros(e.occurred_at), e.payload.standing.reputation) for _, e in page.entries[::-1]]
        return [ScorePoint(at=from_micros(at), score=score) for at, score in score_curve(changes, until)]


def _change_type(view: View, position: int, event: Event[Any]) -> TrustChange:
    change, standing = event.payload, event.payload.standing
    reputation = standing.reputation.faded(to_micros(event.occurred_at))
    weighed, shifted = isinstance(change, TrustWeighed), isinstance(change, TierChanged)
    return TrustChange(
        position=BigInt(position),
        at=event.occurred_at,
        by=event.actor,
        word=change.word if weighed else None,
        replaced=change.replaced if weighed else None,
        shift=standing.shift if shifted else None,
        previous_tier=change.previous if shifted else None,
        declined=isinstance(change, PromotionDeclined),
        reason=event.label,
        tier=standing.tier,
        score=reputation.score,
        good=reputation.good,
        bad=reputation.bad,
        view=view,
        action_id=getattr(change, "action_id", None),
    )


def _trust_type(view: View, snapshot: Snapshot, trust: domain.Trust) -> Trust:
    standing, reputation = trust.standing, trust.standing.reputation.faded(snapshot.now)
    snapshot.expire_by(snapshot.now + _FRESH_FOR)
    return Trust(
        agent=trust.agent,
        action=trust.action,
        tier=trust.tier,
        held_tier=standing.tier if trust.version else trust.tier,
        ceiling=trust.terms.ceiling,
        shift=standing.shift,
        score=reputation.score,
        good=reputation.good,
        bad=reputation.bad,
        failures_in_a_row=standing.failures,
        view=view,
        trust=trust,
        now=snapshot.now,
    )


@object_type
class TrustReads:
    view: strawberry.Private[View]
    memory: strawberry.Private[MemoryView]

    @resolver
    async def trust(
        self,
        agent: Annotated[str, argument("Who.")],
        action: Annotated[str, argument("The class of action.")],
    ) -> Trust:
        """Of any pair, also one that has never asked. An agent's token may read its own."""
        agent, action, snapshot = agent.strip(), action.strip(), self.memory.snapshot
        if self.memory.reader.agent not in (None, agent):
            raise Forbidden(f"This token may read only the trust of {self.memory.reader.agent!r}.")
        terms = await self.memory.once("terms", partial(terms_at, snapshot))
        last = next(iter(await last_changes(snapshot, agent, action)), None)
        return _trust_type(self.view, snapshot, domain.Trust.after(last, agent, action, terms(agent, action)))

    @resolver
    async def trusts(
        self, agent: Annotated[str | None, argument("Only this agent's.")] = None
    ) -> list[Trust]:
        """Every pair that has asked or was given a tier, by agent and class of action."""
        snapshot = self.view.snapshot
        terms = await self.memory.once("terms", partial(terms_at, snapshot))
        found = []
        for last in await last_changes(snapshot, agent, None):
            pair = last.payload.agent, last.payload.action
            found.append(_trust_type(self.view, snapshot, domain.Trust.after(last, *pair, terms(*pair))))
        return found
