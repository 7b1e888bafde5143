"""Telling a full disk from other failures, since its remedy is another, and it passes."""

import errno
import shutil
from pathlib import Path

from mindscape.domain.errors import Unavailable

_WAL_FILE = 16 << 20


def is_out_of_room(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_too_full_for_postgres(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _WAL_FILE


def disk_full(which: str) -> Unavailable:
    return Unavailable(f"{which} is full. Free some space, then try again.")
