"""Texts of arguments, and the patterns that a policy looks for in them. All are RE2's, so none backtracks."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import unquote

import re2

from mindscape.domain.control.policy.shell import Script, read_script
from mindscape.domain.control.policy.source import Entry

_LARGEST = 5000
"""Instructions of one compiled pattern."""
_MOST_STEPS = 200_000_000
"""A text's length times the instructions that look at it, which bounds the work at its worst."""
_LONGEST_SCRIPT = 200_000
_MOST_COMMANDS = 5000
_LONGEST_PATH = 8192

_SHELL_KEYS = frozenset({"command", "cmd"})
_WILD = re.compile(r"(\*\*/|\*+|\?)")
_ORIGIN = re.compile(r"[a-z]{1,20}://[^/]*", re.IGNORECASE)


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    return options


def glob_pattern(glob: str) -> str:
    wild = {"**/": "(?:.*/)?", "?": "."}
    pieces = enumerate(_WILD.split(glob))
    return "".join(wild.get(piece, ".*") if odd % 2 else re2.escape(piece) for odd, piece in pieces)


class Patterns:
    """All those of one argument, which are looked for in one pass however many gates there are."""

    def __init__(self, key: str) -> None:
        self.is_shell = key.lower() in _SHELL_KEYS
        self._set = re2.Set.SearchSet(_options())
        self._numbers: dict[str, int] = {}
        self._size = 1
        self._last: Entry | None = None

    def add(self, pattern: str, entry: Entry) -> int:
        if pattern not in self._numbers:
            try:
                size = re2.compile(pattern, _options()).programsize
            except re2.error as error:
                problem = error.args[0].decode(errors="replace")[:120]
                raise entry.mistake(
                    f"RE2 cannot read this pattern: {problem}. It has no lookaround and no backreferences."
                ) from None
            if size > _LARGEST:
                raise entry.mistake("This pattern is too large. Repeat less, or split it.")
            self._numbers[pattern] = self._set.Add(pattern)
            self._size, self._last = self._size + size, entry
        return self._numbers[pattern]

    def close(self) -> None:
        if self._last is None:
            return
        with suppress(re2.error):
            if self._size <= 20 * _LARGEST:
                self._set.Compile()
                return
        raise self._last.mistake("The patterns on this argument are too large together. Split the policy.")

    def can_read(self, text: str) -> bool:
        return len(text) * self._size <= _MOST_STEPS

    def found_in(self, text: str) -> frozenset[int]:
        return frozenset(self._set.Match(text.encode(errors="replace")) or ())


class Text:
    """One argument's value, with what was found in each way of reading it."""

    def __init__(self, text: str, patterns: Patterns) -> None:
        self.text = text
        self._patterns = patterns

    @cached_property
    def script(self) -> Script:
        return read_script(self.text)

    @cached_property
    def is_readable(self) -> bool:
        return self._patterns.can_read(self.text) and (not self._patterns.is_shell or self.is_script)

    @cached_property
    def is_script(self) -> bool:
        """It is short enough to be read as one."""
        return len(self.text) <= _LONGEST_SCRIPT and len(self.script.commands) <= _MOST_COMMANDS

    @cached_property
    def _segments(self) -> tuple[str, list[str]]:
        if self._patterns.is_shell or len(self.text) > _LONGEST_PATH or "\n" in self.text.strip():
            return "", []
        path = unquote(self.text.strip()).replace("\\", "/")
        origin = found[0] if (found := _ORIGIN.match(path)) else ""
        return origin, path[len(origin) :].split("/")

    @cached_property
    def _path(self) -> str:
        origin, segments = self._segments
        path = "/".join(segments)
        return origin + (path and posixpath.normpath(path).replace("//", "/"))

    @cached_property
    def escapes(self) -> bool:
        """It is a path that climbs out of wherever it starts, so it could name any file."""
        return self._path == ".." or self._path.startswith("../")

    @cached_property
    def _commands(self) -> list[frozenset[int]]:
        lines = {" ".join(command.words) for command in self.script.commands}
        return [self._patterns.found_in(line) for line in lines]

    @cached_property
    def whole(self) -> frozenset[int]:
        return self._patterns.found_in(self.text)

    @cached_property
    def surely(self) -> frozenset[int]:
        """The patterns that hold of all of it, however it is read."""
        if self._patterns.is_shell:
            words = [word for command in self.script.commands for word in command.words]
            if not self.script.is_plain or not words or any(".." in word.split("/") for word in words):
                return frozenset()
            alone = len(self.script.commands) == 1 and "\n" not in self.text.strip()
            return self.whole if alone else frozenset.intersection(*self._commands)
        if "\n" in self.text or "\r" in self.text or self.escapes:
            return frozenset()
        return self.whole & self._patterns.found_in(self._path) if ".." in self._segments[1] else self.whole

    @cached_property
    def possibly(self) -> frozenset[int]:
        """Those that hold of some part of it, or of another spelling."""
        if self._patterns.is_shell:
            return self.whole.union(*self._commands)
        is_respelt = self._path and self._path != self.text
        return self.whole | self._patterns.found_in(self._path) if is_respelt else self.whole
