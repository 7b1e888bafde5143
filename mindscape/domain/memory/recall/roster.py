"""A scope's messages as columns of numbers, so that all of them are scored at once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindscape.domain.instants import MINUTE

Column = NDArray[Any]

_PAUSE = 6 * 60 * MINUTE
"""After so long a silence, a conversation begins a new sitting."""


class Roster:
    """Each conversation's messages stand together, in the order said. It is never changed."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns = columns
        self._part: tuple[Column, Roster] | None = None

    def __len__(self) -> int:
        return len(self["position"])

    def __getitem__(self, name: str) -> Column:
        return self._columns[name]

    def joined(self, more: Mapping[str, Column]) -> "Roster":
        columns = {name: np.concatenate([old, more[name]]) for name, old in self._columns.items()}
        order = np.lexsort([columns[name] for name in ("position", "occurred_us", "thread")])
        return Roster({name: column[order] for name, column in columns.items()})

    def only(self, kept: Column) -> "Roster":
        """The last answer is kept, since one token asks for the same part again and again."""
        if kept.all():
            return self
        if self._part is None or not np.array_equal(kept, self._part[0]):
            places = np.flatnonzero(kept)
            self._part = kept, Roster({name: column.take(places) for name, column in self._columns.items()})
        return self._part[1]

    def places(self, positions: Column) -> tuple[Column, Column]:
        """Where these messages stand, for those that are here; and which of them those are."""
        order, ordered = self._by_position
        at = np.searchsorted(ordered, positions).clip(max=len(self) - 1)
        here = ordered[at] == positions
        return order[at[here]], here

    def marked(self, positions: Column) -> Column:
        marks = np.zeros(len(self), bool)
        marks[self.places(positions)[0]] = True
        return marks

    def spoken_by(self, name: int) -> Column:
        spoken: Column = (self["first_name"] == name) | (self["last_name"] == name)
        return spoken

    def near(self, values: Column, steps: Sequence[int] = (-2, -1, 1, 2)) -> Column:
        """For each message, the greatest value among those so many steps before it in its sitting."""
        found, some = np.zeros_like(values), np.flatnonzero(values != 0)
        for step in steps:
            givers = some[self._followed[step][some]]
            found[givers + step] = np.maximum(found[givers + step], values[givers])
        return found

    def in_sitting(self, values: Column) -> Column:
        """The greatest value in each message's sitting. None may be negative."""
        greatest, some = np.zeros(self._sittings[-1] + 1, values.dtype), np.flatnonzero(values != 0)
        np.maximum.at(greatest, self._sittings[some], values[some])
        return greatest.take(self._sittings)

    @cached_property
    def _by_position(self) -> tuple[Column, Column]:
        order = np.argsort(self["position"], kind="stable")
        return order, self["position"][order]

    @cached_property
    def _sittings(self) -> Column:
        thread = self["thread"]
        apart = (thread[1:] != thread[:-1]) | (thread[1:] == 0) | (np.diff(self["occurred_us"]) > _PAUSE)
        return np.concatenate([[0], np.cumsum(apart)])

    @cached_property
    def _followed(self) -> dict[int, Column]:
        """By the number of steps: whether a message's sitting reaches that far from it."""
        padded = np.pad(self._sittings, 2, constant_values=-1)
        return {step: padded[2 + step :][: len(self)] == self._sittings for step in (-2, -1, 1, 2)}
