"""From a ruling and a tier to a verdict."""

from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.control.rulings import Effect, Ground, Reason, Ruling
from mindscape.domain.control.tiers import Tier
from mindscape.domain.control.trust import Trust


class Verdict(StrEnum):
    ALLOWED = "allowed"
    PENDING = "pending"
    SUGGESTED = "suggested"
    DENIED = "denied"
    WITHHELD = "withheld"
    EXPIRED = "expired"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    tier: Tier
    reasons: tuple[Reason, ...]
    """The one that settled it comes first."""
    told: bool = False
    earned: bool = False
    """It is allowed by a tier that the owner granted."""


_MEANINGS = {
    Tier.T0: "it only observes",
    Tier.T1: "it suggests, and does not act",
    Tier.T2: "it asks first",
    Tier.T3: "it acts, and tells the owner",
    Tier.T4: "it acts",
}


def judge(trust: Trust, ruling: Ruling) -> Judgement:
    tier, reasons = trust.tier, [*ruling.reasons, *_escalation(trust)]
    standing = _standing(trust)

    def having(effect: Effect) -> list[Reason]:
        return [reason for reason in reasons if reason.effect is effect]

    warnings = having(Effect.WARN)
    if blocks := having(Effect.BLOCK):
        return Judgement(Verdict.DENIED, tier, (*blocks, *warnings))
    asks, allows = having(Effect.ASK), having(Effect.ALLOW)
    if tier < Tier.T2:
        verdict = Verdict.WITHHELD if tier is Tier.T0 else Verdict.SUGGESTED
        return Judgement(verdict, tier, (*standing, *asks, *warnings))
    if asks:
        return Judgement(Verdict.PENDING, tier, (*asks, *warnings))
    if tier > Tier.T2:
        told = tier is Tier.T3 or bool(warnings)
        return Judgement(Verdict.ALLOWED, tier, (*standing, *warnings), told, trust.standing.granted)
    if allows and trust.terms.ceiling > Tier.T2:
        return Judgement(Verdict.ALLOWED, tier, (*allows, *warnings), told=True)
    return Judgement(Verdict.PENDING, tier, (*standing, *warnings))


def _standing(trust: Trust) -> list[Reason]:
    tier = trust.tier
    said = f"{trust.agent} is at {tier.name} for {trust.action}: {_MEANINGS[tier]}."
    reasons = [Reason(Ground.TIER, Effect.EXPLAIN, said)]
    if trust.standing.tier > tier:
        said = f"It holds {trust.standing.tier.name}, but the policy's ceiling is {tier.name}."
        reasons.append(Reason(Ground.CEILING, Effect.EXPLAIN, said))
    return reasons


def _escalation(trust: Trust) -> list[Reason]:
    failures, retries = trust.standing.failures, trust.terms.retries
    if failures <= retries:
        return []
    said = f"Failures in a row: {failures}. Retries allowed: {retries}. The owner decides until it succeeds."
    return [Reason(Ground.ESCALATION, Effect.ASK, said)]
