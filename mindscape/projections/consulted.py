"""Which events' content a piece of work has read. What it writes is then erased with any of them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_READ: ContextVar[tuple[set[int], ...]] = ContextVar("consulted", default=())


@contextmanager
def consulting() -> Iterator[set[int]]:
    """Tasks that begin within it count too."""
    read: set[int] = set()
    token = _READ.set((*_READ.get(), read))
    try:
        yield read
    finally:
        _READ.reset(token)


@contextmanager
def unconsulted() -> Iterator[None]:
    """For a look at candidates. The caller names those that it goes on to use."""
    token = _READ.set(())
    try:
        yield
    finally:
        _READ.reset(token)


def consulted(positions: Iterable[int]) -> None:
    if gathering := _READ.get():
        read = set(positions)
        for each in gathering:
            each |= read


def consulted_so_far() -> set[int]:
    return set[int]().union(*_READ.get())
