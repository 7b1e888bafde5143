"""The folder of backups, which may hold other files too, and other installations' backups."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from sqlalchemy import Engine, select

from mindscape.application.backups.ports import Backup
from mindscape.application.exclusion import exclusively
from mindscape.domain.errors import Refused
from mindscape.infrastructure.backups.archive import Archive, opened
from mindscape.infrastructure.backups.drafts import DRAFT, drafting, settle
from mindscape.infrastructure.backups.dumping import dump
from mindscape.infrastructure.backups.ledger import LEDGER, LedgerFile
from mindscape.infrastructure.home import Home
from mindscape.infrastructure.postgres.engines import single_statement
from mindscape.projections.log import installation

_NAME = re.compile(r"mindscape-\d{4}-\d\d-\d\dT\d{6}\.\d{3}Z-(?P<installation>[0-9a-f]{8})\.backup")


def files_in(folder: Path) -> dict[Path, str]:
    """Those that are named like backups, newest first, each with the start of its installation's id."""
    try:
        paths = sorted(folder.iterdir(), reverse=True)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise Refused(f"Cannot read the folder of backups {folder}: {error.strerror}.") from None
    named = ((path, _NAME.fullmatch(path.name)) for path in paths)
    return {path: name["installation"] for path, name in named if name and path.is_file()}


def described(path: Path) -> Backup:
    """By its manifest alone, which shows a file that is cut short, but no damage within."""
    with opened(path) as archive:
        manifest = archive.manifest
        return Backup(path, path.stat().st_size, manifest.made_at, manifest.night, manifest.heads)


class FolderShelf:
    def __init__(self, engine: Engine, home: Home, folder: Path, keep: int) -> None:
        self._engine = engine
        self._home = home
        self._folder = folder
        self._keep = keep

    @cached_property
    def _id(self) -> str:
        with single_statement(self._engine) as connection:
            return str(connection.scalar(select(installation.c.id)))[:8]

    def _own(self, folder: Path) -> list[Path]:
        return [path for path, id in files_in(folder).items() if id == self._id]

    def _whole(self, folder: Path) -> list[Backup]:
        found = []
        for path in self._own(folder):
            with suppress(Refused, FileNotFoundError):
                found.append(described(path))
        return found

    def _others(self) -> list[Path]:
        return [folder for folder in self._home.backup_folders() if folder != self._folder.resolve()]

    def backups(self) -> list[Backup]:
        return self._whole(self._folder)

    def elsewhere(self) -> list[Backup]:
        return [backup for folder in self._others() for backup in self._whole(folder)]

    def ledgers(self) -> Sequence[LedgerFile]:
        paths = (folder / LEDGER for folder in (self._folder, *self._others()))
        return [LedgerFile(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113  It never raises.

    @contextmanager
    def turn(self, wait: Callable[[float], None]) -> Iterator[None]:
        while True:
            with exclusively(self._engine, "backups") as held:
                if held:
                    yield
                    return
            wait(0.2)

    def make(self, now: datetime, night: date | None, meanwhile: Callable[[], None]) -> Backup:
        stamp = now.astimezone(UTC).strftime("%Y-%m-%dT%H%M%S.%f")[:-3]
        path = self._folder / f"mindscape-{stamp}Z-{self._id}.backup"
        try:
            self._prepare()
            with drafting(path) as draft:
                dump(self._engine, self._home, draft, now, night, meanwhile)
                settle(draft)
                if hasattr(os, "posix_fadvise"):  # So that the check reads the disk, and not the cache.
                    os.posix_fadvise(draft.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                Archive(path, draft).check(meanwhile)
            return described(path)
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise Refused(
                f"Cannot write a backup to {self._folder}: {cause}. The earlier ones are untouched. "
                "MINDSCAPE_BACKUP_DIR chooses the folder."
            ) from None

    def _prepare(self) -> None:
        """The ledger comes first, so that no erasure falls between it and the snapshot."""
        self._home.create()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for abandoned in self._folder.glob(f".mindscape-*Z-{self._id}.backup.*{DRAFT}"):
            abandoned.unlink()
        (self._folder / LEDGER).touch(mode=0o600)
        self._home.note_backup_folder(self._folder.resolve())

    def rotate(self, newest: Backup) -> list[Path]:
        """One that is cut short does not count among those kept, and goes when those of its age do."""
        kept = [newest.path, *(each.path for each in self.backups() if each.path != newest.path)][
            : self._keep
        ]
        if len(kept) < self._keep:
            return []
        whole = {each.path for each in self.backups()}
        gone = [p for p in self._own(self._folder) if p not in kept and (p in whole or p < min(kept))]
        for path in gone:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise Refused(
                    f"The backup is made, but {path} cannot be deleted: {error.strerror}."
                ) from None
        return gone
