"""Obsidian's Markdown, written so that users' text stays text."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal

Property = str | int | Decimal | date | Sequence[str] | None

LINK = re.compile("\0([^\0]*)\0")
"""Stands for a link until the note with that key has a file. `_lines` leaves no NUL in users' text."""

_JOINER = "\u2060"
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
# An underscore within a word means nothing. Bare addresses would become links, and `a:: b` a Dataview field.
_MEANING = re.compile(
    r"[\\`*\[\]<>#$%~^@{]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|(?<==)=|(?<=:):|:(?=//)|(?<=[wW]{3})\."
)
# Plugins run code spans that begin with `=`, `$=` or `name:`, or that have brackets.
_HARMLESS = re.compile(r"(`[\w./@(-][\w ./@(),'\"*+=-]*`|\*\*\w[^*`\\]*(?<=\S)\*\*)")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_START = re.compile(r"(\s*)((?:[-+*]|\d{1,9}[.)])\s+(?=\S))?(#{1,6} +(?=\S))?(.*)")
_BLOCK = re.compile(r"^(\d*)((?<!\d)[-+=]|(?<=\d)[.)](?=\s|$))")
_LOOKALIKES = str.maketrans("[]<>|`\\", "()\u2039\u203a\u00a6'\u29f5")
_PAIRS = re.compile(r"(?<=%)(?=%)|(?<=:)(?=//|:)|(?<=#)(?=\w)")


def link(key: str) -> str:
    return f"\0{key}\0"


def _lines(text: str) -> list[str]:
    return [_CONTROLS.sub("\ufffd", line) for line in _COLOURS.sub("", text).splitlines()]


def _one_line(text: str, most: int) -> str:
    line = " ".join(" ".join(_lines(text[: 4 * most])).split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def _escaped(line: str) -> str:
    return _MEANING.sub(r"\\\g<0>", line)


def inline(text: str, most: int = 200) -> str:
    """On one line, which may begin a paragraph or an item."""
    return _BLOCK.sub(r"\1\\\2", _escaped(_one_line(text, most)))


def plain(text: str, most: int = 120) -> str:
    """For properties and the labels of links, where a backslash escapes nothing."""
    return _PAIRS.sub(_JOINER, _one_line(text, most).translate(_LOOKALIKES))


def code(text: str) -> list[str]:
    """Without a language, which would name a plugin to run it."""
    # Templater runs `<%` wherever it stands, and Dataview a block that begins like one of its queries.
    guarded = re.sub(r"(?<=<)(?=%)|\A\s*(?=\$?=)", rf"\g<0>{_JOINER}", "\n".join(_lines(text)))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", guarded))])
    return [fence, *guarded.split("\n"), fence]


def prose(text: str) -> list[str]:
    """Lists, tables, bold words and code keep their look. Nothing else has a meaning."""
    written: list[str] = []
    lines = iter(_lines(text.strip()))
    for line in lines:
        if opening := _FENCE.match(line):
            within = []
            for further in lines:
                if further.strip().startswith(opening[1]) and not further.strip().strip(opening[1][0]):
                    break
                within.append(further)
            written += code("\n".join(within))
        else:
            written.append(_prose_line(line.expandtabs(4)))
    return written


def _prose_line(line: str) -> str:
    start = _START.fullmatch(line.rstrip())
    assert start is not None
    indent, bullet, heading, rest = start.groups()
    words = _BLOCK.sub(r"\1\\\2", _spans(rest))
    if heading and "*" not in rest:
        words = f"**{words}**"
    # Deeper indentation would begin a block of code.
    return f"{indent[:3]}{bullet.strip()} {words}" if bullet else "\u00a0" * len(indent) + words


def _spans(line: str) -> str:
    pieces = _HARMLESS.split(line)
    for place, piece in enumerate(pieces):
        follows_tick = place > 0 and "".join(pieces[max(0, place - 2) : place]).endswith("`")
        if place % 2 and piece.startswith("*"):
            pieces[place] = f"**{_escaped(piece[2:-2])}**"
        elif place % 2 == 0 or follows_tick or "".join(pieces[place + 1 : place + 3]).startswith("`"):
            pieces[place] = _escaped(piece)
    return "".join(pieces)


def callout(kind: str, title: str, lines: Iterable[str] = (), *, folded: bool = False) -> str:
    """All that users wrote is within one, so none of it can pass for a line of the note's own."""
    head = f"[!{kind}]{'-' if folded else ''} {title}"
    return "\n".join(f"> {line}" if line else ">" for line in (head, *lines))


def section(title: str, items: Sequence[str], total: int = 0) -> list[str]:
    """Nothing, if it has no items."""
    more = [f"*{total - len(items):,} more are left out.*"] if total > len(items) else []
    return [f"## {title}", "\n".join(f"- {item}" for item in items), *more] if items else []


def note(properties: Mapping[str, Property], blocks: Iterable[str]) -> str:
    """All but the first lines of the frontmatter, which `sealing` adds. Texts must be `plain` already."""
    said = (f"{name}: {_yaml(value)}\n" for name, value in properties.items() if value not in (None, [], ""))
    return "".join(said) + "---\n" + "\n\n".join(blocks) + "\n"


def _yaml(value: Property) -> str:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(timespec="seconds")
    if isinstance(value, date | int | Decimal):
        return str(value)
    return json.dumps(value, ensure_ascii=False)
