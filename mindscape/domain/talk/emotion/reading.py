"""From the classifier's odds and the markers to one feeling."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mindscape.domain.talk.classifier import Classifier
from mindscape.domain.talk.crisis import CrisisLevel
from mindscape.domain.talk.emotion.markers import FINE, INDECISION, Marked, is_operational, markers_in
from mindscape.domain.talk.tracks.emotion import NEGATIVE, Emotion, Feeling, Need, trajectory_of

_LONGEST = 4000
_LOUD = re.compile(r"!!|[A-Z]{3} [A-Z]{2,12} [A-Z]{2}")
_CONCEDED = 0.25
_SAY_OF_MARKERS = 0.7
"""Their share of the odds, if there is one."""
_SURE = 0.6
"""From these odds on, the classifier's word counts without a marker."""
_NEEDS = {
    Emotion.ANGER: (Need.VALIDATION,),
    Emotion.DISGUST: (Need.VALIDATION,),
    Emotion.FEAR: (Need.REASSURANCE, Need.STRUCTURE),
    Emotion.SADNESS: (Need.EMPATHY, Need.TIME),
}
_MOST_NEEDS = 4


@dataclass(frozen=True)
class Signs:
    """What one turn shows, apart from its thread."""

    odds: Mapping[Emotion, float]
    marked: Sequence[Marked]
    is_operational: bool
    """It speaks of software, and has no marker."""
    is_loud: bool

    @property
    def emotion(self) -> Emotion:
        return Emotion.NEUTRAL if self.is_operational else max(self.odds, key=self.odds.__getitem__)

    @property
    def polarity(self) -> float:
        return self.odds[Emotion.JOY] - self.negative

    @property
    def negative(self) -> float:
        return sum(self.odds[each] for each in NEGATIVE)


def signs_in(text: str, classifier: Classifier[Emotion]) -> Signs:
    """Of a long turn, the start and the end are read. Between them is mostly what was pasted."""
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    marked, meant = markers_in(text)
    odds = dict(classifier.odds(meant))
    votes = [(it.marker.emotion, it.strength * (_CONCEDED if it.is_conceded else 1)) for it in marked]
    if total := sum(vote for emotion, vote in votes if emotion):
        for emotion in Emotion:
            share = sum(vote for each, vote in votes if each is emotion) / total
            odds[emotion] += _SAY_OF_MARKERS * (share - odds[emotion])
    operational = all(it.marker is FINE for it in marked) and is_operational(text)
    return Signs(odds, marked, operational, bool(_LOUD.search(text)))


def call_for_feeling(signs: Signs, crisis: CrisisLevel, after_feeling: bool) -> str | None:
    """Why the track should run, if it should."""
    if crisis is not CrisisLevel.NONE:
        return "The turn has a crisis marker."
    if any(it.marker.emotion for it in signs.marked):
        return "The turn has emotional markers."
    if any(it.marker is INDECISION for it in signs.marked):
        return "The turn shows difficulty in deciding."
    if signs.negative >= _SURE and not signs.is_operational:
        return "The turn's wording is negative."
    return "The last turn was emotional." if after_feeling else None


def feeling_from(
    signs: Signs, crisis: CrisisLevel = CrisisLevel.NONE, earlier: Sequence[Feeling] = ()
) -> Feeling | None:
    """`earlier` are the thread's, the oldest first. Talk of software says nothing new on them."""
    if signs.is_operational and crisis is CrisisLevel.NONE:
        return None
    feeling = _alone(signs)
    if crisis is CrisisLevel.HIGH:
        # Such words are often calm, and a farewell is even thankful.
        feeling = replace(
            feeling,
            emotion=feeling.emotion if feeling.emotion in NEGATIVE else Emotion.SADNESS,
            polarity=-1.0,
            intensity=1.0,
            needs=(Need.SAFETY, Need.EMPATHY, Need.TIME),
        )
    elif crisis is CrisisLevel.LOW:
        needs = [need for need in feeling.needs if need is not Need.CELEBRATION]
        feeling = replace(feeling, needs=tuple(dict.fromkeys([*needs, Need.EMPATHY])))
    return replace(feeling, trajectory=trajectory_of([it.distress for it in (*earlier, feeling)]))


def _alone(signs: Signs) -> Feeling:
    emotion, marked = signs.emotion, [it for it in signs.marked if it.marker is not FINE]
    certainty = signs.odds[emotion]
    strengths = [it.strength for it in marked if it.marker.emotion is emotion]
    intensity = max(strengths, default=0.6 * certainty) + 0.1 * (signs.is_loud + len(strengths[1:]))
    meant = [it for it in marked if not it.is_conceded or it.marker.emotion in (emotion, None)]
    is_low = emotion in NEGATIVE or any(it.marker.emotion in NEGATIVE for it in meant)
    leading = sorted(meant, key=lambda it: it.marker.emotion is not emotion)
    needs = [need for it in leading for need in it.marker.needs if not (is_low and need is Need.CELEBRATION)]
    if not strengths and signs.negative >= _SURE:
        needs += _NEEDS.get(emotion, ())
    return Feeling(
        emotion=emotion,
        certainty=round(certainty, 2),
        polarity=round(signs.polarity, 2),
        intensity=0 if emotion is Emotion.NEUTRAL else round(min(1.0, intensity), 2),
        markers=tuple(it.marker.name for it in marked),
        needs=tuple(dict.fromkeys(needs))[:_MOST_NEEDS],
        understated=len(marked) < len(signs.marked) and any(it.marker.emotion in NEGATIVE for it in marked),
    )
