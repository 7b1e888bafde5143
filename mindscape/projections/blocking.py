"""The projections' queries, for the worker's own thread."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Engine, Executable

from mindscape.projections.snapshot import AnyRow, Snapshot


class BlockingSnapshot(Snapshot):
    """The present as of one position, read through the worker's pool. Run its queries with `asyncio.run`."""

    def __init__(self, views: Engine, workspace: str, position: int, now: int) -> None:
        self._views = views
        self.workspace, self.position, self.at, self.now = workspace, position, None, now

    async def rows(
        self, statement: Executable, projection: str | None = None, values: Mapping[str, Any] | None = None
    ) -> Sequence[AnyRow]:
        with self._views.connect() as connection:
            return connection.execute(statement, values).all()
