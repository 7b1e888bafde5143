"""Track 3: how the speaker seems to feel, what they may need, and where that is heading."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from mindscape.domain.talk.tracks.results import Advice, Aspect, Result, TrackName


class Emotion(StrEnum):
    """In the order of the classifier's columns."""

    ANGER = "anger"
    DISGUST = "disgust"
    FEAR = "fear"
    JOY = "joy"
    SADNESS = "sadness"
    SURPRISE = "surprise"
    NEUTRAL = "neutral"


NEGATIVE = (Emotion.ANGER, Emotion.DISGUST, Emotion.FEAR, Emotion.SADNESS)


class Trajectory(StrEnum):
    ESCALATING = "escalating"
    STABLE = "stable"
    IMPROVING = "improving"
    CYCLING = "cycling"


class Need(StrEnum):
    SAFETY = "safety"
    REASSURANCE = "reassurance"
    STRUCTURE = "structure"
    VALIDATION = "validation"
    EMPATHY = "empathy"
    TIME = "time"
    COMPANY = "company"
    EXPLANATION = "explanation"
    DIRECTION = "direction"
    CELEBRATION = "celebration"


_ADVICE = {
    Need.SAFETY: ("Listen first, and encourage them to reach a person.", Aspect.LEAD, "listen"),
    Need.REASSURANCE: ("Be calm, and say what is known. Promise nothing.", Aspect.TONE, "gentle"),
    Need.STRUCTURE: ("Keep it short, and give one next step.", Aspect.LENGTH, "short"),
    Need.VALIDATION: ("Say plainly what went wrong. Make no excuses.", Aspect.TONE, "plain"),
    Need.EMPATHY: ("Be gentle, and acknowledge the feeling before all else.", Aspect.TONE, "gentle"),
    Need.TIME: ("Go slowly, and press for nothing.", Aspect.PACE, "slow"),
    Need.COMPANY: ("Listen, and ask before you offer a fix.", Aspect.LEAD, "listen"),
    Need.EXPLANATION: ("Explain step by step, with an example.", Aspect.LENGTH, "full"),
    Need.DIRECTION: (
        "Help them to weigh what matters most. Leave the choice to them.",
        Aspect.LEAD,
        "explore",
    ),
    Need.CELEBRATION: ("Share their good mood.", Aspect.TONE, "bright"),
}
_ADVICE_ON_COURSE = {
    Trajectory.ESCALATING: (
        "Their distress is growing. Slow down, and ask what would help.",
        Aspect.PACE,
        "slow",
    ),
    Trajectory.CYCLING: ("Their mood swings. Stay steady, and go slowly.", Aspect.PACE, "slow"),
}
_IN_WORDS = {Emotion.FEAR: "fear or anxiety", Emotion.SURPRISE: "surprise, curiosity or confusion"}

_LATER_NEED = 0.95
_MOVE = 0.12
"""The least change of distress that counts."""


class Feeling(Result, frozen=True):
    emotion: Emotion
    certainty: float
    polarity: float = 0
    intensity: float = 0
    markers: tuple[str, ...] = ()
    """The names of the rules that applied."""
    needs: tuple[Need, ...] = ()
    """The most pressing first."""
    trajectory: Trajectory = Trajectory.STABLE
    understated: bool = False
    """They say that they are fine, and their other words say otherwise."""

    @property
    def confidence(self) -> float:
        return self.certainty

    @property
    def distress(self) -> float:
        return self.intensity if self.emotion in NEGATIVE else 0

    def lines(self) -> list[str]:
        name = _IN_WORDS.get(self.emotion, self.emotion)
        felt = f"Seems to feel {name}, at an intensity of {self.intensity:.1f}"
        lines = ["Shows no clear feeling" if self.emotion is Emotion.NEUTRAL else felt]
        if self.markers:
            lines.append(f"Has words of {', '.join(self.markers)}")
        if self.understated:
            lines.append("Says that all is fine, but may not mean it")
        if self.needs:
            lines.append(f"May need {', '.join(self.needs)}")
        return [*lines, f"The mood over this thread is {self.trajectory}"]

    def advice(self) -> list[Advice]:
        """One piece for each aspect, so that it never contradicts itself."""
        pieces = [_ADVICE[need] for need in self.needs]
        if course := _ADVICE_ON_COURSE.get(self.trajectory):
            pieces.insert(Need.SAFETY in self.needs, course)
        certainty = 1.0 if Need.SAFETY in self.needs else self.certainty
        advice: dict[Aspect, Advice] = {}
        for text, aspect, stance in pieces:
            confidence = round(certainty * _LATER_NEED ** len(advice), 2)
            advice.setdefault(aspect, Advice(text, confidence, TrackName.EMOTION, aspect, stance))
        return list(advice.values())


def trajectory_of(distress: Sequence[float]) -> Trajectory:
    """Of a thread's latest readings, the oldest first."""
    rises = [after > before for before, after in pairwise(distress) if abs(after - before) >= _MOVE]
    # The last move, or else a drift of two small ones.
    changes = (distress[-1] - before for before in reversed(distress[-3:-1]))
    change = next((each for each in changes if abs(each) >= _MOVE), 0)
    if not change:
        return Trajectory.STABLE
    if sum(one != other for one, other in pairwise(rises)) >= 2:
        return Trajectory.CYCLING
    return Trajectory.ESCALATING if change > 0 else Trajectory.IMPROVING
