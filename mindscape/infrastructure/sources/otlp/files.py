"""Files of OTLP exports, told apart by content and cut into payloads that a server will take."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mindscape.infrastructure.sources.otlp.documents import json_documents
from mindscape.infrastructure.sources.otlp.splitting import NotTraces, OtherSignal, split_json, split_protobuf
from mindscape.infrastructure.sources.packing import DAMAGED, unpacked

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


def may_be_otlp(path: Path) -> bool:
    """A look at its start, which spares reading the whole of a large file of some other kind."""
    with suppress(*DAMAGED), path.open("rb") as file:
        start = unpacked(file).read(1 << 16)
        return (
            _is_binary(start) or re.search(rb'"resource_?(?:[Ss]pans|[Ll]ogs|[Mm]etrics)"', start) is not None
        )
    return True


def read_file(path: Path, report: Callable[[int], None]) -> Iterator[Payload | Problem | Note]:
    """`report` is told how many of the file's bytes have been read."""
    taken = skipped = problems = 0
    try:
        with path.open("rb") as file:
            for item in _items(file):
                if isinstance(item, OtherSignal):
                    skipped += 1
                    continue
                taken += isinstance(item, Payload)
                problems += isinstance(item, Problem)
                yield item
                report(file.tell())
    except DAMAGED:
        yield Problem("Its packed data is damaged or cut short; what came before that was read.")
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
    stream = unpacked(file)
    start = stream.peek(4096)[:4096]
    if not _is_binary(start):
        yield from _json_items(io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape"))
    elif start.startswith(b"\n"):
        yield from _protobuf_items(stream.read(), "")
    else:
        yield from _framed_items(stream)


def _is_binary(start: bytes) -> bool:
    # Protobuf can open with a line feed and a brace too, but its lengths and tags are control characters.
    return start[:1] in b"\n\0" and any(byte < 32 and byte not in b"\t\r\n" for byte in start[:256])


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
