"""Which live fragments a finished conversation repeats. Ids and boundaries differ, and so may some words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from mindscape.domain.masking import mask

_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_SURE, _LIKELY = 0.85, 0.6
_TELLING_WORDS = 5
_MOST_WORDS = 400
_MOST_PLACES = 200
_SLACK_WORDS = 4
_SLACK_SECONDS = 1


class Said(NamedTuple):
    text: str
    start: float
    end: float


class Heard(NamedTuple):
    said: Said
    talk: int
    meanwhile: bool
    """It was said while the conversation went on, by the clock."""


class _Match(NamedTuple):
    share: float
    parts: frozenset[int]


def _words(text: str) -> list[str]:
    return _WORD.findall(mask(text).casefold().replace("'", "").replace("\u2019", ""))


class Transcript:
    def __init__(self, parts: Sequence[Said]) -> None:
        self._parts = parts
        self._words: list[str] = []
        self._part_of: list[int] = []
        self._begins = [0]
        self._places: dict[str, list[int]] = defaultdict(list)
        for number, part in enumerate(parts):
            words = _words(part.text)
            self._words += words
            self._part_of += [number] * len(words)
            self._begins.append(len(self._words))
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def repeated(self, heard: Sequence[Heard]) -> dict[int, frozenset[int]]:
        """For each that it repeats, by its place, the parts that do.

        "Yes" proves nothing alone: it counts only if the clock agrees, or another of its conversation does.
        """
        matches, sure = [], set()
        for it in heard:
            words = _words(it.said.text)[:_MOST_WORDS]
            best = self._beside(words, it.said)
            telling = best.share >= _SURE
            if not telling:
                best = max(best, self._anywhere(words), key=lambda match: match.share)
                telling = best.share >= _SURE and len(words) >= _TELLING_WORDS
            matches.append(best)
            if telling:
                sure.add(it.talk)
        return {
            place: match.parts
            for place, (it, match) in enumerate(zip(heard, matches, strict=True))
            if match.share >= _LIKELY and (it.meanwhile or it.talk in sure)
        }

    def _beside(self, words: list[str], said: Said) -> _Match:
        since, until = said.start - _SLACK_SECONDS, said.end + _SLACK_SECONDS
        near = [n for n, part in enumerate(self._parts) if part.start <= until and since <= part.end]
        first, last = (self._begins[near[0]], self._begins[near[-1] + 1]) if near else (0, 0)
        return self._within(words, first, min(last, first + 4 * _MOST_WORDS))

    def _anywhere(self, words: list[str]) -> _Match:
        starts = Counter(
            place - n for n, word in enumerate(words) for place in self._places.get(word, ())[:_MOST_PLACES]
        )
        first = starts.most_common(1)[0][0] if starts else 0
        return self._within(words, max(0, first - _SLACK_WORDS), first + len(words) + _SLACK_WORDS)

    def _within(self, words: list[str], first: int, last: int) -> _Match:
        blocks = SequenceMatcher(None, words, self._words[first:last], autojunk=False).get_matching_blocks()
        found = [self._part_of[first + block.b + n] for block in blocks for n in range(block.size)]
        return _Match(len(found) / max(1, len(words)), frozenset(found))
