"""Statements that are built once, where building one would take longer than running it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sqlalchemy import BigInteger, Executable, bindparam

from mindscape.domain.memory.sensitivity import Clearance
from mindscape.projections.snapshot import AnyRow, Snapshot


def given(name: str) -> Any:
    """Stands for a value that each run supplies under this name."""
    return bindparam(name)


class Prebuilt:
    """`build` gets a snapshot whose workspace, position and instant are parameters, and then the `shape`."""

    def __init__(self, build: Callable[..., Executable], projection: str | None = None) -> None:
        @lru_cache(maxsize=64)
        def built(clearance: Clearance, present: bool, *shape: Hashable) -> Executable:
            position, at = (bindparam(name, type_=BigInteger) for name in ("known_by", "cut"))
            blanks: list[Any] = [None, given("in_workspace"), position, None if present else at, None]
            return build(replace(Snapshot(*blanks), clearance=clearance), *shape)

        self._built = built
        self._projection = projection

    async def rows(self, snapshot: Snapshot, *shape: Hashable, **values: Any) -> Sequence[AnyRow]:
        statement = self._built(snapshot.clearance, snapshot.at is None, *shape)
        values |= {"in_workspace": snapshot.workspace, "known_by": snapshot.position, "cut": snapshot.cut}
        return await snapshot.rows(statement, self._projection, values)
