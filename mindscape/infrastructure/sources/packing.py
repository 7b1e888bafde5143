"""A file's bytes in UTF-8, however it is packed."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from typing import IO, Any

import zstandard

DAMAGED = (gzip.BadGzipFile, EOFError, zlib.error, zstandard.ZstdError)

_CHUNK = 1 << 16


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(filter(None, self._chunks), b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


def unpacked(file: io.BufferedReader) -> io.BufferedReader:
    """Its bytes in UTF-8: the file itself, unless it is zstd, gzip or UTF-16."""
    start = file.peek(4)[:4]
    if start == b"\x28\xb5\x2f\xfd":
        file = _buffered(_unzstd(file))
    elif start.startswith(b"\x1f\x8b"):
        packed = gzip.GzipFile(fileobj=file)
        file = _buffered(iter(lambda: packed.read1(_CHUNK), b""))
    start = file.peek(4)[:4]
    marked = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if marked or (start[1::2] == b"\0\0" and all(start[::2])):
        wide, encoding = file, "utf-16" if marked else "utf-16-le"
        texts = codecs.iterdecode(iter(lambda: wide.read(_CHUNK), b""), encoding, "replace")
        file = _buffered(text.encode() for text in texts)
    return file


def _buffered(chunks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Chunks(chunks), _CHUNK)


def _unzstd(file: IO[bytes]) -> Iterator[bytes]:
    """Frame by frame, since the library's own reader takes a file that is cut short for a whole one."""
    frame = None
    # Small bites bound what one can unpack to.
    while data := file.read(1024):
        while data:
            frame = frame or zstandard.ZstdDecompressor().decompressobj()
            yield frame.decompress(data)
            data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame is not None:
        raise EOFError
