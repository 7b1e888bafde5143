"""Statements that are built once, where building one would take longer than running it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Executable, Select, bindparam, cast, extract, true

from mindscape.domain.memory.sensitivity import Clearance
from mindscape.projections.snapshot import AnyRow, Snapshot

Statement = Select[*tuple[Any, ...]]


def given(name: str) -> Any:
    """Stands for a value that each run supplies under this name."""
    return bindparam(name)


_CONVERSATION = given("in_conversation")


def _number(name: str) -> Any:
    return bindparam(name, type_=BigInteger)


def happened(snapshot: Snapshot, instant: ColumnElement[Any]) -> ColumnElement[bool]:
    """For a timestamp of the log, where the snapshot's instant may be a parameter."""
    if snapshot.at is None:
        return true()
    return extract("epoch", instant) * 1_000_000 <= cast(snapshot.at, BigInteger)


class _Blank(Snapshot):
    """Has a parameter for each of a snapshot's values, and no engine."""

    def __init__(self, clearance: Clearance, present: bool) -> None:
        self.workspace, self.position, self.now = given("in_workspace"), _number("known_by"), _number("now")
        self.at = None if present else _number("cut")
        self.clearance = clearance

    @property
    def cut_ns(self) -> Any:
        return _number("cut_ns")

    @property
    def now_ns(self) -> Any:
        return _number("now_ns")


class Prebuilt:
    """`build` gets a snapshot whose workspace, position and instant are parameters, and then the `shape`."""

    def __init__(self, build: Callable[..., Executable], projection: str | None = None) -> None:
        @lru_cache(maxsize=64)
        def built(clearance: Clearance, present: bool, *shape: Hashable) -> Executable:
            return build(_Blank(clearance, present), *shape)

        self._built = built
        self._projection = projection

    async def rows(self, snapshot: Snapshot, *shape: Hashable, **values: Any) -> Sequence[AnyRow]:
        clearance = snapshot.clearance
        if clearance.conversation is not None:
            # Or every thread would have statements of its own built.
            values["in_conversation"] = clearance.conversation
            clearance = replace(clearance, conversation=_CONVERSATION)
        statement = self._built(clearance, snapshot.at is None, *shape)
        values |= {"in_workspace": snapshot.workspace, "known_by": snapshot.position, "cut": snapshot.cut}
        values |= {"cut_ns": snapshot.cut_ns, "now": snapshot.now, "now_ns": snapshot.now_ns}
        return await snapshot.rows(statement, self._projection, values)
