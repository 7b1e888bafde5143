"""What a question asks for: terms, speakers and days."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from mindscape.domain.memory.dates import periods_in
from mindscape.domain.memory.recall.terms import terms_of

LONGEST_QUERY = 4000
"""Characters. A caller may pass a whole prompt, of which the start is read."""

_MOST_TERMS = 48
_WORD = re.compile(r"([^\W_]+)(?:['\u2019]s\b)?")
_WHEN = re.compile(r"^\W*(since )?when\b|\bhow long\b|\b(what|which) (year|month|week|day|date)\b", re.I)
_ROLES = frozenset(
    {"user", "human", "assistant", "agent", "ai", "bot", "model", "system", "developer", "tool"}
)


@dataclass(frozen=True)
class Question:
    gist: str
    """Without speakers' names, which would draw a sentence model to each greeting of them."""
    terms: tuple[str, ...]
    names: tuple[str, ...]
    """Of the scope's speakers, in the order asked."""
    days: tuple[tuple[int, int], ...]
    """The first and last day of each period that it names, as ordinals."""
    asks_when: bool


def names_of(speaker: str | None) -> tuple[str, ...]:
    """The first and last word of a speaker's name, by which a question may call them. A role is no name."""
    words = [word for word in _WORD.findall((speaker or "").casefold()) if not word.isdecimal()]
    return (words[0], words[-1]) if words and _ROLES.isdisjoint((words[0], words[-1])) else ()


def read_question(text: str, at: datetime, is_speaker: Callable[[str], bool]) -> Question:
    names: list[str] = []

    def without_name(found: re.Match[str]) -> str:
        word = found[1]
        # "Will" is a name only within the sentence, and "mark" may be a plain word besides.
        if not (terms_of(word) or (word.istitle() and found.start())) or not is_speaker(word.casefold()):
            return found[0]
        names.append(word.casefold())
        return found[0] if word.islower() else ""

    gist = " ".join(_WORD.sub(without_name, text).split())
    terms = tuple(dict.fromkeys(terms_of(gist)))[:_MOST_TERMS]
    days = tuple((period.first.toordinal(), period.last.toordinal()) for period in periods_in(text, at))
    return Question(
        gist if terms or not names else text,
        terms,
        tuple(dict.fromkeys(names))[:8],
        days[:8],
        bool(_WHEN.search(text)),
    )
