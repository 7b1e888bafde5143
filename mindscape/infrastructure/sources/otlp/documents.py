"""The JSON values in a text: one to a line, several to a line, or each over many lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from mindscape.infrastructure.sources.otlp.json import parse_json, show_bytes

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s\ufeff\x1e\x1a\0]*")
_NEXT_VALUE = re.compile(r"^[{\[]", re.MULTILINE)


def json_documents(text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on, or a ValueError in its place. JSON lines are streamed."""
    for number, line in enumerate(text, 1):
        try:
            yield number, parse_json(line.encode(errors="surrogateescape"))
            continue
        except (ValueError, RecursionError):
            found = list(_scan(line, number))
        following = text.readline() if any(isinstance(value, ValueError) for _, value in found) else ""
        if not following:
            yield from found
            continue
        # An indented document, or a bad line: the rest of the text tells which.
        yield from _scan("".join(chain([line, following], text)), number)


def _scan(text: str, line: int) -> Iterator[tuple[int, Any]]:
    text, offset = show_bytes(text), 0
    while (gap := _GAP.match(text, offset)) and gap.end() < len(text):
        line += text.count("\n", offset, gap.end())
        start = gap.end()
        try:
            value, offset = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            value = ValueError(_reason(error, text, start, line))
            resume = _NEXT_VALUE.search(text, start + 1)
            offset = resume.start() if resume else len(text)
        yield line, value
        line += text.count("\n", start, offset)


def _reason(error: Exception, text: str, start: int, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
    stopped = line + text.count("\n", start, error.pos)
    return f"{error.msg.lower().removesuffix(' at')} at line {stopped}, column {error.colno}"
