"""A second net, for wording that no rule foresees: how much a turn is like examples of a crisis."""

from mindscape.domain.talk.classifier import Classifier
from mindscape.domain.talk.crisis.spelling import respelt

KINDS = ("none", "suicide", "self-harm", "overdose", "danger", "someone else")
THRESHOLD = 0.25
"""Of the probability of any crisis. `scripts/train_crisis.py` shows what others would cost."""

_ENDS, _WORDS = 1000, 60
_FEWEST = 6
"""Words. In a shorter turn one of them would decide, and the rules know the short ways to say it."""


def plain(text: str) -> str:
    """As the classifier reads it. Punctuation would only tell it who wrote the examples."""
    return " ".join(word for word in respelt(text).split() if word not in ".,")


def resembled(text: str, classifier: Classifier[str]) -> list[str]:
    """One concern, or none. A long turn is read in stretches, from its two ends."""
    words = plain(text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}").split()
    if len(words) < _FEWEST:
        return []
    starts = range(0, max(1, len(words) - _WORDS // 2), _WORDS // 2)
    odds = min(
        (classifier.odds(" ".join(words[at : at + _WORDS])) for at in starts), key=lambda it: it["none"]
    )
    return [max(KINDS[1:], key=odds.__getitem__)] if 1 - odds["none"] >= THRESHOLD else []
