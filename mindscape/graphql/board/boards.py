"""Reading boards, at any instant or live."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import cached_property, partial
from typing import Annotated

import strawberry

from mindscape.application.board.following import board_snapshots
from mindscape.domain.access import Right
from mindscape.domain.board.cards import Column
from mindscape.domain.board.words import BoardName, board_name
from mindscape.domain.errors import Refused
from mindscape.graphql.board.cards import Card, card_numbered, card_type
from mindscape.graphql.board.view import BoardView
from mindscape.graphql.caller import caller_of
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, described, object_type, resolver, subscriber
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.view import View

NAMING = "A name in any case, or a project's path, which stands for its folder's name. Default: `default`."

Named = Annotated[str | None, argument(NAMING)]


@object_type
class BoardColumn:
    """One column of one board."""

    view: strawberry.Private[BoardView]
    board: strawberry.Private[str]
    column: Column = described("Which.")

    @resolver
    async def cards(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[Card]:
        """From the top."""
        own = [step for step in await self.view.cards_on(self.board) if step.card.column is self.column]
        chosen = window(self.view.settings, first, after, last, before)
        page = chosen.slice(own, lambda step: str(step.card.number))
        return connection(page, [card_type(self.view, step) for _, step in page.entries], len(own))


@object_type
class Board:
    """A project's cards. Any name is a board, which is empty until a card is put on it."""

    view: strawberry.Private[BoardView]
    id: strawberry.Private[str]
    name: str = described("As it was first written. If that is erased, `erased-` and an id, which works too.")

    @resolver
    async def open_cards(self) -> int:
        """How many of its cards are not done."""
        counts = await self.view.counts()
        return sum(counts.get((self.id, column), 0) for column in Column if column is not Column.DONE)

    @resolver
    def columns(self) -> list[BoardColumn]:
        """All five, from Backlog to Done."""
        return [BoardColumn(view=self.view, board=self.id, column=column) for column in Column]

    @resolver
    def column(self, column: Annotated[Column, argument("Which.")]) -> BoardColumn:
        """One of them, to page through."""
        return BoardColumn(view=self.view, board=self.id, column=column)


async def _board_type(view: BoardView, named: BoardName) -> Board:
    return Board(view=view, id=named.id, name=await view.name_of(named.id, named.name))


@object_type
class BoardReads:
    view: strawberry.Private[View]
    memory: strawberry.Private[MemoryView]

    @cached_property
    def _boards(self) -> BoardView:
        self.memory.reader.require(Right.SEE_BOARD)
        return BoardView(self.memory.snapshot, self.memory.settings)

    @resolver
    async def boards(
        self,
        with_projects: Annotated[
            bool, argument("Also the empty boards of the runs' projects. Not for an agent's token.")
        ] = False,
    ) -> list[Board]:
        """The boards that have cards, by name."""
        view = self._boards
        names = {id: await view.name_of(id) for id, _ in await view.counts()}
        for path in sorted((await self.view.places()).projects.values()) if with_projects else ():
            with suppress(Refused):
                named = board_name(path, self.memory.key)
                names.setdefault(named.id, await view.name_of(named.id, named.name))
        found = [Board(view=view, id=id, name=name) for id, name in names.items()]
        return sorted(found, key=lambda board: (board.name.casefold(), board.id))

    @resolver
    async def board(self, name: Named = None) -> Board:
        """One board."""
        return await _board_type(self._boards, board_name(name, self.memory.key))

    @resolver
    async def card(self, number: Annotated[int, argument("Its number.")]) -> Card | None:
        """One card, on whichever board; null before it was added, and once it is deleted."""
        return await card_numbered(self._boards, number)


@object_type
class BoardSubscriptions:
    @subscriber
    async def board(self, info: strawberry.Info, name: Named = None) -> AsyncGenerator[Board]:
        """A board at once, and again when a card changes or a claim lapses. Open to agents."""
        caller = caller_of(info)
        services, guard = caller.services, partial(caller.identify, Right.SEE_BOARD)
        who = await guard()
        named = board_name(name, services.workspaces.get(who.workspace).store.key)
        async with aclosing(board_snapshots(services.follower, who, guard)) as snapshots:
            async for snapshot in snapshots:
                yield await _board_type(BoardView(snapshot, services.settings), named)
