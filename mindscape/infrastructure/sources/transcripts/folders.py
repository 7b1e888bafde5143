"""The files below a folder, in the order in which they are best read."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

_CLOSED = (".git", "node_modules")


def files_below(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[tuple[Path, os.stat_result]]:
    """A conversation comes before its subagents, and before a newer one that may repeat it."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if name not in _CLOSED)
        found = []
        for name in names:
            try:
                if (path := Path(parent, name)).is_file():
                    found.append((path, path.stat()))
            except OSError as error:
                on_error(error)
        yield from sorted(found, key=lambda each: reading_order(*each))


def reading_order(path: Path, stat: os.stat_result) -> tuple[bool, int, Path]:
    return path.name.startswith("agent-"), stat.st_mtime_ns, path


def is_companion(path: Path) -> bool:
    """What Claude Code keeps beside a transcript."""
    return path.name.endswith(".meta.json") or path.parent.name == "tool-results"
