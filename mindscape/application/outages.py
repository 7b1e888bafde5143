"""Failures that pass, and say nothing about the work that met them."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from sqlalchemy import exc

from mindscape.domain.errors import Unavailable

_CIRCUMSTANCES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    exc.TimeoutError,
    MemoryError,
    Unavailable,
)


def is_circumstance(error: Exception) -> bool:
    """Not the event's fault, so no reason to give it up: the connection, the disk, a lock."""
    cause = getattr(error, "orig", error)
    return isinstance(cause, _CIRCUMSTANCES) and not isinstance(cause, psycopg.errors.ProgramLimitExceeded)


def is_outage(error: BaseException | None) -> bool:
    """A circumstance of the database, unlike a model or a server that is `Unavailable`."""
    cause = error.__cause__ if isinstance(error, Unavailable) else error
    return isinstance(cause, Exception) and is_circumstance(cause)


@contextmanager
def outages() -> Iterator[None]:
    """Turn the many ways in which a database can be away into one."""
    try:
        yield
    except exc.TimeoutError as error:
        raise Unavailable("The server is too busy. Try again shortly.") from error
    except (
        exc.OperationalError,
        exc.InterfaceError,
        psycopg.OperationalError,
        psycopg.InterfaceError,
    ) as error:
        cause = getattr(error, "orig", error)
        if isinstance(cause, psycopg.errors.DiskFull):
            raise Unavailable("The database's disk is full. Free some space, then try again.") from error
        raise Unavailable("The database is not answering. Try again shortly.") from error
