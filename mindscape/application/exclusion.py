"""Work that one process does at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine, func, select


@contextmanager
def exclusively(engine: Engine, work: str) -> Iterator[bool]:
    """Yields False if another has it. It may take minutes, so no transaction stays open for it."""
    key = func.hashtextextended(work, 0)
    with engine.connect() as guard:
        held = bool(guard.scalar(select(func.pg_try_advisory_lock(key))))
        guard.commit()
        try:
            yield held
        finally:
            if held:
                guard.invalidate()  # Closing the session frees the lock, even if the database is away.
