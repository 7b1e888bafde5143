"""The server's time, which commands pass into the domain."""

from datetime import datetime


def now() -> datetime:
    """With this machine's offset."""
    return datetime.now().astimezone()
