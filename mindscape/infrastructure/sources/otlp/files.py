"""Files of OTLP exports, told apart by content and cut into payloads that a server will take."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mindscape.infrastructure.sources.otlp.documents import json_documents
from mindscape.infrastructure.sources.otlp.splitting import NotTraces, OtherSignal, split_json, split_protobuf

_UNKNOWN = "This is not an OTLP trace export in protobuf, JSON or JSON lines."


@dataclass(frozen=True)
class Payload:
    body: bytes
    content_type: str
    place: str = ""

    def about(self, text: str) -> str:
        return f"{self.place}: {text}" if self.place else text


@dataclass(frozen=True)
class Problem:
    """Something that could not be read."""

    text: str


@dataclass(frozen=True)
class Note:
    """Something that was passed over on purpose."""

    text: str


def read_file(path: Path, report: Callable[[int], None]) -> Iterator[Payload | Problem | Note]:
    """`report` is told how many of the file's bytes have been read."""
    taken = skipped = problems = 0
    try:
        with (Path("/dev/stdin") if str(path) == "-" else path).open("rb") as file:
            for item in _items(file):
                if isinstance(item, OtherSignal):
                    skipped += 1
                    continue
                taken += isinstance(item, Payload)
                problems += isinstance(item, Problem)
                yield item
                if file.seekable():
                    report(file.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield Problem("The gzip data is damaged or cut short; what came before that was read.")
    except OSError as error:
        yield Problem(f"{error.strerror}.")
    else:
        if skipped:
            yield (Note if taken else Problem)(
                f"{skipped} export(s) of logs or metrics passed over: only traces are kept."
            )
        elif not taken and not problems:
            yield Note("It holds no spans.")


def _items(file: io.BufferedReader) -> Iterator[Payload | Problem | OtherSignal]:
    stream = (
        io.BufferedReader(gzip.GzipFile(fileobj=file), 1 << 16) if file.peek(2)[:2] == b"\x1f\x8b" else file
    )
    start = stream.peek(4096)[:4096]
    if start.startswith(b"\x28\xb5\x2f\xfd"):
        yield Problem("It is compressed with zstd. Unpack it first, with `zstd -d`.")
    elif encoding := _text_encoding(start):
        yield from _json_items(io.TextIOWrapper(stream, encoding, errors="surrogateescape"))
    elif start.startswith(b"\n"):
        yield from _protobuf_items(stream.read(), "")
    else:
        yield from _framed_items(stream)


def _text_encoding(start: bytes) -> str | None:
    for mark, encoding in (
        (codecs.BOM_UTF8, "utf-8-sig"),
        (codecs.BOM_UTF16_LE, "utf-16"),
        (codecs.BOM_UTF16_BE, "utf-16"),
    ):
        if start.startswith(mark):
            return encoding
    if len(start) > 4 and not any(start[1:64:2]):
        return "utf-16-le"
    # Protobuf can open with a line feed and a brace too, but its lengths and tags are control characters.
    is_binary = start[:1] in b"\n\0" and any(byte < 32 and byte not in b"\t\r\n" for byte in start[:256])
    return None if is_binary else "utf-8"


def _json_items(text: IO[str]) -> Iterator[Payload | Problem | OtherSignal]:
    """Bad lines are held back until a good one shows that this is an export at all."""
    held: list[Problem] | None = []
    for line, document in json_documents(text):
        place = f"line {line}"
        try:
            if isinstance(document, ValueError):
                raise NotTraces(f"It is not JSON: {document}.")
            items: list[Payload | OtherSignal] = [
                Payload(body, "application/json", place) for body in split_json(document)
            ]
        except OtherSignal as signal:
            items = [signal]
        except NotTraces as reason:
            problem = Problem(f"{place}: {reason}")
            if held is None:
                yield problem
            else:
                held.append(problem)
            continue
        yield from held or ()
        held = None
        yield from items
    if held:
        yield Problem(f"{_UNKNOWN} At {held[0].text}")


def _protobuf_items(body: bytes, place: str) -> Iterator[Payload | Problem | OtherSignal]:
    try:
        yield from [Payload(part, "application/x-protobuf", place) for part in split_protobuf(body)]
    except OtherSignal as signal:
        yield signal
    except NotTraces:
        yield Problem(f"{place}: {_UNKNOWN}" if place else _UNKNOWN)


def _framed_items(stream: IO[bytes]) -> Iterator[Payload | Problem | OtherSignal]:
    """A collector's file exporter puts four bytes of length before each protobuf export."""
    number = 0
    while header := stream.read(4):
        number += 1
        size = int.from_bytes(header, "big")
        body = stream.read(size)
        if len(header) < 4 or len(body) < size or (number == 1 and not body.startswith(b"\n")):
            yield Problem(_UNKNOWN if number == 1 else f"export {number}: The file ends in the middle of it.")
            return
        yield from _protobuf_items(body, f"export {number}")
