"""A backup's file: a ZIP archive of zstd streams, and a manifest. See docs/reference/backups.md."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import IO
from uuid import UUID

import msgspec
import zstandard
from msgspec import Struct

from mindscape.domain.errors import NotFound, Refused

FORMAT = "mindscape.backup"
VERSION = 1
CHUNK = 1 << 20

_MANIFEST = "manifest.json"
_LONGEST_MANIFEST = 64 << 20
# What the two libraries raise for flipped bits in a header, besides their own errors.
_BROKEN = (
    zipfile.BadZipFile,
    zstandard.ZstdError,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OverflowError,
)


class Member(Struct, frozen=True):
    name: str
    size: int
    sha256: str
    """Both are of its bytes once unpacked."""


class Table(Struct, frozen=True):
    name: str
    columns: list[str]
    data: Member


class HomeFile(Struct, frozen=True):
    path: str
    executable: bool
    data: Member


class Edition(Struct, frozen=True):
    """All that every later manifest will have too."""

    format: str
    version: int


class Manifest(Edition, frozen=True, kw_only=True):
    release: str
    schema: str
    """The last migration that its tables had been through."""
    installation: UUID
    made_at: datetime
    night: date | None
    heads: dict[str, int]
    posts: list[tuple[str, str, int]]
    """How far the listener and retention had come: a workspace, a checkpoint's name and its position."""
    tables: list[Table]
    home: str
    files: list[HomeFile]


class ArchiveWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def add(self, name: str, chunks: Iterable[bytes]) -> Member:
        name, size, digest = f"{name}.zst", 0, sha256()
        with (
            self._archive.open(_entry(name), "w", force_zip64=True) as entry,
            zstandard.ZstdCompressor(level=1).stream_writer(entry, closefd=False) as packed,
        ):
            for chunk in chunks:
                size += len(chunk)
                digest.update(chunk)
                packed.write(chunk)
        return Member(name, size, digest.hexdigest())

    def finish(self, manifest: Manifest) -> None:
        self._archive.writestr(_entry(_MANIFEST), msgspec.json.format(msgspec.json.encode(manifest)))


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o100600 << 16  # So that it stays private when someone unzips it.
    return entry


@contextmanager
def writing(file: IO[bytes]) -> Iterator[ArchiveWriter]:
    with zipfile.ZipFile(file, "w") as archive:
        yield ArchiveWriter(archive)


class Archive:
    """Every read is checked, and raises `Refused` if it fails."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        with self._damage("it is cut short, or no backup of Mindscape's"):
            self._zip = zipfile.ZipFile(file)
            with self._zip.open(_MANIFEST) as entry:
                stored = entry.read(_LONGEST_MANIFEST)
            edition = msgspec.json.decode(stored, type=Edition)
            if edition.format != FORMAT:
                raise ValueError
            if edition.version > VERSION:
                raise self.too_new()
            self.manifest = msgspec.json.decode(stored, type=Manifest)

    def too_new(self) -> Refused:
        return Refused(f"{self.path} was made by a later release of Mindscape. Upgrade Mindscape to open it.")

    def read(self, member: Member) -> Iterator[bytes]:
        size, digest = 0, sha256()
        with (
            self._damage(f"{member.name} in it is not as it was written"),
            self._zip.open(member.name) as entry,
        ):
            for chunk in zstandard.ZstdDecompressor().read_to_iter(entry, CHUNK, CHUNK):
                size += len(chunk)
                digest.update(chunk)
                yield chunk
            if (size, digest.hexdigest()) != (member.size, member.sha256):
                raise ValueError

    def check(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        parts: list[Table | HomeFile] = [*self.manifest.tables, *self.manifest.files]
        for part in parts:
            for _ in self.read(part.data):
                meanwhile()

    @contextmanager
    def _damage(self, cause: str) -> Iterator[None]:
        try:
            yield
        except (*_BROKEN, msgspec.DecodeError, OSError):
            raise Refused(f"{self.path} is damaged: {cause}.") from None


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise NotFound(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        yield Archive(path, file)
