"""Files of what Omi has sent: one delivery, a list of finished conversations, or a delivery on each line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.senses.omi.deliveries import is_memory, parsed
from mindscape.infrastructure.sources.packing import DAMAGED, unpacked

_GLANCE = 1 << 16
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{]")
_FIELD = re.compile(rb'"(transcript_segments|is_user|start|text)"\s*:')


def omi_deliveries(path: Path, most_bytes: int) -> list[Any] | None:
    """None if it is not Omi's. Raises `Refused` if it is, and cannot be read."""
    with suppress(*DAMAGED), path.open("rb") as file:
        stream = unpacked(file)
        head = stream.read(_GLANCE)
        fields = set(_FIELD.findall(head))
        if not _OPENING.match(head) or not (b"transcript_segments" in fields or len(fields) == 3):
            return None
        # Another format's line may quote one of Omi's.
        with suppress(Refused):
            if not _is_omis(parsed(head.lstrip().partition(b"\n")[0])):
                return None
        whole = head + stream.read(most_bytes)
        if stream.read(1):
            raise LimitExceeded(f"It holds over {most_bytes:,} bytes (MINDSCAPE_MAX_LINE_BYTES). Split it.")
        values = _values(whole)
        return [it for value in values for it in _deliveries(value)] if _is_omis(values[0]) else None
    return None


def _values(whole: bytes) -> list[Any]:
    try:
        return [parsed(whole)]
    except Refused as refusal:
        values = []
        for number, line in enumerate(whole.splitlines(), 1):
            try:
                values += [parsed(line)] if line.strip() else []
            except Refused:
                raise Refused(f"Line {number} is not valid JSON.") if values else refusal from None
        return values


def _is_omis(value: Any) -> bool:
    listed = value.get("segments", [value]) if isinstance(value, dict) else value
    first = listed[0] if isinstance(listed, list) and listed and isinstance(listed[0], dict) else {}
    return "transcript_segments" in first or (listed != [value] and first.keys() >= {"text", "is_user"})


def _deliveries(value: Any) -> Iterator[Any]:
    yield from value if isinstance(value, list) and any(map(is_memory, value)) else [value]
