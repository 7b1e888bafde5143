"""Track 4: what the cheap model makes of a question, within bounds."""

import re
from collections.abc import Sequence

from msgspec import Struct

from mindscape.domain.talk.cuts import cut
from mindscape.domain.talk.tracks.results import Result

MOST_INSIGHTS, MOST_STEPS = 5, 5
THRESHOLD = 0.6
_LONGEST = 400

_ASKS = {
    "It asks why or how.": r"\b(why|how (do|does|did|can|could|should|would|come|is|to))\b",
    "It asks for advice.": r"\b(should (i|we)|what (should|would|if)|advi[cs]e|recommend|suggest|options?"
    r"|worth it|(thinking|think) (about|of) \w+ing|can't decide|not sure (if|whether))\b",
    "It asks for an analysis.": r"\b(analy[sz]e|compare|explain|trade-?offs?|pros and cons|because of"
    r"|caus(e|es|ed)|consequences?|risks?)\b",
}


class Insight(Struct, frozen=True):
    steps: tuple[str, ...]
    insight: str
    confidence: float


class Thoughts(Struct, frozen=True):
    """The form that the model is asked for."""

    insights: tuple[Insight, ...]


class Insights(Result, frozen=True):
    insights: tuple[Insight, ...]

    @property
    def confidence(self) -> float:
        return self.insights[0].confidence

    def lines(self) -> list[str]:
        return [f"{each.insight} ({each.confidence:.2f})" for each in self.insights]


def call_for_reasoning(text: str) -> str | None:
    return next((why for why, shape in _ASKS.items() if re.search(shape, text, re.IGNORECASE)), None)


def sound_insights(offered: Sequence[Insight]) -> Insights | None:
    """One that took more steps than it was allowed is dropped, since a shortened argument is no argument."""
    sound = [
        Insight(tuple(cut(step, _LONGEST) for step in it.steps), cut(it.insight, _LONGEST), it.confidence)
        for it in offered
        if THRESHOLD < it.confidence <= 1 and len(it.steps) <= MOST_STEPS and it.insight.strip()
    ]
    return Insights(tuple(sorted(sound, key=lambda it: -it.confidence)[:MOST_INSIGHTS])) if sound else None
