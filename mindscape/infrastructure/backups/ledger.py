"""The ledger's file: JSON Lines, only ever appended to."""

import fcntl
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from mindscape.domain.backups.ledger import Entry, Mark
from mindscape.domain.errors import Refused
from mindscape.infrastructure.backups.drafts import settle

LEDGER = "erasures.jsonl"

_ENTRY = msgspec.json.Decoder(Entry)


class _Known(msgspec.Struct, frozen=True):
    workspace: str
    event: Mark


class LedgerFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def identity(self) -> Hashable:
        with self._reaching("read"):
            return self.path, self.path.stat().st_ino

    def add(
        self, workspace: str, marks: Sequence[Mark], write: Callable[[list[int]], Iterable[Entry]]
    ) -> None:
        with (
            self._reaching("write"),
            os.fdopen(os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file,
        ):
            fcntl.flock(file, fcntl.LOCK_EX)
            known, line, is_whole = set(), b"\n", True
            for line in file:
                is_whole = False
                with suppress(msgspec.DecodeError, UnicodeError):
                    known.add(msgspec.json.decode(line, type=_Known))
                    is_whole = True
            if not line.endswith(b"\n"):
                # Half a line is what a crash or a full disk left of an entry, which is written again.
                file.truncate(file.seek(0 if is_whole else -len(line), os.SEEK_END))
                file.write(b"\n" * is_whole)
            for entry in write([mark[0] for mark in marks if _Known(workspace, mark) not in known]):
                file.write(msgspec.json.encode(entry) + b"\n")
            settle(file)

    def entries(self) -> Iterator[Entry]:
        with self._reaching("read"), self.path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        yield _ENTRY.decode(line)
                except (msgspec.DecodeError, UnicodeError):
                    raise Refused(
                        f"Line {number} of the ledger {self.path} is damaged, or from a later release. "
                        "To restore without that erasure, delete the line, and then erase again."
                    ) from None

    @contextmanager
    def _reaching(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Refused(f"Cannot {verb} the ledger {self.path}: {error.strerror}.") from None
