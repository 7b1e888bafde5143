"""What track 2 finds."""

from collections.abc import Sequence

import strawberry

from mindscape.domain.talk.patterns.matching import THRESHOLD
from mindscape.domain.talk.patterns.pattern import ASPECTS, Risk, Rule, Stance
from mindscape.domain.talk.tracks.patterns import Match, Patterns
from mindscape.graphql.describing import describe_enum, described, object_type

__all__ = ["PatternMatch", "PatternRule", "Risk", "Stance", "match_type", "match_types", "rule_types"]

describe_enum(
    Risk,
    "How easily knowing that someone shows a pattern could serve to manipulate them.",
    name="ManipulationRisk",
    LOW="Hardly.",
    MEDIUM="It needs a safeguard.",
    HIGH="It needs a safeguard, and each use awaits the owner's review.",
)
describe_enum(
    Stance,
    "The side that a rule takes. Of two on one aspect, that of the more confident match stands.",
    name="RuleStance",
    **{stance.name: f"On the aspect `{aspect}`." for stance, aspect in ASPECTS.items()},
)


@object_type
class PatternRule:
    """Something to do in a reply, or not to do."""

    text: str = described("Plain text.")
    stance: Stance | None = described("Null if it contradicts no other rule.")


@object_type
class PatternFactors:
    """What the confidence of a match is made of, each from 0 to 1."""

    strength: float = described("How well the turn fits the examples and markers.")
    reliability: float = described("How the owner has judged the pattern's uses.")
    fit: float = described("To the context: the thread so far, and whether the speaker speaks of themselves.")
    history: float = described("Consistency with this speaker's earlier turns. A half for a stranger.")


@object_type
class PatternMatch:
    """A pattern that a turn fits, as the pattern stood then."""

    id: strawberry.ID = described("The pattern's.")
    name: str = described("The pattern's.")
    description: str = described("The pattern's.")
    confidence: float = described(f"From {THRESHOLD} to 1.")
    factors: PatternFactors = described("Of the confidence.")
    temperature: float = described("From 0 to 1: how much this speaker had shown it lately.")
    do: list[PatternRule] = described("What a reply should do.")
    dont: list[PatternRule] = described("What it should not.")
    sequence: list[str] = described("What may follow.")
    variation: str | None = described("For the manner of whoever answers.")
    vulnerabilities: list[str] = described("What calls for care.")
    risk: Risk = described("Of manipulation.")
    safeguards: list[str] = described("Against both.")
    flagged: bool = described("Whether it has a vulnerability or a high risk, and so calls for a review.")


def rule_types(rules: Sequence[Rule]) -> list[PatternRule]:
    return [PatternRule(text=it.text, stance=it.stance) for it in rules]


def match_type(it: Match) -> PatternMatch:
    factors = it.factors
    return PatternMatch(
        id=strawberry.ID(it.id),
        name=it.name,
        description=it.description,
        confidence=it.confidence,
        factors=PatternFactors(
            strength=factors.strength,
            reliability=factors.reliability,
            fit=factors.fit,
            history=factors.history,
        ),
        temperature=it.temperature,
        do=rule_types(it.do),
        dont=rule_types(it.dont),
        sequence=list(it.sequence),
        variation=it.variation,
        vulnerabilities=list(it.vulnerabilities),
        risk=it.risk,
        safeguards=list(it.safeguards),
        flagged=it.is_flagged,
    )


def match_types(found: Patterns) -> list[PatternMatch]:
    return list(map(match_type, found.matches))
