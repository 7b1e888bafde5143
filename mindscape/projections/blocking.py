"""The projections' queries, for a thread that may wait."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import Engine, Executable

from mindscape.projections.snapshot import AnyRow, Snapshot

Read = Callable[[Executable, Mapping[str, Any] | None], Sequence[AnyRow]]


class BlockingSnapshot(Snapshot):
    """The present as of one position, through a pool or a function. Run its queries with `asyncio.run`."""

    def __init__(self, source: Engine | Read, workspace: str, position: int, now: int) -> None:
        self._source = source
        self.workspace, self.position, self.at, self.now = workspace, position, None, now

    async def rows(
        self, statement: Executable, projection: str | None = None, values: Mapping[str, Any] | None = None
    ) -> Sequence[AnyRow]:
        if callable(self._source):
            return self._source(statement, values)
        with self._source.connect() as connection:
            return connection.execute(statement, values).all()
