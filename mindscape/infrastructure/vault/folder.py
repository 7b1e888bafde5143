"""The folder that a vault is exported to."""

import fcntl
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from mindscape.domain.errors import Refused
from mindscape.domain.vault.filenames import folded
from mindscape.domain.vault.ledger import Ledger

STATE = ".mindscape"

_LEDGER, _UNFINISHED, _DRAFT = f"{STATE}/ledger.json", f"{STATE}/unfinished", f"{STATE}/draft"
_START = 8192
_PATIENCE = 0.1


@contextmanager
def held_folder(path: Path, wait: Callable[[float], None]) -> Iterator["VaultFolder"]:
    """Another export of it is waited for. No message names a file, since a name may be a user's words."""
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The folder itself is locked, so no file is needed for that, and none can be left behind.
        descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
        try:
            while not _lock(descriptor):
                wait(_PATIENCE)
            yield VaultFolder(path.resolve())
        finally:
            os.close(descriptor)
    except OSError as error:
        raise Refused(f"The vault's folder cannot be written: {error.strerror}.") from None


def _lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class VaultFolder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._real: dict[str, bool] = {"": True}
        self._names: dict[str, set[str]] = {}
        self._kept = self.read(_LEDGER)
        self._unfinished = self.was_interrupted = self.has(_UNFINISHED)

    def ledger(self) -> Ledger | None:
        try:
            return msgspec.json.decode(self._kept or "", type=Ledger)
        except (msgspec.DecodeError, UnicodeError):
            return None

    def keep(self, ledger: Ledger) -> None:
        if (text := msgspec.json.encode(ledger).decode()) != self._kept:
            self._replace(_LEDGER, text)
        if self._unfinished:
            self._file(_DRAFT).unlink(missing_ok=True)
            self._file(_UNFINISHED).unlink()

    def _is_within(self, folder: str) -> bool:
        """Paths come from the ledger too, which anyone who shares the vault can write."""
        if folder not in self._real:
            above, slash, name = folder.rpartition("/")
            fit = name not in ("", ".", "..") and bool(above or not slash) and "\0" not in name
            self._real[folder] = fit and self._is_within(above) and not (self._root / folder).is_symlink()
        return self._real[folder]

    def _file(self, path: str) -> Path:
        if path.startswith("/") or not self._is_within(path.rpartition("/")[0]):
            raise Refused(
                "One of the vault's own folders is a symbolic link. Nothing is written through one."
            )
        return self._root / path

    def has(self, path: str) -> bool:
        try:
            return stat.S_ISREG(self._file(path).lstat().st_mode)
        except (Refused, FileNotFoundError, NotADirectoryError, ValueError):
            return False

    def _listed(self, path: str) -> tuple[set[str], str]:
        folder, _, name = path.rpartition("/")
        if folder not in self._names:
            parent = self._file(path).parent
            self._names[folder] = (
                {folded(each.name) for each in parent.iterdir()} if parent.is_dir() else set()
            )
        return self._names[folder], folded(name)

    def is_free(self, path: str) -> bool:
        names, name = self._listed(path)
        return name not in names

    def starts(self) -> Iterator[tuple[str, str]]:
        for folder, below, names in os.walk(self._root):
            # A folder with a ledger of its own is another export.
            below[:] = sorted(b for b in below if b[0] != "." and not Path(folder, b, _LEDGER).exists())
            for name in sorted(names):
                path = Path(folder, name).relative_to(self._root).as_posix()
                if name.endswith(".md") and path.isprintable() and self.has(path):
                    with suppress(PermissionError), self._file(path).open("rb") as file:
                        yield path, file.read(_START).decode(errors="replace")

    def read(self, path: str) -> str | None:
        """Whatever its bytes are, they are written back as they were."""
        return self._file(path).read_bytes().decode(errors="surrogateescape") if self.has(path) else None

    def write(self, path: str, text: str, before: str | None) -> bool:
        def is_as_it_was() -> bool:
            return self.read(path) == before if before is not None else not os.path.lexists(self._file(path))

        return self._replace(path, text, is_as_it_was)

    def _begin(self) -> None:
        if not self._unfinished:
            self._file(_UNFINISHED).parent.mkdir(mode=0o700, exist_ok=True)
            for name, text in ((f"{STATE}/.gitignore", "*\n"), (_UNFINISHED, "")):
                with suppress(FileExistsError), self._file(name).open("x") as file:
                    file.write(text)
            self._unfinished = True

    def _replace(self, path: str, text: str, may: Callable[[], bool] = lambda: True) -> bool:
        self._begin()
        # Always the same name, so that a crash leaves no text behind that a later export would not find.
        target, draft = self._file(path), self._file(_DRAFT)
        draft.unlink(missing_ok=True)
        mode = stat.S_IMODE(target.lstat().st_mode) if self.has(path) else 0o600
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            os.fchmod(file.fileno(), mode)
            file.write(text.encode(errors="surrogateescape"))
            file.flush()
            os.fsync(file)
        if not may():
            draft.unlink()
            return False
        self._put(draft, path)
        return True

    def _put(self, source: Path, path: str) -> None:
        names, name = self._listed(path)
        self._file(path).parent.mkdir(parents=True, exist_ok=True)
        source.replace(self._file(path))
        names.add(name)

    def move(self, path: str, to: str) -> None:
        self._begin()
        self._put(self._file(path), to)
        self._forget(path)

    def remove(self, path: str) -> None:
        self._begin()
        self._file(path).unlink()
        self._forget(path)

    def _forget(self, path: str) -> None:
        """An empty folder goes too, since it may be named after a scope that was erased."""
        names, name = self._listed(path)
        names.discard(name)
        if "/" in path:
            with suppress(OSError):
                self._file(path).parent.rmdir()
