"""The JSON values in a text: one to a line, several to a line, or each over many lines."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from mindscape.infrastructure.sources.otlp.json import parse_json, show_bytes

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s\ufeff\x1e\x1a\0]*")
_NEXT_VALUE = re.compile(r"^[{\[]", re.MULTILINE)


def json_documents(text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on, or a ValueError in its place. JSON lines are streamed."""
    number, line = 1, text.readline()
    while line:
        following = text.readline()
        try:
            found = [(number, parse_json(line.encode(errors="surrogateescape")))]
        except (ValueError, RecursionError):
            found = list(_scan(line, number))
        is_cut_short = line.startswith("{") and following.startswith("{")
        if not is_cut_short and any(isinstance(value, ValueError) for _, value in found):
            # It may open a document of many lines, which only the rest of the text can tell.
            yield from _scan(line + following + text.read(), number)
            return
        yield from found
        number, line = number + 1, following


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
