"""What a model's text claims of the log: its citations, bare ids, and calls that it only wrote out."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from mindscape.domain.talk.selection import Kind

_KINDS = "|".join(Kind)
_CLAIM = re.compile(
    rf"\[\[ ?(?P<key>(?:{_KINDS}):(?:(?!\[\[|\]\])[^|\n]){{0,900}})"
    r"(?:\|(?P<words>(?:(?!\[\[|\]\]).){0,500}))?\]\]"
    r"|(?<![\w-])(?:(?P<bare>span:[0-9a-f]{32}:[0-9a-f]{16}|trace:[0-9a-f]{32})"
    r"|(?P<id>[0-9a-fA-F]{32}|[0-9a-fA-F]{16}))(?![\w-])",
    re.DOTALL,
)


@dataclass(frozen=True)
class Claim:
    words: str
    key: str | None = None
    """It need not be well-formed."""
    id: str | None = None
    """In place of a key: hex, as long as a trace's id or a span's."""


def claims_in(text: str) -> list[str | Claim]:
    """With the text between them, in order."""
    pieces: list[str | Claim] = []
    end = 0
    for found in _CLAIM.finditer(text):
        pieces.append(text[end : found.start()])
        if found["id"]:
            pieces.append(Claim(found[0], id=found[0].lower()))
        else:
            key = (found["key"] or found["bare"]).strip()
            pieces.append(Claim((found["words"] or "").strip() or key, key=key))
        end = found.end()
    return [piece for piece in (*pieces, text[end:]) if piece]


def calls_written(text: str, tools: Collection[str], called: Collection[str]) -> list[str]:
    """The tools of which the text holds a call. `name(…)` may also recount one that was really `called`."""

    def is_written(tool: str) -> bool:
        as_data = rf"""\b(?:name|tool|function|action)["']?\s*[:=>]\s*["']?{tool}\b"""
        as_markup = rf"""<{tool}[\s>]|["']{tool}["']\s*:\s*\{{"""
        as_code = rf"\b{tool}(?:\(\s*[^\s)]|\s*\{{)"
        forms = (as_data, as_markup) if tool in called else (as_data, as_markup, as_code)
        return any(re.search(form, text, re.IGNORECASE) for form in forms)

    return [tool for tool in tools if is_written(tool)]
