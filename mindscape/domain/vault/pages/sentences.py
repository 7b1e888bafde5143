"""Fingerprints of a note's sentences, by which it is known again after an edit, a move or an erasure."""

import re
from collections.abc import Callable, Iterator
from hashlib import blake2b

_SENTENCE = re.compile(r"\S(?:[^\n]*?[.!?](?= )|[^\n]*)")
_WORD = re.compile(r"\w+|[^\x00-\x7f\s]")
_FRAME = re.compile(r"(```|~~~).*|[\w-]+:\s*")
"""A fence, or a property's bare name. It says nothing, and the lines around it need it."""


def _sentences(text: str, key: bytes) -> Iterator[tuple[re.Match[str], int, int]]:
    """Each with its fingerprint, and how many words it has."""
    for found in _SENTENCE.finditer(text):
        if not _FRAME.fullmatch(found[0]) and (words := _WORD.findall(found[0].casefold())):
            digest = blake2b(" ".join(words).encode(), digest_size=6, key=key[:64], person=b"page")
            yield found, int.from_bytes(digest.digest()), len(words)


def fingerprints(text: str, key: bytes) -> tuple[int, ...]:
    return tuple(dict.fromkeys(fingerprint for _, fingerprint, _ in _sentences(text, key)))


def without(text: str, key: bytes, is_barred: Callable[[int, int], bool]) -> str:
    """`is_barred` gets a sentence's fingerprint and its number of words."""
    kept, start = [], 0
    for found, fingerprint, words in _sentences(text, key):
        if is_barred(fingerprint, words):
            kept.append(text[start : found.start()])
            start = found.end()
    return "".join([*kept, text[start:]])
