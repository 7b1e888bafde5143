"""Content as it is stored. A body is UTF-8, but that of a short span is packed into one zstd frame.

The label's previews repeat the body, so they go into the frame too, before a NUL. The label's column keeps
what comes before them, which is the name. No UTF-8 holds the bytes that a frame begins with.
"""

import threading
from collections.abc import Sequence
from typing import Any

import zstandard
from sqlalchemy import ColumnElement, LargeBinary, Text, TypeDecorator, and_, case, func, literal, type_coerce
from zstandard import FRAME_HEADER

from mindscape.domain.errors import Refused
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.spans import SpanObserved
from mindscape.domain.vocabulary import VOCABULARY

LONGEST = 8 * 1024
"""Bytes. Postgres compresses longer bodies itself, and reading their labels does not fetch them."""

_FRAMING = 32
"""The most by which a frame is longer than what it holds."""

_TOPICS = frozenset({SpanObserved.topic, SpanGlimpsed.topic})


class _Codec(threading.local):
    def __init__(self) -> None:
        words = zstandard.ZstdCompressionDict(VOCABULARY, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
        how = zstandard.ZstdCompressionParameters.from_level(
            1, source_size=4096, dict_size=len(VOCABULARY), min_match=7
        )
        words.precompute_compress(compression_params=how)
        self.compress: Any = zstandard.ZstdCompressor(
            dict_data=words, compression_params=how
        ).multi_compress_to_buffer
        self.decompress = zstandard.ZstdDecompressor(dict_data=words).decompress


_codec = _Codec()


def pack(contents: Sequence[tuple[str, str | None, str | None]]) -> list[tuple[str | None, bytes | None]]:
    """The two columns for each topic, label and body. Each call of zstd lets other threads in."""
    columns, short = [], {}
    for place, (topic, label, body) in enumerate(contents):
        if "\0" in (body or "") or "\0" in (label or ""):
            raise Refused("Stored text cannot hold NUL.")
        if topic in _TOPICS and label is not None and body is not None and len(body) < LONGEST:
            name, comma, previews = label.partition('","')
            if len(joined := f"{comma}{previews}\0{body}".encode()) <= LONGEST - _FRAMING:
                short[place], label, body = joined, name, None
        columns.append((label, None if body is None else body.encode()))
    frames = _codec.compress(list(short.values())) if short else ()
    for number, place in enumerate(short):
        columns[place] = (columns[place][0], frames[number].tobytes())
    return columns


def unpack(label: str | None, stored: bytes | None) -> tuple[str | None, str | None]:
    """The label and the body. Damage comes out as other text, which `verify` then finds by its digest."""
    if stored is None:
        return label, None
    try:
        if stored.startswith(FRAME_HEADER) and zstandard.frame_content_size(stored) <= LONGEST:
            previews, _, body = _codec.decompress(stored).decode(errors="replace").partition("\0")
            return label and label + previews, body
    except zstandard.ZstdError:
        pass
    return label, stored.decode(errors="replace")


class Body(TypeDecorator[str]):
    """Selected, it is text. Within a statement it is bytes, but for `as_text`."""

    impl = LargeBinary
    cache_ok = True

    def process_result_value(self, value: bytes | None, dialect: Any) -> str | None:
        return unpack(None, value)[1]


class _Label(TypeDecorator[str]):
    """A label's column, followed by the frame if there is one."""

    impl = LargeBinary
    cache_ok = True

    def process_result_value(self, value: bytes | None, dialect: Any) -> str | None:
        if value is None:
            return None
        name, header, rest = value.partition(FRAME_HEADER)
        return unpack(name.decode(), header + rest if header else None)[0]


def whole(label: ColumnElement[str], body: ColumnElement[str]) -> ColumnElement[str]:
    """To select the label of an event that may be a span."""
    frame = case((is_packed(body), as_stored(body)), else_=literal(b"", LargeBinary))
    return type_coerce(func.convert_to(label, "UTF8", type_=LargeBinary).concat(frame), _Label())


def as_stored(body: ColumnElement[str]) -> ColumnElement[bytes]:
    """For whoever unpacks many, off the event loop."""
    return type_coerce(body, LargeBinary)


def as_text(body: ColumnElement[str]) -> ColumnElement[str]:
    """Of one that is not packed."""
    return func.convert_from(body, "UTF8", type_=Text)


def is_packed(body: ColumnElement[str]) -> ColumnElement[bool]:
    start = func.substr(body, 1, len(FRAME_HEADER), type_=LargeBinary)
    return and_(func.octet_length(body) <= LONGEST, start == literal(FRAME_HEADER, LargeBinary))
