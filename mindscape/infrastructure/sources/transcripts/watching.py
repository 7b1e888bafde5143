"""Following files and folders as they grow, by looking, which works on any file system."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from os.path import isdir
from pathlib import Path
from typing import Any

from mindscape.infrastructure.sources.transcripts.folders import files_below, is_companion, reading_order
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail

Mark = tuple[int, int]
"""A file's size and time of change, when it was last read."""

PACE = 0.25
"""Files that changed lately are looked at this often, in seconds."""

_SEARCH_PACE = 1.0
_SEARCH_SHARE = 0.02
_WARM_SECONDS = 1800
_WARM_FILES = 100


def mark_of(stat: os.stat_result) -> Mark:
    return stat.st_size, stat.st_mtime_ns


def file_key(path: Path) -> bytes:
    return sha256(os.fsencode(path)).digest()[:16]


class Tails:
    """A file that has gone cold is read again from its start; the log passes over what it knows."""

    def __init__(self, line_limit: int, marks: dict[bytes, Mark] | None = None) -> None:
        self._marks = {} if marks is None else marks
        self._line_limit = line_limit
        self._shared: dict[Any, Any] = {}
        self._warm: dict[Path, tuple[float, Tail]] = {}
        self._search_at = 0.0

    def tail(self, path: Path) -> Tail:
        return self._warm.pop(path, (0, None))[1] or Tail(Source(path, self._line_limit, self._shared))

    def keep(self, path: Path, stat: os.stat_result, tail: Tail | None) -> None:
        """Once all that it gave is on its way."""
        self._marks[file_key(path)] = mark_of(stat)
        if tail is not None and time.time() - stat.st_mtime < _WARM_SECONDS:
            self._warm[path] = (time.monotonic(), tail)
            if len(self._warm) > _WARM_FILES:
                del self._warm[next(iter(self._warm))]

    def forget(self, paths: Iterable[Path]) -> None:
        """What they gave was lost."""
        for path in paths:
            self._marks.pop(file_key(path), None)
            self._warm.pop(path, None)

    def changed(self, roots: Sequence[tuple[Path, int | None]]) -> Iterator[tuple[Path, os.stat_result]]:
        """Each root comes with the nanosecond before which files are left alone, if there is one."""
        now = time.monotonic()
        self._warm = {path: kept for path, kept in self._warm.items() if now - kept[0] < _WARM_SECONDS}
        if now < self._search_at:
            found = [each for path in self._warm for each in _stat(path)]
            found.sort(key=lambda each: reading_order(*each))
        else:
            found = [
                (path, stat)
                for root, since in roots
                # Path.is_dir raises for a name that is too long, or where it may not look.
                for path, stat in (files_below(root, lambda _: None) if isdir(root) else _stat(root))  # noqa: PTH112
                if stat.st_mtime_ns >= (since or 0) and not is_companion(path)
            ]
            spent = time.monotonic() - now
            self._search_at = now + max(_SEARCH_PACE, spent / _SEARCH_SHARE)
        return ((path, stat) for path, stat in found if self._marks.get(file_key(path)) != mark_of(stat))


def _stat(path: Path) -> Iterator[tuple[Path, os.stat_result]]:
    with suppress(OSError):
        yield path, path.stat()
