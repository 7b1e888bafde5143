"""One transcript, read as far as it has been written."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass

from mindscape.infrastructure.sources.packing import DAMAGED, unpacked
from mindscape.infrastructure.sources.transcripts.formats import format_of
from mindscape.infrastructure.sources.transcripts.joining import Joiner
from mindscape.infrastructure.sources.transcripts.lines import read_lines
from mindscape.infrastructure.sources.transcripts.reading import (
    BadRecord,
    Format,
    Found,
    Reader,
    Record,
    Source,
)

_TRIED_LINES = 100
_WITNESS_BYTES = 256


@dataclass(frozen=True, slots=True)
class Unread:
    """Something that could not be read."""

    text: str


class Tail:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.format: Format | None = None
        self.progress = 0
        """How many of the file's bytes have been read."""
        self.mid_line = False
        """It ends in half a line, which is read once it is whole."""
        self._reader: Reader | None = None
        self._joiner = Joiner()
        self._offset = self._line = 0
        self._seen: tuple[int, bytes, bytes] | None = None

    def advance(self) -> Iterator[Found | Unread]:
        """What is new. Nothing, if no format is recognised. Raises `OSError`."""
        with self._source.path.open("rb") as file:
            try:
                yield from self._advance(file)
            except DAMAGED:
                self._reader = None
                yield from self._joiner.release()
                yield Unread("Its packed data is damaged or cut short; what came before that was read.")

    def _advance(self, file: io.BufferedReader) -> Iterator[Found | Unread]:
        if self._reader is None or self._seen != self._identity(file):
            self.format = self._recognise(file)
            if self.format is None:
                return
            self._reader, self._offset, self._line = self.format.reader(self._source), 0, 0
            self._joiner = Joiner()
        file.seek(self._offset)
        stream = file if self._offset else unpacked(file)
        # Until the end is reached, a reading that was given up starts over.
        self._seen, self.mid_line = None, False
        for line in read_lines(stream, self._source.line_limit):
            if not line.ended and any(isinstance(record, BadRecord) for record in line.records):
                self.mid_line = True
                break
            for record in line.records:
                if problem := self._read(self._reader, record):
                    yield Unread(f"line {self._line + 1}: {problem}.")
                if self._joiner.ends_stretch():
                    yield from self._joiner.release()
            self._offset += line.size
            self._line += line.ended
            self.progress = self._offset if stream is file else file.tell()
        yield from self._joiner.release()
        yield from self._reader.pause()
        if stream is file:
            self._seen = self._identity(file)

    def _read(self, reader: Reader, record: Record | BadRecord) -> str | None:
        """Returns what is wrong with it."""
        try:
            if isinstance(record, BadRecord):
                raise record
            for found in reader.read(record):
                self._joiner.add(found)
        except BadRecord as problem:
            return str(problem)
        except RecursionError:
            return "it is nested too deeply"
        return None

    def _identity(self, file: io.BufferedReader) -> tuple[int, bytes, bytes]:
        """It changes if the file shrinks, or another takes its place."""
        size, descriptor = min(self._offset, _WITNESS_BYTES), file.fileno()
        ends = (os.pread(descriptor, size, place) for place in (0, self._offset - size))
        return os.fstat(descriptor).st_ino, next(ends), next(ends)

    def _recognise(self, file: io.BufferedReader) -> Format | None:
        file.seek(0)
        for _, line in zip(
            range(_TRIED_LINES), read_lines(unpacked(file), self._source.line_limit), strict=False
        ):
            for record in line.records:
                if isinstance(record, dict) and (format := format_of(record)):
                    return format
        return None
