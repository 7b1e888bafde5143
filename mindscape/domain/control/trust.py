"""How far one agent is trusted with one class of action.

Each event carries the standing that it leaves, so the last one by any instant tells all.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any
from uuid import UUID

from msgspec import Struct, structs

from mindscape.domain.control.reputation import WEIGHTS, Reputation, Said, Word
from mindscape.domain.control.rulings import Terms
from mindscape.domain.control.tiers import MARKS, Tier
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.instants import from_micros, to_micros


class Shift(StrEnum):
    STARTED = "started"
    PROMOTED = "promoted"
    DEMOTED = "demoted"
    SET = "set"


class Standing(Struct, frozen=True):
    tier: Tier
    reputation: Reputation = Reputation()
    shift: Shift = Shift.STARTED
    """How it came to this tier."""
    granted: bool = False
    """The owner gave this tier or a higher one, where otherwise it only started there."""
    failures: int = 0
    """In a row."""
    declined: bool = False
    """The owner wants to hear of no promotion before there is new evidence for it."""


class TrustChanged(Payload, frozen=True):
    agent: str
    action: str
    standing: Standing


class TrustWeighed(TrustChanged, frozen=True):
    topic = "trust.weighed"

    action_id: str
    word: Word
    replaced: Word | None = None


class TierChanged(TrustChanged, frozen=True):
    """Its label is the owner's reason."""

    topic = "trust.tier_changed"

    previous: Tier | None = None
    action_id: str | None = None
    """The first action, or the one that cost the tier."""


class PromotionDeclined(TrustChanged, frozen=True):
    """Its label is the owner's reason."""

    topic = "trust.promotion_declined"


class TrustRecovered(TrustChanged, frozen=True):
    """A success ended a row of failures."""

    topic = "trust.recovered"

    action_id: str


@dataclass(frozen=True)
class NextTier:
    tier: Tier
    approvals_needed: int
    proposed: bool


def trust_id(agent: str, action: str) -> UUID:
    return stream_id("trust", agent, action)


def next_tier(standing: Standing, terms: Terms, now: int) -> NextTier | None:
    if standing.tier >= terms.ceiling:
        return None
    tier = Tier(standing.tier + 1)
    needed = standing.reputation.faded(now).approvals_until(MARKS[tier])
    return NextTier(tier, needed, not needed and not standing.declined)


@dataclass(frozen=True)
class Trust:
    agent: str
    action: str
    terms: Terms
    standing: Standing
    version: int = 0
    last_us: int = 0

    @classmethod
    def after(cls, last: Event[Any] | None, agent: str, action: str, terms: Terms) -> "Trust":
        if last is None:
            return cls(agent, action, terms, Standing(terms.start))
        standing, at = last.payload.standing, to_micros(last.occurred_at)
        return cls(agent, action, terms, standing, last.originator_version, at)

    @property
    def tier(self) -> Tier:
        return min(self.standing.tier, self.terms.ceiling)

    def start(self, action_id: str, cause: Cause) -> list[Event[Any]]:
        """Pinned at the first request, so that a later policy does not move a pair that is under way."""
        if self.version:
            return []
        standing = structs.replace(self.standing, tier=self.tier)
        return self._events(cause, TierChanged(self.agent, self.action, standing, None, action_id))

    def weigh(
        self, action_id: str, word: Word, replaced: Said | None, failed: bool, cause: Cause
    ) -> list[Event[Any]]:
        """`failed` is for the report of a failure, which the retry budget counts."""
        old, (good, _) = self.standing, WEIGHTS[word]
        reputation = old.reputation.hearing(Said(word, to_micros(cause.at)), replaced)
        failures = old.failures + failed
        new = structs.replace(
            old, reputation=reputation, failures=failures, declined=old.declined and not good
        )
        changes: list[TrustChanged] = [
            TrustWeighed(self.agent, self.action, new, action_id, word, replaced.word if replaced else None)
        ]
        # Losing only a tier that the ceiling keeps from counting would change nothing.
        lost = [tier for tier in (self.tier, old.tier) if tier > Tier.T2 and reputation.score < MARKS[tier]]
        if lost and not good:
            lower = structs.replace(new, tier=Tier(lost[0] - 1), shift=Shift.DEMOTED)
            changes.append(TierChanged(self.agent, self.action, lower, old.tier, action_id))
        return self._events(cause, *changes)

    def recover(self, action_id: str, cause: Cause) -> list[Event[Any]]:
        if not self.standing.failures:
            return []
        standing = structs.replace(self.standing, failures=0)
        return self._events(cause, TrustRecovered(self.agent, self.action, standing, action_id))

    def decide_promotion(self, tier: Tier, grant: bool, reason: str | None, cause: Cause) -> list[Event[Any]]:
        """The tier is named, so that one grant sent twice does not give two."""
        now, held = to_micros(cause.at), self.standing.tier
        ahead = next_tier(self.standing, self.terms, now)
        if tier > self.terms.ceiling:
            raise Refused(f"The policy's ceiling for this is {self.terms.ceiling.name}.", field="tier")
        if ahead is None or tier != ahead.tier:
            raise Refused(f"It holds {held.name}, so no promotion to {tier.name} is proposed.", field="tier")
        if ahead.approvals_needed:
            score = self.standing.reputation.faded(now).score
            raise Refused(f"{tier.name} needs a score of {MARKS[tier]:.2f}, and it has {score:.3f}.", "tier")
        if not grant:
            declined = PromotionDeclined(
                self.agent, self.action, structs.replace(self.standing, declined=True)
            )
            return [] if self.standing.declined else self._events(cause, declined, label=reason)
        standing = structs.replace(
            self.standing, tier=tier, shift=Shift.PROMOTED, granted=True, declined=False
        )
        return self._events(cause, TierChanged(self.agent, self.action, standing, held), label=reason)

    def set_tier(self, tier: Tier, reason: str | None, cause: Cause) -> list[Event[Any]]:
        """The owner's word outranks the score, but not the ceiling that the owner's policy sets."""
        old = self.standing
        if tier > self.terms.ceiling:
            raise Refused(f"The policy's ceiling for this is {self.terms.ceiling.name}.", field="tier")
        if (old.tier, old.granted, old.failures) == (tier, True, 0):
            return []
        standing = Standing(tier, old.reputation, Shift.SET, granted=True, declined=tier < old.tier)
        changed = TierChanged(self.agent, self.action, standing, old.tier if self.version else None)
        return self._events(cause, changed, label=reason)

    def _events(self, cause: Cause, *changes: TrustChanged, label: str | None = None) -> list[Event[Any]]:
        id, at = trust_id(self.agent, self.action), not_before(cause, self.last_us).at
        return [
            Event(id, version, change, at, cause.actor, label=label)
            for version, change in enumerate(changes, self.version + 1)
        ]


def not_before(cause: Cause, *instants: int) -> Cause:
    """Times in a stream never run backwards, so that any instant of the past cuts it in one place."""
    latest = from_micros(max(instants)).astimezone(cause.at.tzinfo)
    return cause if cause.at >= latest else replace(cause, at=latest)
