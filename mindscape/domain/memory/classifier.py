"""The rules that give a message its sensitivity."""

from mindscape.domain.masking import MASK
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.sensitivity import Sensitivity, Verdict


def classify(episode: Episode) -> Verdict:
    if MASK in episode.text:
        return Verdict(Sensitivity.SENSITIVE, ("a masked secret",))
    return Verdict(Sensitivity.OPEN)
