"""What a verb phrase comes to, so that "went for my morning walk" is known as a doing of "go for a walk"."""

import re
from dataclasses import dataclass
from hashlib import blake2b

from mindscape.domain.memory.dates import WEEKDAYS
from mindscape.domain.memory.recall.terms import terms_of

_UNIT = r"(?:k|km|kilomet(?:er|re)|mile|min|minute|hour|lap|length|page|chapter|step)s?"
_AMOUNT = r"(?:\d[\d.,]*|half an|an?|one|two|three|four|five|ten|twenty|thirty|a few|some)"
_MEASURE = re.compile(rf"\b{_AMOUNT}[ -]?{_UNIT}\b|\b\d+ (?=[a-z])")
_WHEN = re.compile(r" (?:before|after|during|until|at \d|at noon|first thing)\b.*")
_SETTING = re.compile(r" (?:with|in|at|around|along|and) ")
_PARTICLE = re.compile(r"\b(?:out|up|off|into|it|them|that)\b")
"""Recall passes over them, but who "ran out" or "ran it" went for no run."""

_SLIGHT = frozenset(
    terms_of(
        "go get take make hit finish complete practice practise play back already finally usual long short"
        " quick nice good great lovely little every single once twice times per regularly today tonight day"
        " daily morning afternoon evening night nightly week weekly weekday weekend month monthly "
        + " ".join(WEEKDAYS)
    )
)


@dataclass(frozen=True)
class Gist:
    """Keyed digests, so that no table holds a word."""

    whole: int
    core: int
    """Without where it was and with whom."""

    def meets(self, other: "Gist") -> bool:
        """One may say more than the other, but "talk with Ana" is not "talk with Ben"."""
        return self.whole in (other.whole, other.core) or self.core == other.whole


def gist_of(phrase: str, key: bytes, scope: str) -> Gist | None:
    """None if it says too little. `scope` is an id."""

    def digest(text: str) -> int | None:
        if not (terms := sorted({*terms_of(text), *_PARTICLE.findall(text)} - _SLIGHT)):
            return None
        said = "\0".join((scope, *terms)).encode(errors="replace")
        return int.from_bytes(blake2b(said, digest_size=6, key=key, person=b"gist").digest())

    plain = _MEASURE.sub("", _WHEN.sub("", phrase.casefold()))
    whole = digest(plain)
    return None if whole is None else Gist(whole, digest(_SETTING.split(plain)[0]) or whole)
