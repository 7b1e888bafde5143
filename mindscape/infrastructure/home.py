"""The folder that holds an installation's owner token, its private Postgres and its server's address."""

import fcntl
import json
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from mindscape.domain.errors import Refused, Unavailable
from mindscape.infrastructure.room import disk_full, is_out_of_room

OWNER_TOKEN = "owner-token"


@dataclass(frozen=True)
class ServerAddress:
    url: str
    token: str
    database_url: str
    backups: str | None = None


class Home:
    """Liveness rests on flock, which the kernel lets go however its holder ends. No child inherits it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.connections = path / "connections"
        self._backup_folders = path / "backup-folders.json"
        # The scripts that `connect` has written read this file and the lock, so their formats must stay.
        self._address = path / "server.json"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Be the only process that runs this home."""
        with self._access():
            self.create()
            lock = os.fdopen(os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600), "r+")
        with lock:
            # A process that was killed a moment ago may not have let go yet.
            if not _acquire(lock, fcntl.LOCK_EX, patience=0.5):
                raise Unavailable(self._in_use(pid=lock.read().strip()))
            with self._access():
                # Over the old number, which needs no room on the disk.
                lock.truncate(os.pwrite(lock.fileno(), b"%d\n" % os.getpid(), 0))
            yield

    def owner_token(self, preset: str | None = None) -> str:
        """A preset token is not stored: without it, the home's own applies again."""
        if preset:
            return preset
        path = self.path / OWNER_TOKEN
        with self._access():
            with suppress(FileNotFoundError):
                if token := path.read_text().strip():
                    return token
            self.create()
            token = f"mst_{secrets.token_hex(32)}"
            with self._write_privately(path, f"{token}\n"):
                return token

    @contextmanager
    def announce(self, address: ServerAddress) -> Iterator[None]:
        """Let the CLI find the server, for as long as this process lives."""
        with self._write_privately(self._address, json.dumps(asdict(address))):
            try:
                yield
            finally:
                self._address.unlink(missing_ok=True)

    def server(self) -> ServerAddress | None:
        try:
            with self._address.open() as file:
                abandoned = _acquire(file, fcntl.LOCK_SH)
                return None if abandoned else ServerAddress(**json.load(file))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError:
            raise Refused(
                f"The home {self.path} belongs to another user. "
                "Run as that user, or set MINDSCAPE_URL and MINDSCAPE_TOKEN."
            ) from None

    def server_pid(self) -> int | None:
        pid = (self.path / "lock").read_text().strip() if self.server() else ""
        return int(pid) if pid.isdecimal() else None

    def backup_folders(self) -> list[Path]:
        """All that it has ever backed up to, since each needs to hear of erasures."""
        try:
            return [Path(folder) for folder in json.loads(self._backup_folders.read_text())]
        except (OSError, ValueError, TypeError):
            return []

    def note_backup_folder(self, folder: Path) -> None:
        if folder not in (known := self.backup_folders()):
            with self._write_privately(self._backup_folders, json.dumps(list(map(str, [*known, folder])))):
                pass

    def valuables(self) -> Iterator[tuple[str, bool, bytes]]:
        """The files that a backup holds: each one's path, whether it is a script, and its bytes."""
        for file in (self.path / OWNER_TOKEN, *sorted(self.connections.glob("*/*"))):
            with suppress(FileNotFoundError, IsADirectoryError):
                yield str(file.relative_to(self.path)), bool(file.stat().st_mode & 0o100), file.read_bytes()

    def put_back(self, name: str, executable: bool, content: bytes) -> bool:
        """One of `valuables`. False if another file of that name is there, which stays."""
        path = self.path / name
        if ".." in path.parts or not (name == OWNER_TOKEN or path.parent.parent == self.connections):
            raise Refused(f"A backup holds no file such as {name!r}, so this one was not made by Mindscape.")
        with self._access():
            if path.exists():
                return path.read_bytes() == content
            for folder in (path.parent.parent, path.parent):
                folder.mkdir(mode=0o700, exist_ok=True)
            with self._write_privately(path, content.decode()):
                path.chmod(0o700 if executable else 0o600)
        return True

    def _in_use(self, pid: str) -> str:
        address = self.server()
        doing = f"serving {address.url}" if address else "starting, or working on its database"
        return (
            f"Mindscape is already running on {self.path} (process {pid}, {doing}). "
            "Stop it first, or set MINDSCAPE_HOME to another folder."
        )

    def create(self) -> None:
        # Under a strict umask, new parents would shut out the user that Postgres runs as.
        for parent in reversed(self.path.parents):
            if not parent.exists():
                parent.mkdir(exist_ok=True)
                if os.geteuid() == 0:
                    parent.chmod(0o755)
        self.path.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def _write_privately(self, path: Path, text: str) -> Iterator[None]:
        """The file appears whole and with mode 0600, and is locked until the block ends."""
        with self._access():
            descriptor, draft = tempfile.mkstemp(dir=self.path, prefix=f".{path.name}-")
        try:
            with self._access():
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                with os.fdopen(descriptor, "w", closefd=False) as file:
                    file.write(text)
                os.fsync(descriptor)
                Path(draft).replace(path)
            yield
        finally:
            os.close(descriptor)
            Path(draft).unlink(missing_ok=True)

    @contextmanager
    def _access(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if is_out_of_room(error):
                raise disk_full(f"The disk of the home {self.path}") from None
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise Refused(
                f"Cannot write to the home {self.path}: {cause}. "
                "Set MINDSCAPE_HOME to a folder that you can write to."
            ) from None


def _acquire(file: IO[str], kind: int, patience: float = 0) -> bool:
    deadline = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(file, kind | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.05)
