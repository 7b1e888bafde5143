"""The simple commands in a line of shell, as far as they can be told without running it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

_LONGEST = 50_000
_DEEPEST = 6

_BARE = re.compile(r"[^\s\\'\"`$;&|()<>]+")
_QUOTED = re.compile(r"[^\\\"`$]+")
_ANSI = re.compile(r"\$'((?>[^'\\]|\\.)*+)'", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:[nt'\\]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2})")
_HERE = re.compile(r"<<-?[ \t]*(['\"\\]?)([A-Za-z_][\w.-]*)['\"]?")
_HARMLESS = re.compile(r"(?:>&[12]|&?> ?/dev/null)(?![^\s;&|)])")
_REDIRECTION = re.compile(r"&>>?|[<>]+[&|]?")
_BREAK = re.compile(r"[;&|()`\n]")
_UNQUOTED = str.maketrans("", "", "'\"\\")

_INTERPRETERS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "fish", "eval", "ssh", "su", "watch", "trap"})
_INERT = frozenset({"echo", "printf", "grep", "rg", "cat", "ls", "man", "which", "head", "tail", "cd"})
"""They run none of their arguments. Any other program might, as sudo, env and xargs do."""


def _program(word: str) -> str:
    return word.rpartition("/")[2].lower()


def _options(words: tuple[str, ...]) -> frozenset[str]:
    """`-rf` is `-r` and `-f`, and `--force=yes` is `--force` too."""
    found: set[str] = set()
    for word in words:
        if word.startswith("--"):
            found.update((word, word.partition("=")[0]))
        elif word.startswith("-"):
            found.update(f"-{letter}" for letter in word[1:])
    return frozenset(found)


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]

    @cached_property
    def options(self) -> frozenset[str]:
        return _options(self.words)

    @cached_property
    def operands(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if not word.startswith("-"))

    @cached_property
    def program(self) -> str:
        return _program(self.words[0])

    @cached_property
    def programs(self) -> dict[str, int]:
        """Each word that may be run, with where it first stands."""
        words = self.words[:1] if self.words[0] in _INERT else self.words
        return {_program(word): at for at, word in reversed(list(enumerate(words)))}

    @cached_property
    def is_unknown(self) -> bool:
        """A variable or a substitution names its program."""
        return "$" in self.program and "=" not in self.words[0]

    def is_(self, wanted: "Command") -> bool:
        """It begins with the same words, and has the options somewhere."""
        return self.words[: len(wanted.operands)] == wanted.operands and wanted.options <= self.options

    def may_run(self, wanted: "Command") -> bool:
        at = 0 if self.is_unknown else self.programs.get(wanted.program)
        if at is None or not wanted.options <= self.options:
            return False
        rest = iter(self.words[at + 1 :])
        return all(word in rest for word in wanted.operands[1:])


@dataclass
class Script:
    commands: list[Command] = field(default_factory=list)
    is_plain: bool = True
    """Its commands are all that it does: it expands nothing, and redirects to no file."""

    @cached_property
    def programs(self) -> frozenset[str] | None:
        """All that it may run; None if that could be any."""
        if any(command.is_unknown for command in self.commands):
            return None
        return frozenset(program for command in self.commands for program in command.programs)

    def may_run(self, wanted: Command) -> bool:
        if self.programs is not None and wanted.program not in self.programs:
            return False
        return any(command.may_run(wanted) for command in self.commands)


def read_script(text: str, depth: int = 0) -> Script:
    scanner = _Scanner(text, depth)
    try:
        scanner.scan()
    except ValueError:
        # Without its quotes it shows more commands than it has, and hides none.
        pieces = _BREAK.split(text.replace("\\\n", "").translate(_UNQUOTED))
        return Script([Command(words) for piece in pieces if (words := tuple(piece.split()))], False)
    script = scanner.script
    if any(not _INTERPRETERS.isdisjoint(command.programs) for command in script.commands):
        texts = [word for command in script.commands for word in command.words] + scanner.documents
        for inner in texts:
            if inner != text and (len(inner.split()) > 1 or _BREAK.search(inner)):
                script.commands += read_script(inner, depth + 1).commands
                script.is_plain = False
    return script


class _Scanner:
    """Raises ValueError at what it cannot follow."""

    def __init__(self, text: str, depth: int) -> None:
        self.script = Script()
        self.documents: list[str] = []
        self._text, self._at, self._depth = text, 0, depth
        self._awaited: list[tuple[str, bool]] = []

    def scan(self, closer: str = "") -> None:
        text, words, word = self._text, list[str](), None
        self._depth += 1
        if len(text) > _LONGEST or self._depth > _DEEPEST:
            raise ValueError
        while True:
            char = text[self._at : self._at + 1]
            if char == "#" and word is None:
                self._at = len(text) if (end := text.find("\n", self._at)) < 0 else end
            elif text.startswith("\\\n", self._at):
                self._at += 2
            elif char != closer and (piece := self._piece(char)) is not None:
                word = (word or "") + piece
            else:
                if word is not None and not (char == ">" and word.isdecimal()):
                    words.append(word)
                word = None
                if self._redirection():
                    continue
                self._at += 1
                if closer and words[:1] == ["case"]:
                    raise ValueError  # Its branches close brackets that they did not open.
                if words and (not char or _BREAK.match(char)):
                    self.script.commands.append(Command(tuple(words)))
                    words = []
                if char == closer:
                    self._depth -= 1
                    return
                self._after(char)

    def _after(self, char: str) -> None:
        if not char:
            raise ValueError
        if char == "(":
            self.scan(")")
        elif char == "\n":
            self._read_documents()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _piece(self, char: str) -> str | None:
        """Of a word."""
        if found := self._take(_BARE):
            return found[0]
        if found := self._take(_ANSI):
            self.script.is_plain = False
            return _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), found[1])
        if char == "'":
            start, self._at = self._at + 1, self._text.index("'", self._at + 1) + 1
            return self._text[start : self._at - 1]
        if char == '"':
            self._at += 1
            return self._quoted()
        return self._special(char)

    def _quoted(self) -> str:
        pieces = []
        while (char := self._text[self._at : self._at + 1]) != '"':
            piece = found[0] if (found := self._take(_QUOTED)) else self._special(char)
            if piece is None:
                raise ValueError
            pieces.append(piece)
        self._at += 1
        return "".join(pieces)

    def _special(self, char: str) -> str | None:
        if char not in ("\\", "$", "`"):
            return None
        self._at += 1
        following = self._text[self._at : self._at + 1]
        if char == "\\":
            self._at += len(following)
            return following.strip("\n")
        self.script.is_plain = False
        if char == "`":
            self.scan("`")
        elif following == "(":
            self._at += 1
            self.scan(")")
        return "$"

    def _redirection(self) -> bool:
        if self._take(_HARMLESS):
            return True
        if found := self._take(_HERE):
            self._awaited.append((found[2], bool(found[1])))
        elif not self._take(_REDIRECTION):
            return False
        self.script.is_plain = False
        return True

    def _read_documents(self) -> None:
        for name, is_literal in self._awaited:
            end = re.compile(rf"^\t*{re.escape(name)}$", re.MULTILINE).search(self._text, self._at)
            if end is None:
                raise ValueError
            document, self._at = self._text[self._at : end.start()], end.end()
            if not is_literal and ("$(" in document or "`" in document):
                raise ValueError
            self.documents.append(document)
        self._awaited = []
