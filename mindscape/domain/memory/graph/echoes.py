"""Text that comes back. A scope keeps a keyed digest of each sentence, and knows it when it is quoted."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import combinations, pairwise

_RECALLED = re.compile(r"<mindscape-recall\b[^<>]*>.*?(?:</mindscape-recall>|\Z)", re.DOTALL | re.IGNORECASE)
_END = re.compile(r"(?<![.!?…])[.!?…]++(?=[\"'”’)\]*_]*(?:\s|\Z))|[\n。！？]")  # noqa: RUF001
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_FIRST_PERSON = frozenset({"i", "me", "my", "we", "our"})
_CLOSING = frozenset('"”»)]')
_OPENING = frozenset('"“«:')
_PAUSE = re.compile(r"[,;:(\[|\u2013\u2014]| - ")

_SHORTEST = 2
_SHORTEST_QUOTED = 3
_LONGEST_QUOTED = 60
_MOST_CLOSINGS = 4
_MOST_PAUSES = 6

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Sentence:
    digests: tuple[int, ...]
    runs: list[tuple[int, Stretch]]
    """The whole of it first, then each run of its words that could be another sentence quoted."""


@dataclass(frozen=True)
class Echoes:
    stretches: list[Stretch]
    """In order, and apart."""
    fresh: tuple[int, ...]
    """The digests of the sentences that the scope has not seen."""

    def cover(self, start: int, end: int) -> bool:
        """Whether most of these characters have been said before."""
        near = self.stretches[max(0, bisect_left(self.stretches, (start,)) - 1) :]
        near = near[: bisect_left(near, (end,))]
        return 2 * sum(max(0, min(end, last) - max(start, first)) for first, last in near) > end - start


class Wording:
    def __init__(self, text: str, key: bytes, scope: str, speaker: str | None) -> None:
        """`speaker` is a named person, whose "I live here" is news even if another has said the same."""
        self._speaker = speaker
        self._hash = blake2b(f"sentence\0{scope}\0".encode(), digest_size=8, key=key[:64])
        self._recalled = [found.span() for found in _RECALLED.finditer(text)]
        own = _RECALLED.sub(lambda found: "\n".ljust(len(found[0])), text)
        self._sentences = list(self._sentences_of(own))

    @property
    def digests(self) -> set[int]:
        quoted = {digest for sentence in self._sentences for digest, _ in sentence.runs}
        return quoted | {digest for sentence in self._sentences for digest in sentence.digests}

    def echoes(self, known: Container[int]) -> Echoes:
        found = [stretch for each in self._sentences for digest, stretch in each.runs if digest in known]
        stretches: list[Stretch] = []
        for start, end in sorted([*found, *self._recalled]):
            if stretches and start <= stretches[-1][1]:
                stretches[-1] = (stretches[-1][0], max(end, stretches[-1][1]))
            else:
                stretches.append((start, end))
        fresh = dict.fromkeys(d for each in self._sentences for d in each.digests if d not in known)
        return Echoes(stretches, tuple(fresh))

    def _sentences_of(self, text: str) -> Iterator[Sentence]:
        start = 0
        for end in [*(found.end() for found in _END.finditer(text)), len(text)]:
            found = list(_WORD.finditer(text, start, end))
            if len(found) >= _SHORTEST:
                # A question is not the statement that has its words.
                yield self._sentence(text, found, "?" * (text[end - 1] == "?"))
            start = end

    def _sentence(self, text: str, found: list[re.Match[str]], mood: str) -> Sentence:
        words, count = [word[0].casefold() for word in found], len(found)
        closings = [n for n, word in enumerate(found[:-1], 1) if text[word.end()] in _CLOSING]
        places = [(0, count)] + [
            (first, last)
            for last in (*closings[:_MOST_CLOSINGS], count)
            for first in range(max(int(last == count), last - _LONGEST_QUOTED), last - _SHORTEST_QUOTED + 1)
        ]
        # What recalled it may have put something after it: a score, a date, "as I recall".
        gaps = ["", *(text[one.end() : other.start()] for one, other in pairwise(found))]
        pauses = [n for n, gap in enumerate(gaps) if _PAUSE.search(gap)][:_MOST_PAUSES]
        places += [(a, b) for a, b in combinations((0, *pauses), 2) if b - a >= _SHORTEST_QUOTED]
        runs = []
        for first, last in places:
            digest = self._digest(" ".join(words[first:last]) + mood * (last == count))
            quoted = first > 0 and not _OPENING.isdisjoint(gaps[first])
            if self._speaker and not quoted and not _FIRST_PERSON.isdisjoint(words[first:last]):
                digest = self._digest(f"{self._speaker}\0{digest}")
            runs.append((digest, (found[first].start(), found[last - 1].end())))
        anyones = self._digest(" ".join(words) + mood)
        return Sentence(tuple(dict.fromkeys((anyones, runs[0][0]))), runs)

    def _digest(self, words: str) -> int:
        digest = self._hash.copy()
        digest.update(words.encode())
        return int.from_bytes(digest.digest(), signed=True)
