"""The records of a JSON Lines file, one line at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import msgspec

from mindscape.domain.text import storable_value
from mindscape.infrastructure.sources.otlp.json import show_bytes
from mindscape.infrastructure.sources.transcripts.reading import BadRecord, Record

_CHUNK = 1 << 16
_FAST = msgspec.json.Decoder()
_LENIENT = json.JSONDecoder(strict=False, parse_constant=str)
_GAP = re.compile(r"[\s\ufeff\x1e\x1a\0]*")
# A writer that died in the middle of a line leaves its next record on the same one.
_FRESH_START = re.compile(r'\{"(?:parentUuid|timestamp|time)":')


@dataclass(frozen=True, slots=True)
class Line:
    size: int
    records: list[Record | BadRecord]
    ended: bool
    """Whether its line feed has been written."""


def read_lines(stream: IO[bytes], limit: int) -> Iterator[Line]:
    while line := stream.readline(limit + 1):
        size, ended = len(line), line.endswith(b"\n")
        if size - ended <= limit:
            yield Line(size, _records(line), ended)
            continue
        while not line.endswith(b"\n") and (line := stream.readline(_CHUNK)):
            size += len(line)
        yield Line(
            size, [BadRecord(f"it is longer than {limit} bytes (MINDSCAPE_MAX_LINE_BYTES)")], bool(line)
        )


def _records(line: bytes) -> list[Record | BadRecord]:
    try:
        values = [_FAST.decode(line)]
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        values = list(_scan(show_bytes(line.decode(errors="surrogateescape"))))
    if len(values) == 1 and isinstance(values[0], list) and values[0] and isinstance(values[0][0], dict):
        values = values[0]
    return [v if isinstance(v, dict | BadRecord) else BadRecord("it is not a JSON object") for v in values]


def _scan(text: str) -> Iterator[Any]:
    """Slower, but it takes several values, a byte order mark, lone surrogates and raw control characters."""
    offset, failed = 0, False
    while (gap := _GAP.match(text, offset)) and gap.end() < len(text):
        try:
            value, offset = _LENIENT.raw_decode(text, gap.end())
            yield storable_value(value)
        except (ValueError, RecursionError) as error:
            if not failed:
                yield BadRecord(
                    "it is nested too deeply" if isinstance(error, RecursionError) else "it is not JSON"
                )
            fresh = None if failed else _FRESH_START.search(text, gap.end() + 1)
            offset, failed = fresh.start() if fresh else len(text), True
