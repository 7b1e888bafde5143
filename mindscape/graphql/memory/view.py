"""The part of a mind that an agent's token may read too."""

from functools import cached_property, partial
from typing import Annotated

from strawberry.dataloader import DataLoader

from mindscape.application.services import Services
from mindscape.domain.access import Principal
from mindscape.domain.memory.messages import scope_id
from mindscape.graphql.describing import argument
from mindscape.graphql.view import Loads
from mindscape.projections.memory.episodes import Kept, episodes_at
from mindscape.projections.snapshot import Snapshot

Scope = Annotated[str | None, argument("The memory scope. Default: the token's own, or else `default`.")]


class MemoryView(Loads):
    def __init__(self, snapshot: Snapshot, reader: Principal, services: Services) -> None:
        super().__init__(snapshot, services.settings)
        self.reader = reader
        self.services = services

    @property
    def key(self) -> bytes:
        """The workspace's, for ids. It was opened when the token was checked, so this does not block."""
        return self.services.workspaces.get(self.snapshot.workspace).store.key

    def scope_id(self, asked: str | None) -> str:
        return scope_id(self.key, self.reader.scope_for(asked))

    @cached_property
    def episodes(self) -> DataLoader[int, Kept | None]:
        return DataLoader(partial(episodes_at, self.snapshot))
