"""The Confidence Scorer: five factors, each in whole percent, and their weighted sum."""

import re
from typing import NamedTuple

from mindscape.domain.instants import DAY
from mindscape.domain.memory.messages import FOREIGN, Author

KEEP = 60
PROMOTE = 85
OUTSIDE_CAP = 60

ENOUGH = 3
"""So many other messages corroborate in full."""

RECURRING = 3
APART = DAY // 2
"""An entity recurs if it has so many mentions, or two that are so far apart."""

SCORE_BITS = 32
"""In packed factors, so many bits lie below the score."""


class Factors(NamedTuple):
    certainty: int
    directness: int
    source: int
    identity: int
    corroboration: int

    @property
    def score(self) -> int:
        return min(self.weighed, OUTSIDE_CAP) if self.source == SOURCES[Author.OUTSIDE] else self.weighed

    @property
    def is_foreign(self) -> bool:
        return self.source in FOREIGN_SOURCES

    @property
    def weighed(self) -> int:
        return (sum(value * weight for value, weight in zip(self, WEIGHTS, strict=True)) + 50) // 100

    def backed_by(self, others: int) -> "Factors":
        return self._replace(corroboration=100 * min(others, ENOUGH) // ENOUGH)

    @property
    def packed(self) -> int:
        """All but corroboration as one number, which is the greater the better they are.

        Foreign words rank below all others.
        """
        return int.from_bytes(bytes((0 if self.is_foreign else self.backed_by(0).score, *self[:4])))

    @classmethod
    def unpacked(cls, packed: int, others: int) -> "Factors":
        _, certainty, directness, source, identity = packed.to_bytes(5)
        return cls(certainty, directness, source, identity, 0).backed_by(others)


WEIGHTS = Factors(certainty=45, directness=25, source=10, identity=5, corroboration=15)

SOURCES = {Author.PERSON: 100, Author.AGENT: 60, Author.SYSTEM: 0, Author.STRANGER: 40, Author.OUTSIDE: 20}
"""The log keeps them with each finding, which is how one is known to be foreign. So those two must stay."""
FOREIGN_SOURCES = tuple(SOURCES[author] for author in FOREIGN)

_REACH = 200
_SENTENCE_END = re.compile(r"[.!?]\s|[\n;。！？]|\bbut\b")  # noqa: RUF001
_CLAUSE_END = re.compile(r"[.!?,;](?!\w)|[\n。！？，]|\s[-–—]\s")  # noqa: RUF001
_HEDGE = re.compile(
    r"\b(maybe|perhaps|possibly|might|suppos(e|edly|ing)|imagine|if|whether|not sure|rumou?r\w*|wish)\b",
    re.IGNORECASE,
)


def percent(share: float) -> int:
    return round(100 * share) if 0 <= share <= 1 else 100 * (share > 1)


def in_words(score: int) -> str:
    return f"{score / 100:g}"


def is_direct(text: str, start: int, end: int) -> bool:
    """Whether these characters are plainly stated: neither hedged before their end, nor asked."""
    lead = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
    closing = _CLAUSE_END.search(text, max(start, end - 1), end + _REACH)
    asked = closing is not None and closing[0] in "?？"  # noqa: RUF001
    return not asked and not _HEDGE.search(lead + text[start : min(end, start + _REACH)])
