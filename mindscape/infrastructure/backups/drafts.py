"""Large private files that get their name only once they are whole and on disk."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

DRAFT = ".partial"


@contextmanager
def drafting(path: Path) -> Iterator[IO[bytes]]:
    """The draft is hidden, beside `path`. Any failure within the block deletes it."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=DRAFT)
    try:
        with os.fdopen(descriptor, "w+b") as draft:
            yield draft
            settle(draft)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    with suppress(OSError):  # Not every file system can do this for a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def settle(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
