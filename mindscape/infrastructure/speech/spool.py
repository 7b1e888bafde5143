"""The folder `spool/` of the home, which only its user can read."""

import os
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mindscape.domain.errors import LimitExceeded


class SpoolFolder:
    def __init__(self, home: Path, most_bytes: int) -> None:
        self._folder, self._most_bytes = home / "spool", most_bytes

    def path(self, workspace: str, name: str) -> Path:
        return self._folder / workspace / name

    def put(self, workspace: str, name: str, chunks: Iterable[bytes]) -> None:
        path, part = self.path(workspace, name), self.path(workspace, f"{secrets.token_hex(8)}.part")
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        # Only audio can be refused, or a full spool could never be worked off.
        is_audio = name.endswith(".audio")
        room = self._most_bytes - sum(it.st_size for it in self._stats(workspace).values()) if is_audio else 0
        try:
            with open(part, "wb", opener=lambda at, flags: os.open(at, flags, 0o600)) as file:
                for chunk in chunks:
                    room -= file.write(chunk)
                    if is_audio and room < 0:
                        raise LimitExceeded(
                            f"At most {self._most_bytes:,} bytes of audio may wait to be transcribed "
                            "(MINDSCAPE_MAX_SPOOL_BYTES). `mindscape recordings list` shows what waits."
                        )
                file.flush()
                os.fsync(file.fileno())
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def read(self, workspace: str, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return self.path(workspace, name).read_bytes()
        return None

    def ages(self, workspace: str) -> dict[str, float]:
        found = sorted(self._stats(workspace).items(), key=lambda pair: pair[1].st_mtime_ns)
        return {name: time.time() - stat.st_mtime for name, stat in found}

    def remove(self, workspace: str, *names: str) -> None:
        for name in names:
            self.path(workspace, name).unlink(missing_ok=True)

    def _stats(self, workspace: str) -> dict[str, os.stat_result]:
        stats = {}
        with suppress(FileNotFoundError), os.scandir(self._folder / workspace) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    stats[entry.name] = entry.stat()
        return stats
