"""Which deeds a rule is about: by agent, action, tool and arguments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import lru_cache
from typing import Any

from mindscape.domain.control.policy.conditions import (
    MISSING,
    NO,
    PARTLY,
    UNREADABLE,
    YES,
    Answer,
    Condition,
    of_each,
    read_condition,
)
from mindscape.domain.control.policy.patterns import Patterns, Text
from mindscape.domain.control.policy.source import Entry, Fields
from mindscape.domain.text import MAX_NAME

_MOST_ITEMS = 1000
_UNREADABLE = object()


@dataclass(frozen=True)
class Names:
    globs: tuple[str, ...] = ("*",)
    negated: bool = False

    def match(self, name: str) -> Answer:
        return _named(self.globs, self.negated, name)

    def __str__(self) -> str:
        return f"{'not ' if self.negated else ''}{', '.join(self.globs)}"


ANY = Names()


@lru_cache(maxsize=20_000)
def _named(globs: tuple[str, ...], negated: bool, name: str) -> Answer:
    # fnmatch's translation does not backtrack over a star.
    pattern = "|".join(translate(glob.replace("[", "[[]")) for glob in globs)
    if re.match(pattern, name):
        return NO if negated else YES
    if re.match(pattern, name.strip(), re.IGNORECASE):
        return PARTLY
    return YES if negated else NO


def read_names(entry: Entry | None) -> Names:
    if entry is None:
        return ANY
    negated = isinstance(entry.value, dict)
    items = (entry.mapping(["not"], ["not"])["not"] if negated else entry).one_or_more()
    for item in items:
        if len(item.text()) > MAX_NAME or not item.text().isprintable():
            raise item.mistake(f"A name has at most {MAX_NAME} printable characters.")
    return Names(tuple(item.text().strip() for item in items), negated)


@dataclass(frozen=True, eq=False)
class Argument:
    """A place within a deed's arguments. A policy has one for each that it names."""

    path: tuple[str, ...]
    patterns: Patterns

    def __str__(self) -> str:
        return ".".join(self.path)


class Arguments:
    """A deed's, each looked up and read once."""

    def __init__(self, value: Any) -> None:
        self._value = value
        self._found: dict[Argument, list[Any]] = {}

    def answer(self, argument: Argument, condition: Condition) -> Answer:
        if (values := self._found.get(argument)) is None:
            values = self._found[argument] = self._read(argument)
        return condition(values[0]) if len(values) == 1 else of_each(map(condition, values))

    def _read(self, argument: Argument) -> list[Any]:
        values = list(_reach(self._value, argument.path))
        texts = [value for value in values if isinstance(value, str)]
        if len(values) > _MOST_ITEMS or (len(texts) > 1 and not argument.patterns.can_read("".join(texts))):
            return [_UNREADABLE]
        return [Text(value, argument.patterns) if isinstance(value, str) else value for value in values]


def _reach(value: Any, path: Sequence[str]) -> Iterator[Any]:
    if not path:
        yield value
    elif value is None:
        yield MISSING
    elif path[0] == "*" and isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _reach(item, path[1:])
    elif isinstance(value, dict):
        # A key may have dots of its own, and then both ways of reading the path count.
        keys = {cut: key for cut in range(1, len(path) + 1) if (key := ".".join(path[:cut])) in value}
        for cut, key in keys.items():
            yield from _reach(value[key], path[cut:])
        if not keys:
            yield MISSING
    elif isinstance(value, list | tuple) and path[0].isdecimal() and len(path[0]) < 9:
        yield from _reach(value[int(path[0])], path[1:]) if int(path[0]) < len(value) else [MISSING]
    else:
        yield _UNREADABLE


@dataclass(frozen=True, eq=False)
class Match:
    agent: Names
    action: Names
    tool: Names | None
    tests: tuple[tuple[Argument, Condition], ...]
    wording: tuple[str, ...]
    """Each thing that it asks, as the file has it."""

    def of_caller(self, agent: str, tool: str | None) -> Answer:
        answer = YES if self.agent is ANY else self.agent.match(agent)
        if self.tool is None:
            return answer
        return NO if tool is None else min(answer, self.tool.match(tool))

    def of_call(self, agent: str, tool: str | None, arguments: Arguments) -> Answer:
        """For all but the action."""
        answer = self.of_caller(agent, tool)
        for argument, condition in self.tests:
            if answer is NO:
                break
            answer = min(answer, arguments.answer(argument, condition))
        return answer

    def unread(self, arguments: Arguments) -> list[str]:
        return [str(place) for place, test in self.tests if arguments.answer(place, test) is UNREADABLE]


class MatchReader:
    """For one policy, whose rules share their arguments' patterns."""

    KEYS = ("agent", "action", "tool", "arguments")

    def __init__(self) -> None:
        self._arguments: dict[str, Argument] = {}

    def read(self, fields: Fields) -> Match:
        asked = fields["arguments"].mapping() if "arguments" in fields else {}
        if "arguments" in fields and not asked:
            raise fields["arguments"].mistake("'arguments' names no argument. Name one, or leave it out.")
        if asked and "action" not in fields and "tool" not in fields:
            raise fields["arguments"].mistake(
                "Name the 'tool' or the 'action' that has these arguments: "
                "a gate also holds where an argument is missing."
            )
        tests = [(place := self._argument(e), read_condition(e, place.patterns)) for e in asked.values()]
        named = [fields[key] for key in self.KEYS[:3] if key in fields]
        return Match(
            read_names(fields.get("agent")),
            read_names(fields.get("action")),
            read_names(fields["tool"]) if "tool" in fields else None,
            tuple(tests),
            tuple(f"{entry.key}: {_worded(entry)}" for entry in (*named, *asked.values())),
        )

    def _argument(self, entry: Entry) -> Argument:
        path = tuple(entry.key.split("."))
        if not all(path) or len(path) > 16:
            raise entry.mistake("An argument's path has 1 to 16 keys between dots, such as items.*.price.")
        if entry.key not in self._arguments:
            last = next((key for key in reversed(path) if key != "*"), "")
            self._arguments[entry.key] = Argument(path, Patterns(last))
        return self._arguments[entry.key]

    def close(self) -> None:
        for argument in self._arguments.values():
            argument.patterns.close()


def _worded(entry: Entry) -> str:
    if isinstance(entry.value, list):
        return " or ".join(map(_worded, entry.value))
    if isinstance(entry.value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {_worded(item)}" for key, item in entry.value.items())
    return entry.value
