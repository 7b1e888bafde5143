"""The server's time, which commands pass into the domain."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

import tzlocal


def now() -> datetime:
    """With this machine's offset."""
    return datetime.now().astimezone()


@cache
def machine_zone() -> str:
    """UTC if the machine's has no name."""
    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, ValueError, OSError):
        return "UTC"


def shifted_to(start: datetime) -> Callable[[], datetime]:
    """A clock that runs on from that instant."""
    shift = start - now()
    return lambda: now() + shift
