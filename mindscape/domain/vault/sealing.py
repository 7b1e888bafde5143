"""A note in its file: our part, a line that seals it, and the user's part."""

import re
from hashlib import sha256
from typing import NamedTuple

BLANK = "## My notes\n\n"

_MARK = re.compile(r"\A\ufeff?---\r?\n(?:(?!---).*\n)*?mindscape: [\"']?([0-9a-f]+)/([\w%./~-]+)")
_SEAL = re.compile(r"(?m)^%% mindscape ([0-9a-f]{16})\b.*(?:\n|\Z)")
_TELLING = "Exports rewrite what is above this line. What is below it is yours."


class Sealed(NamedTuple):
    seal: str | None
    edited: bool
    """Our part is not as we left it."""
    theirs: str

    @property
    def is_all_ours(self) -> bool:
        return not self.edited and self.theirs.strip() in ("", BLANK.strip())


def seal_of(ours: str) -> str:
    """Git changes line ends, and Obsidian the targets of links when a note is moved. Neither is an edit."""
    evened = re.sub(r"\[\[[^\[\]|\n]*\|", "[[|", ours.replace("\r\n", "\n")).strip()
    return sha256(evened.encode(errors="replace")).hexdigest()[:16]


def marked(origin: str, key: str, text: str) -> str:
    return f"---\nmindscape: {origin}/{key}\n{text}"


def sealed(ours: str, theirs: str) -> str:
    return f"{ours}\n%% mindscape {seal_of(ours)} {_TELLING} %%\n{theirs}"


def opened(text: str) -> Sealed:
    if not (line := _SEAL.search(text)):
        return Sealed(None, True, "")
    retold = line[0].strip() != f"%% mindscape {line[1]} {_TELLING} %%"
    return Sealed(line[1], retold or seal_of(text[: line.start()]) != line[1], text[line.end() :])


def key_in(text: str, origin: str) -> str | None:
    """If it is a note of that workspace."""
    mark = _MARK.match(text)
    return mark[2] if mark and mark[1] == origin else None
