"""What the rules are told from outside: lists of names and, if there is an embedder, its hunches."""

from dataclasses import dataclass
from typing import Protocol

from mindscape.domain.memory.extraction.words import FUNCTION_WORDS
from mindscape.domain.memory.readings import EntityKind

_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
)


@dataclass(frozen=True)
class Lexicon:
    """All in lower case."""

    given_names: frozenset[str]
    surnames: frozenset[str]
    places: frozenset[str]
    common_words: frozenset[str]

    def is_common(self, word: str) -> bool:
        if word in self.common_words or word in FUNCTION_WORDS:
            return True
        return word not in self.given_names and any(
            word.endswith(ending) and word.removesuffix(ending) + stem in self.common_words
            for ending, stem in _ENDINGS
        )


class Hunches(Protocol):
    def kind_of(self, name: str) -> EntityKind | None:
        """A person, a place, or a topic for a piece of software. None if in doubt."""
