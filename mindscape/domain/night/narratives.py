"""A model's telling of a night, and the check that it adds no number and no name."""

import re
from collections.abc import Collection, Sequence
from datetime import date

from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.masking import mask
from mindscape.domain.memory.extraction.words import FUNCTION_WORDS, words
from mindscape.domain.night.diary import Entry
from mindscape.domain.text import storable

_LONGEST = 1200

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|[.!?]")
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    "single": 1,
    "twice": 2,
    "pair": 2,
    "couple": 2,
    "thrice": 3,
    "trio": 3,
    "dozen": 12,
}
_UNCHECKABLE = words(
    "hundred hundreds thousand thousands million millions billion billions dozens half quarter percent"
    " second third fourth fifth sixth seventh eighth ninth tenth"
)
_OPENERS = FUNCTION_WORDS | words("last overnight tonight meanwhile afterwards next quietly gently old new")
"""Any other word with a capital could be a name, even where it begins a sentence."""


class NarrationBegun(Payload, frozen=True):
    """Whoever records it makes the one call for these counts."""

    topic = "dream.narration_begun"

    day: date
    tally: str


class DreamNarrated(Payload, frozen=True):
    """Its body is the narrative, and its sources gave the names in it."""

    topic = "dream.narrated"

    day: date
    tally: str


def begin_narration(entry: Entry, cause: Cause) -> Event[NarrationBegun]:
    id = stream_id(NarrationBegun.topic, str(entry.day), entry.tally)
    return Event(id, OBSERVED, NarrationBegun(entry.day, entry.tally), cause.at, cause.actor)


def narrate(entry: Entry, text: str, sources: Sequence[int], cause: Cause) -> Event[DreamNarrated]:
    id, narrated = stream_id(DreamNarrated.topic, str(entry.day), entry.tally), (entry.day, entry.tally)
    body = mask(storable(" ".join(text.split())))
    return Event(id, OBSERVED, DreamNarrated(*narrated), cause.at, cause.actor, tuple(sources), body=body)


def fault_of(text: str, entry: Entry, names: Collection[str]) -> str | None:
    """Why a narrative cannot stand, without quoting it."""
    if not text.strip() or len(text) > _LONGEST:
        return f"It is empty, or longer than {_LONGEST:,} characters."
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", " it ", text, flags=re.IGNORECASE)
    tokens = _TOKEN.findall(text)
    if any(number not in entry.counts.values() for number in _numbers(tokens)):
        return "It holds a number that the night's events lack."
    openers = _OPENERS | set(_TOKEN.findall(entry.summary.lower()))
    for before, token in zip([".", *tokens], tokens, strict=False):
        opens = before in ".!?" and token.istitle() and token.lower() in openers
        if token.isalpha() and not (token.isascii() and (token.islower() or token == "I" or opens)):
            return "It holds a name that the night's events lack."
    return None


def _numbers(tokens: Sequence[str]) -> list[int | None]:
    """None for an amount that cannot be a count."""
    found: list[int | None] = []
    before = ""
    for token in map(str.lower, tokens):
        if token in _VALUES and before in _TENS.split() and _VALUES[token] < 10:
            found[-1] = _VALUES[before] + _VALUES[token]
        elif token in _VALUES:
            found.append(_VALUES[token])
        elif re.fullmatch(r"\d+|\d{1,3}(,\d{3})+", token):
            found.append(int(token.replace(",", "")))
        elif token[0].isnumeric() or token in _UNCHECKABLE:
            found.append(None)
        before = token
    return found
