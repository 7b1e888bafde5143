"""What track 3 finds."""

from mindscape.domain.talk.tracks import emotion as domain
from mindscape.graphql.describing import described, object_type


@object_type
class Feeling:
    """How the speaker seems to feel."""

    emotion: str = described("The likeliest.")


def feeling_type(found: domain.Feeling) -> Feeling:
    return Feeling(emotion=found.emotion)
