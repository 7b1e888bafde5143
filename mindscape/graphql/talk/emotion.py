"""What track 3 finds."""

from mindscape.domain.talk.tracks import emotion as domain
from mindscape.graphql.describing import described, object_type


def _one_of(names: type[domain.Emotion | domain.Need | domain.Trajectory]) -> str:
    *first, last = (f"`{name}`" for name in names)
    return f"{', '.join(first)} or {last}"


@object_type
class Feeling:
    """How the speaker seems to feel. It is a guess from their words, and no diagnosis."""

    emotion: str = described(f"The likeliest of {_one_of(domain.Emotion)}.")
    polarity: float = described("From -1, negative, to 1, positive.")
    intensity: float = described("From 0 to 1.")
    markers: list[str] = described(
        "The kinds of words that it rests on, such as `anxiety`, the strongest first."
    )
    needs: list[str] = described(f"The most pressing first. Each is {_one_of(domain.Need)}.")
    trajectory: str = described(f"Of their distress over the thread: {_one_of(domain.Trajectory)}.")
    understated: bool = described("Whether they say that they are fine, and their other words say otherwise.")


def feeling_type(found: domain.Feeling) -> Feeling:
    return Feeling(
        emotion=found.emotion,
        polarity=found.polarity,
        intensity=found.intensity,
        markers=list(found.markers),
        needs=list(found.needs),
        trajectory=found.trajectory,
        understated=found.understated,
    )
