"""A scope's messages as columns of numbers, so that all of them are scored at once."""

from collections.abc import Mapping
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

    def __len__(self) -> int:
        return len(self["position"])

    def __getitem__(self, name: str) -> Column:
        return self._columns[name]

    def joined(self, more: Mapping[str, Column]) -> "Roster":
        columns = {name: np.concatenate([old, more[name]]) for name, old in self._columns.items()}
        order = np.lexsort([columns[name] for name in ("position", "occurred_us", "thread")])
        return Roster({name: column[order] for name, column in columns.items()})

    def only(self, kept: Column) -> "Roster":
        return self if kept.all() else Roster({name: column[kept] for name, column in self._columns.items()})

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

    def beside(self, values: Column, step: int) -> Column:
        """For each message, the value of the one `step` later in its sitting; 0 where there is none."""
        found, same = np.zeros_like(values), self._together[abs(step) - 1]
        if step > 0:
            np.multiply(values[step:], same, out=found[:-step])
        else:
            np.multiply(values[:step], same, out=found[-step:])
        return found

    def around(self, values: Column) -> Column:
        """The greatest value among the two messages before and the two after."""
        before, after = (
            np.maximum(self.beside(values, way), self.beside(values, 2 * way)) for way in (-1, 1)
        )
        greatest: Column = np.maximum(before, after)
        return greatest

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
    def _together(self) -> list[Column]:
        return [self._sittings[step:] == self._sittings[:-step] for step in (1, 2)]
