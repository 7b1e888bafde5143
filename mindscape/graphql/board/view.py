"""The boards in one snapshot. Every role may see them."""

from functools import cached_property, partial

from strawberry.dataloader import DataLoader

from mindscape.domain.board.cards import Column
from mindscape.domain.board.words import stand_in
from mindscape.graphql.view import Loads
from mindscape.projections.board import queries
from mindscape.projections.board.queries import Step
from mindscape.projections.events import bodies_at, labels_at
from mindscape.projections.snapshot import AnyRow


class BoardView(Loads):
    async def name_of(self, board: str, given: str | None = None) -> str:
        names = await self.once("names", partial(queries.board_names, self.snapshot))
        return names.get(board) or given or stand_in(board)

    async def counts(self) -> dict[tuple[str, Column], int]:
        return await self.once("counts", partial(queries.card_counts, self.snapshot))

    async def cards_on(self, board: str) -> list[Step]:
        return await self.once(("cards", board), partial(queries.cards_on, self.snapshot, board))

    @cached_property
    def cards(self) -> DataLoader[int, Step | None]:
        return self._loader(queries.cards_numbered)

    @cached_property
    def histories(self) -> DataLoader[int, list[Step]]:
        return self._loader(queries.histories)

    @cached_property
    def digests(self) -> DataLoader[int, AnyRow]:
        return self._loader(queries.digests)

    @cached_property
    def labels(self) -> DataLoader[int, str | None]:
        return self._loader(labels_at)

    @cached_property
    def bodies(self) -> DataLoader[int, str | None]:
        return self._loader(bodies_at)
