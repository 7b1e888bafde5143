"""YAML as a tree whose every entry knows its line, so that each mistake can name it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, TypeVar

import yaml

from mindscape.domain.errors import Refused
from mindscape.domain.text import storable

T = TypeVar("T")

MOST_CHARACTERS = 256_000
_MOST_ENTRIES = 50_000
_DEEPEST = 24

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NUMBER = re.compile(r"[-+]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?", re.ASCII)
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_DURATION = re.compile(r"(\d{1,9}) ?([smhdw])", re.ASCII)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

Scalar = str | Decimal | bool | None


class Mistake(Refused):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"Line {line}: {problem}", field="text")
        self.line, self.problem = line, problem


def as_number(text: str) -> Decimal | None:
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _suggestion(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word[:80].lower(), known, 1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."


@dataclass(frozen=True)
class Entry:
    """Each accessor gives what it is named for, or raises a `Mistake` at this line."""

    line: int
    key: str
    """What it stands under, for messages."""
    value: "str | list[Entry] | dict[str, Entry]"
    quoted: bool = False

    def mistake(self, problem: str) -> Mistake:
        return Mistake(self.line, problem)

    def _must_be(self, what: str) -> Mistake:
        given = {list: "a list", dict: "a mapping"}.get(type(self.value)) or repr(str(self.value)[:40])
        return self.mistake(f"{self.key[:80]!r} must be {what}, not {'empty' if self.is_empty else given}.")

    @property
    def is_empty(self) -> bool:
        return isinstance(self.value, str) and self.scalar() is None

    def mapping(self, keys: Collection[str] | None = None, required: Collection[str] = ()) -> "Fields":
        """With `keys`, any other key is a mistake."""
        found = {} if self.is_empty else self.value
        if not isinstance(found, dict):
            raise self._must_be("a mapping of keys to values")
        for key, entry in found.items():
            if keys is not None and key not in keys:
                raise entry.mistake(f"The key {key[:80]!r} is unknown here. {_suggestion(key, keys)}")
        for key in required:
            if key not in found:
                raise self.mistake(f"This entry of {self.key[:80]!r} needs the key {key!r}.")
        return found

    def items(self) -> "list[Entry]":
        if self.is_empty:
            return []
        if not isinstance(self.value, list):
            raise self._must_be("a list, with a dash before each entry")
        return self.value

    def one_or_more(self) -> "list[Entry]":
        if self.value == []:
            raise self.mistake(f"The list under {self.key[:80]!r} is empty, so it would match nothing.")
        return self.value if isinstance(self.value, list) else [self]

    def scalar(self) -> Scalar:
        """Only true, false, null and decimal numbers are special: `no` and `1:30` stay text."""
        if not isinstance(self.value, str):
            raise self._must_be("a single value")
        if self.quoted:
            return self.value
        number = as_number(self.value)
        return _CONSTANTS.get(self.value.lower(), self.value) if number is None else number

    def text(self) -> str:
        if not isinstance(self.value, str) or self.is_empty or not self.value.strip():
            raise self._must_be("text")
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, str) or not isinstance(found := self.scalar(), bool):
            raise self._must_be("true or false")
        return found

    def number(self) -> Decimal:
        if not isinstance(self.value, str) or (found := as_number(self.value)) is None:
            raise self._must_be("a number")
        return found

    def whole(self, least: int, most: int) -> int:
        found = as_number(self.value) if isinstance(self.value, str) else None
        if found is None or not least <= found <= most or found != int(found):
            raise self._must_be(f"a whole number from {least} to {most}")
        return int(found)

    def seconds(self, most: int) -> int:
        found = _DURATION.fullmatch(self.value) if isinstance(self.value, str) else None
        if found is None or not 0 < (seconds := int(found[1]) * _SECONDS[found[2]]) <= most:
            raise self._must_be(f"a time such as 90s, 15m, 4h or 2d, of at most {most // _SECONDS['d']}d")
        return seconds

    def choice(self, options: Mapping[str, T]) -> T:
        """The keys of `options` are in lower case, and the file's word may be in any."""
        if (word := self.text().lower()) not in options:
            raise self.mistake(f"{self.key!r} cannot be {self.text()[:40]!r}. {_suggestion(word, options)}")
        return options[word]


Fields = dict[str, Entry]


def read_source(text: str) -> Entry:
    if len(text) > MOST_CHARACTERS:
        raise Mistake(
            text.count("\n", 0, MOST_CHARACTERS) + 1,
            f"A policy has at most {MOST_CHARACTERS:,} characters. Split it into several, each with a name.",
        )
    if odd := yaml.reader.Reader.NON_PRINTABLE.search(text):
        line = text.count("\n", 0, odd.start()) + 1
        raise Mistake(line, f"YAML does not allow the character U+{ord(odd[0]):04X}.")
    try:
        return _Builder(yaml.parse(text, _LOADER)).document()
    except yaml.MarkedYAMLError as error:
        # What was left open is only noticed further down.
        begun, noticed = error.context_mark, error.problem_mark
        line = min(noticed.line + 1 if noticed else 1, text.rstrip().count("\n") + 1)
        context = f", {error.context} that begins on line {begun.line + 1}" if begun else ""
        remedy = " Put text that starts with > or | in quotes." if "block scalar" in context else ""
        raise Mistake(line, f"This is not YAML: {error.problem}{context}.{remedy}") from None


class _Builder:
    """From the parser's events, so that nothing is constructed and an alias is measured before it is used."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Entry, int, int]] = {}
        self._size = 0
        self._reached = 0

    def document(self) -> Entry:
        next(self._events)
        if isinstance(next(self._events), yaml.StreamEndEvent):
            return Entry(1, "policy", "")
        root = self._entry(next(self._events), "policy", 0)
        next(self._events)
        if not isinstance(rest := next(self._events), yaml.StreamEndEvent):
            raise Mistake(rest.start_mark.line + 1, "A second document begins here. A file holds one policy.")
        return root

    def _entry(self, event: Any, key: str, depth: int, line: int | None = None) -> Entry:
        line = line or event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Mistake(line, f"No anchor above is named {event.anchor[:40]!r}. Is it text? Quote it.")
            entry, size, height = self._anchors[event.anchor]
            self._grow(size, depth + height, line)
            return Entry(line, key, entry.value, entry.quoted)
        if event.tag is not None:
            raise Mistake(line, "A policy has no tags. Put text that starts with ! in quotes.")
        before, reached, self._reached = self._size, self._reached, 0
        self._grow(1, depth, line)
        if isinstance(event, yaml.ScalarEvent):
            self._grow(len(event.value) // 20, depth, line)
            entry = Entry(line, key, storable(event.value), bool(event.style))
        elif isinstance(event, yaml.SequenceStartEvent):
            entry = Entry(line, key, [self._entry(item, key, depth + 1) for item in self._inside()])
        else:
            entry = Entry(line, key, self._fields(depth + 1))
        if event.anchor is not None:
            self._anchors[event.anchor] = (entry, self._size - before, self._reached - depth)
        self._reached = max(reached, self._reached)
        return entry

    def _grow(self, size: int, depth: int, line: int) -> None:
        self._size, self._reached = self._size + size, max(self._reached, depth)
        if self._size > _MOST_ENTRIES:
            raise Mistake(line, f"With its aliases written out, this has over {_MOST_ENTRIES:,} entries.")
        if depth > _DEEPEST:
            raise Mistake(line, f"This is nested more than {_DEEPEST} deep.")

    def _inside(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _fields(self, depth: int) -> Fields:
        fields: Fields = {}
        for event in self._inside():
            name = self._entry(event, "key", depth)
            if (key := name.text()) in fields:
                raise name.mistake(f"The key {key[:80]!r} is on line {fields[key].line} already.")
            fields[key] = self._entry(next(self._events), key, depth, name.line)
        return fields
