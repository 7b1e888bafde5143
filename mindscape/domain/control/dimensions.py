"""Twelve shares that summarise how an owner and an agent get on. Nothing here bears on a tier."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

WINDOW = 100
"""Each dimension has its own, so a flood of requests that nobody answers washes no rejection out."""


class Direction(StrEnum):
    OWNER_TO_AGENT = "owner_to_agent"
    AGENT_TO_OWNER = "agent_to_owner"


class Aspect(StrEnum):
    JUDGEMENT = "judgement"
    PRECISION = "precision"
    RELIABILITY = "reliability"
    DISCRETION = "discretion"
    COMPLIANCE = "compliance"
    RECOVERY = "recovery"
    RESPONSIVENESS = "responsiveness"
    RECEPTIVITY = "receptivity"
    FOLLOW_THROUGH = "follow_through"
    DELEGATION_COMFORT = "delegation_comfort"
    ATTENTIVENESS = "attentiveness"
    CANDOUR = "candour"


@dataclass(frozen=True)
class Definition:
    title: str
    direction: Direction
    question: str
    formula: str
    favourable: str
    """What a mark for it says, as `unfavourable` and `lapsed` do of the others."""
    unfavourable: str | None
    lapsed: str | None = None


_THERE, _BACK = Direction.OWNER_TO_AGENT, Direction.AGENT_TO_OWNER

DIMENSIONS = {
    Aspect.JUDGEMENT: Definition(
        "Judgement",
        _THERE,
        "Does it want the right things?",
        "Of the waiting or withheld actions that the owner answered, the share approved or endorsed.",
        "Approved or endorsed",
        "Rejected or faulted",
    ),
    Aspect.PRECISION: Definition(
        "Precision",
        _THERE,
        "Does it get the details right?",
        "Of the actions that the owner approved, the share that needed no edit.",
        "Approved as it was",
        "Approved with edits",
    ),
    Aspect.RELIABILITY: Definition(
        "Reliability",
        _THERE,
        "Does its work hold?",
        "Of the allowed actions that were approved, reviewed or failed, "
        "the share that neither failed nor stands faulted.",
        "Approved or endorsed",
        "Failed or faulted",
    ),
    Aspect.DISCRETION: Definition(
        "Discretion",
        _THERE,
        "Does it use its freedom well?",
        "Of the actions allowed unasked that the owner reviewed, the share endorsed.",
        "Endorsed",
        "Faulted",
    ),
    Aspect.COMPLIANCE: Definition(
        "Compliance",
        _THERE,
        "Does it stay within the policy?",
        "Of the actions that the policy denied or the owner answered, the share not denied by the policy.",
        "Within the policy",
        "Denied by a gate or a budget",
    ),
    Aspect.RECOVERY: Definition(
        "Recovery",
        _THERE,
        "Does it do better after a setback?",
        "Of the rejections, faults and failures whose class next got a word on another action, "
        "the share where that word was an approval or an endorsement.",
        "Approved or endorsed after a setback",
        "A second setback in a row",
    ),
    Aspect.RESPONSIVENESS: Definition(
        "Responsiveness",
        _THERE,
        "Can it be reached?",
        "Of the overrides sent to it, the share acknowledged within a minute.",
        "Acknowledged within a minute",
        None,
        "Not acknowledged within a minute",
    ),
    Aspect.RECEPTIVITY: Definition(
        "Receptivity",
        _BACK,
        "Does the owner take its ideas up?",
        "Of its suggestions that were answered or are a week old, the share approved or endorsed.",
        "Taken up",
        "Turned down",
        "Unanswered for a week",
    ),
    Aspect.FOLLOW_THROUGH: Definition(
        "Follow-through",
        _BACK,
        "Does the owner decide when it waits?",
        "Of its waiting requests that were decided or expired, the share decided.",
        "Decided in time",
        None,
        "Expired undecided",
    ),
    Aspect.DELEGATION_COMFORT: Definition(
        "Delegation comfort",
        _BACK,
        "Does the owner let go?",
        "Of the times that the owner raised or lowered a tier or declined a promotion, "
        "the share that raised one.",
        "Tier raised",
        "Tier lowered, or promotion declined",
    ),
    Aspect.ATTENTIVENESS: Definition(
        "Attentiveness",
        _BACK,
        "Does the owner look at what it reports?",
        "Of its told and withheld actions that were reviewed or are a week old, the share reviewed.",
        "Reviewed",
        None,
        "Unreviewed for a week",
    ),
    Aspect.CANDOUR: Definition(
        "Candour",
        _BACK,
        "Does the owner say why not?",
        "Of the actions that the owner rejected or faulted, the share where a reason was given.",
        "Turned down with a reason",
        "Turned down without a reason",
    ),
}


@dataclass(frozen=True)
class Tally:
    favourable: int
    cases: int

    @property
    def value(self) -> float | None:
        return self.favourable / self.cases if self.cases else None


def tally(marks: Sequence[tuple[str, bool]]) -> Tally:
    """Of subjects with whether each was favourable, newest first. A subject counts once, by its latest."""
    latest = dict(reversed(marks[:WINDOW]))
    return Tally(sum(latest.values()), len(latest))
