"""Recognising an exported log, and reading it strictly: all of it is taken, or none."""

import codecs
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from mindscape.domain.backups.exports import FORMAT, VERSION, End, Header, Line, Seal
from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import Payload
from mindscape.domain.topics import PAYLOADS, decode_payload
from mindscape.infrastructure.sources.packing import DAMAGED, unpacked

T = TypeVar("T")

_GLANCE = 1 << 16
_LATER = "It was exported by a later release of Mindscape. Upgrade this one."
_NO_JSON = (msgspec.DecodeError, UnicodeError, RecursionError)


def is_export(path: Path) -> bool:
    """Also one without its header, whose lines might otherwise pass for a chat log's."""
    with suppress(*DAMAGED), path.open("rb") as file:
        start = unpacked(file).read(_GLANCE).removeprefix(codecs.BOM_UTF8)
        for line in start.splitlines() if FORMAT.encode() in start or b'"stream_version"' in start else ():
            with suppress(*_NO_JSON):
                fields = msgspec.json.decode(line, type=dict)
                if fields.get("format") == FORMAT or fields.keys() >= {"stream_id", "stream_version", "hash"}:
                    return True
    return False


def damaged(cause: str) -> Refused:
    return Refused(f"This export is damaged, so nothing was imported: {cause}")


class ExportReader:
    def __init__(self, file: io.BufferedReader, longest: int) -> None:
        self._number = 0
        self._lines = self._split(file, longest)
        self._seal = Seal()
        first = self._next()
        fields = self._decoded(first, dict[str, Any])
        if fields.get("format") != FORMAT:
            raise damaged("it does not begin with its header.")
        if isinstance(fields.get("version"), int) and fields["version"] > VERSION:
            raise Refused(_LATER)
        self.header = self._decoded(first, Header)
        self._seal.line(self.header)

    def events(self) -> Iterator[tuple[Line, Payload]]:
        for position in range(1, self.header.head + 1):
            line = self._decoded(self._next(), Line)
            if line.position != position:
                raise damaged(f"line {self._number} holds event {line.position}, where {position} belongs.")
            self._seal.line(line)
            yield line, self._payload(line)

    def finish(self) -> None:
        """After `events`."""
        if self._decoded(self._next(), End) != self._seal.end():
            raise damaged("its lines do not match the checksum at its end.")
        if next(self._lines, None) is not None:
            raise damaged(f"line {self._number} comes after its end.")

    def _payload(self, line: Line) -> Payload:
        if line.topic not in PAYLOADS or line.topic_version > PAYLOADS[line.topic].version:
            raise Refused(
                f"Line {self._number} holds an unknown kind of event, so nothing was imported. "
                "It is damaged, or from a later release of Mindscape."
            )
        try:
            return decode_payload(line.topic, line.topic_version, line.stored)
        except (*_NO_JSON, ValueError) as error:
            raise damaged(f"the payload on line {self._number} cannot be read ({error}).") from None

    def _next(self) -> bytes:
        if (line := next(self._lines, None)) is None:
            raise damaged(f"it is cut short after line {self._number}.")
        return line

    def _decoded(self, line: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(line, type=kind)
        except _NO_JSON as error:
            raise damaged(f"line {self._number} cannot be read ({error}).") from None

    def _split(self, file: io.BufferedReader, longest: int) -> Iterator[bytes]:
        try:
            stream = unpacked(file)
            while line := stream.readline(longest + 1):
                self._number += 1
                if len(line) - line.endswith(b"\n") > longest:
                    raise LimitExceeded(
                        f"Line {self._number} is longer than {longest} bytes (MINDSCAPE_MAX_LINE_BYTES)."
                    )
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield line
        except DAMAGED:
            raise damaged("it cannot be unpacked to its end.") from None
