"""The assistant's hand on the board."""

from typing import Annotated

from msgspec import Meta, Struct

from mindscape.application.board.changing import card_events
from mindscape.application.control.actions import Made, Making
from mindscape.application.talk.question import Question
from mindscape.application.talk.tools.work import Bench, Work
from mindscape.domain.access import Right
from mindscape.domain.board.cards import Column
from mindscape.domain.board.hand import Place
from mindscape.domain.board.words import board_name, checked_title
from mindscape.domain.events import Cause


class AddCard(Struct, forbid_unknown_fields=True, omit_defaults=True):
    title: Annotated[str, Meta(description="One short line.")]
    body: Annotated[str, Meta(description="All that a reader without this thread needs.")] | None = None
    board: Annotated[str, Meta(description="A project's name. Leave it out for `default`.")] | None = None


class MoveCard(Struct, forbid_unknown_fields=True):
    number: Annotated[int, Meta(description="The card's.")]
    column: Column


async def _settle_adding(_: Question, asked: AddCard) -> tuple[AddCard, str]:
    return asked, f"add the card “{checked_title(asked.title)}”"


async def _plan_adding(bench: Bench, filed: AddCard) -> Making:
    board = board_name(filed.board or None, bench.workspace.store.key)

    def make(cause: Cause) -> Made:
        events = card_events(
            bench.workspace,
            lambda hand: hand.add(board.id, Column.TODO, filed.title, filed.body or ""),
            cause,
            onto=board,
        )
        return Made(events, f"Added card #{events[-1].payload.card.number}.")

    return make


async def _settle_moving(_: Question, asked: MoveCard) -> tuple[MoveCard, str]:
    return asked, f"move card #{asked.number} to {asked.column}"


async def _plan_moving(bench: Bench, filed: MoveCard) -> Making:
    number, column = filed.number, filed.column

    def make(cause: Cause) -> Made:
        if events := card_events(bench.workspace, lambda it: it.move(number, Place(column=column)), cause):
            return Made(events, f"Moved card #{number} to {column}.")
        return Made((), f"Card #{number} is in {column} already.")

    return make


ADD_CARD = Work(
    tool="add_card",
    description="File a piece of work in the todo column of a kanban board, which people and agents share.",
    action="card.add",
    right=Right.USE_BOARD,
    asked=AddCard,
    filed=AddCard,
    settle=_settle_adding,
    plan=_plan_adding,
)

MOVE_CARD = Work(
    tool="move_card",
    description="Move a card to another column of its board. One that an agent holds stays where it is.",
    action="card.move",
    right=Right.USE_BOARD,
    asked=MoveCard,
    filed=MoveCard,
    settle=_settle_moving,
    plan=_plan_moving,
)
