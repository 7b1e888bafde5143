"""Keyset paging, forwards and backwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Select, literal, tuple_

T = TypeVar("T")
Key = tuple[int, str]


@dataclass(frozen=True)
class Page(Generic[T]):
    entries: Sequence[tuple[Key, T]]
    has_previous: bool
    has_next: bool


@dataclass(frozen=True)
class Window:
    """`size` entries from the start of the stretch between two keys, or from its end."""

    size: int
    after: Key | None = None
    before: Key | None = None
    from_end: bool = False

    def narrow(
        self, statement: Select[*tuple[Any, ...]], key: Sequence[ColumnElement[Any]], *, descending: bool
    ) -> Select[*tuple[Any, ...]]:
        lower, upper = (self.before, self.after) if descending else (self.after, self.before)
        if lower is not None:
            statement = statement.where(tuple_(*key) > _bound(key, lower))
        if upper is not None:
            statement = statement.where(tuple_(*key) < _bound(key, upper))
        order = [column.desc() if descending != self.from_end else column.asc() for column in key]
        return statement.order_by(*order).limit(self.size + 1)

    def past(self, reached: Key) -> "Window":
        """What is left of it beyond that entry, in the direction in which it is read."""
        return replace(self, before=reached) if self.from_end else replace(self, after=reached)

    def page(self, found: Sequence[T], key: Callable[[T], Key]) -> Page[T]:
        """`found` is the result of a narrowed statement."""
        entries = [(key(entry), entry) for entry in found[: self.size]]
        more = len(found) > self.size
        if self.from_end:
            return Page(entries[::-1], has_previous=more, has_next=self.before is not None)
        return Page(entries, has_previous=self.after is not None, has_next=more)

    def slice(self, entries: Sequence[T], name: Callable[[T], str]) -> Page[T]:
        """Page a list. A key finds its entry by name, so it stays good when entries are added before it."""
        places = {name(entry): place for place, entry in enumerate(entries)}
        start = 0 if self.after is None else max(0, places.get(self.after[1], self.after[0]) + 1)
        stop = len(entries) if self.before is None else max(0, places.get(self.before[1], self.before[0]))
        stretch = range(len(entries))[start:stop]
        stretch = stretch[max(0, len(stretch) - self.size) :] if self.from_end else stretch[: self.size]
        chosen = [((place, name(entries[place])), entries[place]) for place in stretch]
        return Page(chosen, has_previous=stretch.start > 0, has_next=stretch.stop < len(entries))


def _bound(columns: Sequence[ColumnElement[Any]], key: Key) -> ColumnElement[Any]:
    return tuple_(*(literal(value, column.type) for column, value in zip(columns, key, strict=False)))
