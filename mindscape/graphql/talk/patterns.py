"""What track 2 finds."""

from mindscape.domain.talk.tracks.patterns import Patterns
from mindscape.graphql.describing import described, object_type


@object_type
class PatternMatch:
    """A pattern that a turn fits."""

    name: str = described("The pattern's.")
    confidence: float = described("From 0 to 1.")


def match_types(found: Patterns) -> list[PatternMatch]:
    return [PatternMatch(name=it.name, confidence=it.confidence) for it in found.matches]
