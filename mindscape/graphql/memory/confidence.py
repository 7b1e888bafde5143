"""Confidence, with the five factors that it is made of."""

from mindscape.domain.memory.graph.confidence import (
    ENOUGH,
    KEEP,
    OUTSIDE_CAP,
    PROMOTE,
    WEIGHTS,
    Factors,
    in_words,
)
from mindscape.graphql.describing import described, object_type


def _factor(meaning: str, weight: int) -> str:
    return f"{meaning} It weighs {weight}%."


@object_type
class Confidence:
    """How far a finding can be trusted. All figures run from 0 to 1."""

    score: float = described(
        f"The weighted sum. A finding is kept from {in_words(KEEP)}, and promotes from {in_words(PROMOTE)}."
    )
    certainty: float = described(_factor("The extractor's own.", WEIGHTS.certainty))
    directness: float = described(_factor("Stated, not hedged or asked.", WEIGHTS.directness))
    corroboration: float = described(
        _factor(f"Other messages that back it; full at {ENOUGH}.", WEIGHTS.corroboration)
    )
    source: float = described(_factor("A person counts for more than an agent.", WEIGHTS.source))
    identity: float = described(_factor("How surely the name means this entity.", WEIGHTS.identity))
    outside: bool = described(
        f"Whether it rests on outside text alone. From a feed, its score is at most {in_words(OUTSIDE_CAP)}."
    )


def confidence_type(factors: Factors) -> Confidence:
    shares = {name: value / 100 for name, value in factors._asdict().items()}
    return Confidence(score=factors.score / 100, outside=factors.is_foreign, **shares)
