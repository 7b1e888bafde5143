"""Trigger markers: phrases in which `a/b` is either word, `a*` any ending, and `...` up to four words."""

import re
from collections.abc import Sequence
from functools import lru_cache

from mindscape.domain.errors import Refused

_GAP = "..."
_MOST_GAPS = 2
_TOKEN = re.compile(r"\w+|\?")
_CHOICE = re.compile(r"\w+\*?|\?")
_DENIED = re.compile(r" (not|no|never|nothing|isnt|wasnt|arent|longer)( (so|that|very|really|an?|feel))?$")


def _folded(text: str) -> str:
    return re.sub("['\u2019]", "", text.casefold())


def words_of(text: str) -> str:
    """As markers read it: each word or question mark after one space."""
    return "".join(f" {token}" for token in _TOKEN.findall(_folded(text)))


@lru_cache(maxsize=8192)
def compiled(marker: str) -> re.Pattern[str]:
    places = re.sub("[-,]", " ", _folded(marker)).replace("?", " ?").replace(_GAP, f" {_GAP} ").split()
    choices = [choice for place in places if place != _GAP for choice in place.split("/")]
    is_open = not places or _GAP in (places[0], places[-1])
    if is_open or places.count(_GAP) > _MOST_GAPS or not all(map(_CHOICE.fullmatch, choices)):
        raise Refused(
            f"{marker!r} is no marker. Write words, with a/b for either, a* for any ending, "
            f"and at most {_MOST_GAPS} gaps (...) between them.",
            field="markers",
        )
    return re.compile("".join(map(_expression, places)) + r"(?!\S)")


def _expression(place: str) -> str:
    if place == _GAP:
        return r"(?: \w+){0,4}"
    return " (?:{})".format("|".join(re.escape(it).replace(r"\*", r"\w*") for it in place.split("/")))


def markers_in(words: str, markers: Sequence[str]) -> int:
    """How many of them stand in `words_of` a text. "Not urgent" does not count as "urgent"."""
    return sum(
        any(not _DENIED.search(words[: hit.start()][-30:]) for hit in compiled(marker).finditer(words))
        for marker in markers
    )
