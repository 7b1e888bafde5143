"""Finding a text in stored content, however deep in JSON it lies, and knowing it again once it is gone."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mindscape.domain.erasure import ContentBarred
from mindscape.domain.text import preview, storable
from mindscape.domain.workspaces import keyed_id

_DISTINCT = 12
"""A text of fewer characters, spaces aside, may turn up within another by chance."""

_PASSAGE = 20
_SHORT = "~"
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]')
_ESCAPE_LEVELS = 6
_PLAIN = (("\u2018", "'"), ("\u2019", "'"), ("“", '"'), ("”", '"'))
_VARYING = re.compile("[sS]{2,}|[ßẞ\u2018\u2019“”]")
_PARAGRAPH = re.compile(r"\n\s*\n")
_STRUCTURE = re.compile(r"(?:^|[._])(?:role|type|kind|reasons?|status|id|name|mode|system|model)$")


def compact(text: str) -> str:
    return "".join(text.split())


def _parsed(text: str) -> Any:
    if text.startswith(("{", "[", '"')):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            pass
    return text


def texts_in(content: str | None) -> Iterator[str]:
    """Each text of a label or a body, and each within those that are JSON themselves. No roles or ids."""
    pending: list[Any] = [_parsed(content or "")]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += (item for key, item in value.items() if not _STRUCTURE.search(key))
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, str) and value.strip():
            yield storable(value)
            if (inner := _parsed(value)) is not value:
                pending.append(inner)


def _readings(text: str) -> Iterator[str]:
    """As it stands, and after each level of escapes. A preview is cut short, so it cannot be parsed."""
    for _ in range(_ESCAPE_LEVELS):
        yield text
        text, escapes = _ESCAPE.subn(lambda escape: str(json.loads(f'"{escape[0]}"')), text)
        if not escapes:
            return


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFC", text.casefold())
    for curly, straight in _PLAIN:
        text = text.replace(curly, straight)
    return " ".join(text.split())


def spellings(word: str) -> list[str]:
    """A database folds case only as far as its locale goes, and never composes accents."""
    if word.isascii():
        return [word]
    cases = (word, word.lower(), word.upper(), word.capitalize())
    return sorted({unicodedata.normalize(form, each) for each in cases for form in ("NFC", "NFD")} | {"\\u"})


class Sought:
    """A text that the owner typed. Case, escapes, and forms of accents, quotes and spaces do not count."""

    def __init__(self, text: str) -> None:
        self._folded = _folded(text)
        steady = _VARYING.sub(" ", unicodedata.normalize("NFC", text))
        words = set(re.findall(r"[A-Za-z0-9]+|[^\0-\x7f\s]+", steady))
        self.words: list[str] = sorted(words, key=len, reverse=True)[:4]
        """Content that holds the text has each of these, in one of its `spellings`."""

    def is_in(self, text: str) -> bool:
        return any(self._folded in _folded(reading) for reading in _readings(text))

    def is_in_content(self, content: str | None, *, structured: bool) -> bool:
        """The names of a label's or a body's own fields are not content."""
        value = _parsed(content or "") if structured else content or ""
        if not isinstance(value, dict):
            return self.is_in(content or "")
        return self.is_in(json.dumps(list(value.values()), ensure_ascii=False))

    def excerpt(self, content: str | None) -> str | None:
        for reading in reversed(list(_readings(content or ""))):
            line = " ".join(reading.split())
            if (start := _folded(line).find(self._folded)) >= 0:
                return preview(f"…{line[start - 30 :]}" if start > 30 else line)
        return None


class Spoken:
    """Messages, to be found whole or as previews in the spans around them."""

    def __init__(self, texts: Iterable[str]) -> None:
        texts = list(texts)
        self._equal = {compact(form) for text in texts for form in (text, preview(text) or text)}
        self._within = [whole for whole in set(map(compact, texts)) if len(whole) >= _DISTINCT]

    def are_in(self, texts: Iterable[str]) -> bool:
        found = set(map(compact, texts))
        joined = "\0".join(found)
        return not self._equal.isdisjoint(found) or any(whole in joined for whole in self._within)


def place_of(workspace_key: bytes, run_id: str | None, service: str = "", user_key: str | None = None) -> str:
    name = f"run\0{run_id}" if run_id else f"user\0{service}\0{user_key or ''}"
    return keyed_id(workspace_key, "place", name)


def fingerprint(workspace_key: bytes, place: str, text: str) -> str:
    words = compact(text)
    id = keyed_id(workspace_key, "fingerprint", f"{place}\0{words}")[:16]
    return id if len(words) >= _PASSAGE else f"{_SHORT}{id}"


def _paragraphs(text: str) -> list[str]:
    return _PARAGRAPH.split(text.strip())


def fingerprints(workspace_key: bytes, place: str, text: str) -> set[str]:
    """One witness has a streamed reply whole, another in pieces, and a hook only its end."""
    *others, last = _paragraphs(text)
    passages = (text, last, *(each for each in others if len(compact(each)) >= _PASSAGE))
    return {fingerprint(workspace_key, place, passage) for passage in passages}


@dataclass(frozen=True)
class Bars:
    """All that was erased from one place, each with the time of its erasure in nanoseconds."""

    workspace_key: bytes
    place: str
    barrings: Sequence[tuple[ContentBarred, int]]

    def _after(self, position: int) -> list[tuple[ContentBarred, int]]:
        """An erasure has itself dealt with what it searched."""
        return [(barred, at_ns) for barred, at_ns in self.barrings if position > barred.searched]

    def cover(self, position: int, start_ns: int) -> bool:
        return any(barred.whole and start_ns <= at_ns for barred, at_ns in self._after(position))

    def concern(self, position: int) -> bool:
        return bool(self._after(position))

    def hold(self, position: int, start_ns: int | None, texts: Iterable[str]) -> bool:
        """A few words said after an erasure are said anew. Give no start where history is repeated."""
        if not (barrings := self._after(position)):
            return False
        passages = {passage for text in texts for passage in (text, *_paragraphs(text))}
        found = {fingerprint(self.workspace_key, self.place, passage) for passage in passages}
        long = {each for each in found if not each.startswith(_SHORT)}
        return any(
            not (found if start_ns is None or start_ns <= at_ns else long).isdisjoint(barred.fingerprints)
            for barred, at_ns in barrings
        )

    def name(self, position: int, text: str) -> bool:
        """Whether just this text was erased."""
        if not (barrings := self._after(position)):
            return False
        own = fingerprint(self.workspace_key, self.place, text)
        return any(own in barred.fingerprints for barred, _ in barrings)
