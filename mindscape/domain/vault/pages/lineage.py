"""What a new passage has in common with earlier ones: those that it replaces, and those that were erased."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Set

from mindscape.domain.vault.pages.sentences import fingerprints, without
from mindscape.domain.vault.pages.shelf import Shelf

_TELLING = 5
"""A sentence of so many words does not turn up in another note by chance."""


class Kin:
    """Some of a shelf's leaves, by their sentences."""

    def __init__(self, shelf: Shelf, keys: Iterable[str]) -> None:
        self._leaves = shelf.leaves
        self._holding: defaultdict[int, list[str]] = defaultdict(list)
        for key in keys:
            for sentence in shelf.leaves[key][1].sentences:
                self._holding[sentence].append(key)

    def __contains__(self, sentence: int) -> bool:
        return sentence in self._holding

    def pages_with(self, sentence: int) -> set[str]:
        return {self._leaves[key][0] for key in self._holding.get(sentence, ())}

    def of(self, page: str, sentences: Collection[int]) -> list[str]:
        """Those of the page that share a sentence, and any that has most of its sentences among these."""
        shared = Counter(key for sentence in sentences for key in self._holding.get(sentence, ()))
        found = ((key, count, *self._leaves[key]) for key, count in shared.items())
        return [key for key, count, own, leaf in found if own == page or 2 * count >= len(leaf.sentences)]


class Bars:
    """Keeps erased sentences out, though the file still has them. One that memory holds anyway may pass."""

    def __init__(self, shelf: Shelf, erased: Set[str], key: bytes) -> None:
        self._shelf, self._key = shelf, key
        self._erased = Kin(shelf, erased)
        self._held = Kin(shelf, shelf.leaves.keys() - erased) if erased else None

    def admitted(self, page: str, text: str) -> str:
        if (held := self._held) is None:
            return text
        alike = self._erased.of(page, fingerprints(text, self._key))
        suspect = {sentence for key in alike for sentence in self._shelf.leaves[key][1].sentences}

        def is_barred(sentence: int, words: int) -> bool:
            if page in self._erased.pages_with(sentence):
                return page not in held.pages_with(sentence)
            return (
                sentence in self._erased
                and sentence not in held
                and (sentence in suspect or words >= _TELLING)
            )

        return without(text, self._key, is_barred)
