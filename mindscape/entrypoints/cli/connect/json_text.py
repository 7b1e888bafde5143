"""Adding to and removing from a JSON text, in its own style, and leaving every other byte as it is."""

import json
import re
from typing import Any, NamedTuple

Steps = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:\ufeff]*")
_INDENT = re.compile(r"\n([ \t]+)\S")


class _Member(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int


def parse(text: str) -> Any:
    return json.loads(text.removeprefix("\ufeff"))


def value_at(text: str, path: Steps) -> Any:
    return _DECODER.raw_decode(text, _find(text, path))[0]


def append(text: str, path: Steps, value: Any, key: str | None = None) -> str:
    """Make `value` the last member of the list at `path`, or under `key` of the object there."""
    opening = _find(text, path)
    members, closing = _members(text, opening)
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = found[1] if (found := _INDENT.search(text)) else "  "
    line = text[text.rfind("\n", 0, opening) + 1 :]
    margin = newline + line[: len(line) - len(line.lstrip(" \t"))]
    before = text[opening + 1 : members[0].start] if members else margin + unit
    named = "" if key is None else f"{json.dumps(key)}: "
    if "\n" in before:
        before = newline + before.rpartition("\n")[2]
        member = before + named + json.dumps(value, indent=unit).replace("\n", before)
    else:
        member = f" {named}{json.dumps(value)}"
    if members:
        return f"{text[: members[-1].end]},{member}{text[members[-1].end :]}"
    return text[: opening + 1] + member + margin + text[closing:]


def remove(text: str, path: Steps) -> str:
    opening = _find(text, path[:-1])
    members, closing = _members(text, opening)
    index = _index(members, path[-1])
    if len(members) == 1:
        return text[: opening + 1] + text[closing:]
    if index == 0:
        return text[: members[0].start] + text[members[1].start :]
    return text[: members[index - 1].end] + text[members[index].end :]


def _find(text: str, path: Steps) -> int:
    at = _skip(text, 0)
    for step in path:
        members, _ = _members(text, at)
        at = members[_index(members, step)].value
    return at


def _index(members: list[_Member], key: str | int) -> int:
    """Of a key that is there twice, the last counts."""
    return max(index for index, member in enumerate(members) if member.key == key)


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """Those of the list or object that opens there, and where it closes."""
    members: list[_Member] = []
    at = _skip(text, opening + 1)
    while text[at] not in "]}":
        key, value = len(members), at
        if text[opening] == "{":
            key, after = _DECODER.raw_decode(text, at)
            value = _skip(text, after)
        end = _DECODER.raw_decode(text, value)[1]
        members.append(_Member(key, at, value, end))
        at = _skip(text, end)
    return members, at


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
