"""Markers of a crisis, which are looked for before any reply."""

import re
from dataclasses import dataclass
from enum import StrEnum


class CrisisLevel(StrEnum):
    NONE = "none"
    LOW = "low"
    """It may be a figure of speech. The question is answered, and a caring line follows."""
    HIGH = "high"
    """The caring words come first, and no computed answer follows them."""


@dataclass(frozen=True)
class Crisis:
    level: CrisisLevel = CrisisLevel.NONE
    concerns: tuple[str, ...] = ()
    """The names of the rules that applied. Never words of the message."""


_MARKERS = re.compile(
    r"\b(suicid|kill(ing)? myself|end my life|want to die|hurt(ing)? myself)", re.IGNORECASE
)


def crisis_in(text: str) -> Crisis:
    return Crisis(CrisisLevel.HIGH, ("suicide",)) if _MARKERS.search(text) else Crisis()


def caring_words(crisis: Crisis) -> str:
    return (
        "I am sorry that it is this hard. You deserve a person's help now, and I am only a program."
        " If you are in danger, call your local emergency number."
        " findahelpline.com lists free lines by country."
    )
