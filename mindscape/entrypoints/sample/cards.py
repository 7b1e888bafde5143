"""Two projects' boards, worked over the last days by their owner and by agents."""

from collections.abc import Callable
from datetime import datetime, timedelta

from mindscape.application.board.changing import change_cards, deck_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.board.cards import Column
from mindscape.domain.board.deck import Change
from mindscape.domain.board.hand import LONGEST_LEASE, Hand, Place
from mindscape.domain.board.words import board_name

_SHOP, _ROTA = "seed-shop", "choir-rota"
_OWNER, _ASSISTANT, _CODER, _REVIEWER = "owner", "assistant", "claude-code", "codex"
_HOUR = 3600

_Deed = Callable[[Hand, str], list[Change]]


def _add(title: str, description: str = "", column: Column = Column.TODO) -> _Deed:
    return lambda hand, board: hand.add(board, column, title, description)


_ROUNDING = (
    "Three packets at 2.35 come to 7.04, and the payment is refused.\nThe total must match to the cent."
)
_BACK_ORDERS = "Let people order seeds that are out of stock, and show when they are expected."
_HALF_DONE = (
    "The BackOrder table and its migration are on feat/back-orders. The expected date is not shown yet."
)

# Hours ago, who, the board that a card is put on, and what is done.
_STORY: tuple[tuple[float, str, str | None, _Deed], ...] = (
    (70, _ASSISTANT, _SHOP, _add("Mend the cart's rounding", _ROUNDING)),
    (69, _OWNER, _SHOP, _add("Allow back orders", _BACK_ORDERS)),
    (68, _ASSISTANT, _SHOP, _add("Keep the rota in local time", "Rehearsals show an hour late.")),
    (67, _ASSISTANT, _ROTA, lambda hand, board: hand.move(3, Place(board), "This is the choir's.")),
    (62, _CODER, None, lambda hand, _: hand.claim(1, 2 * _HOUR)),
    (61, _CODER, None, lambda hand, _: hand.close(1, "Lines were rounded before the sum. Now only it is.")),
    (52, _OWNER, _SHOP, _add("Offer gift cards", column=Column.BACKLOG)),
    (51, _OWNER, _SHOP, _add("Print a sowing calendar with each order", column=Column.BACKLOG)),
    (47, _CODER, _SHOP, _add("Test the cart with mixed tax rates", "Found while mending the rounding.")),
    (46, _ASSISTANT, _SHOP, _add("Fix the rounding in the cart")),
    (44, _OWNER, None, lambda hand, _: hand.delete(7)),
    (38, _CODER, None, lambda hand, _: hand.claim(2, 2 * _HOUR)),
    (37, _CODER, None, lambda hand, _: hand.release(2, _HALF_DONE)),
    (30, _OWNER, _SHOP, _add("Shrink the catalogue's photographs", "The first page takes 9 MB.")),
    (29, _ASSISTANT, _SHOP, _add("Warn before a batch passes its germination date")),
    (28, _ASSISTANT, _SHOP, _add("Send a mail when an order ships")),
    (27, _ASSISTANT, _ROTA, _add("Send Odile the new rota", "She needs it by Friday.")),
    (22, _CODER, None, lambda hand, _: hand.claim(6, _HOUR)),
    (
        21.5,
        _CODER,
        None,
        lambda hand, _: hand.move(6, Place(column=Column.REVIEW), "Six cases, all passing."),
    ),
    (9, _REVIEWER, None, lambda hand, _: hand.claim(8, _HOUR)),
    (5, _CODER, None, lambda hand, _: hand.claim(3, _HOUR)),
    (4.5, _CODER, None, lambda hand, _: hand.close(3, "Times are stored with their zone.")),
    (2, _OWNER, None, lambda hand, _: hand.note(2, "Show the week, not the day. Growers are often late.")),
    (1, _CODER, None, lambda hand, _: hand.claim(2, _HOUR)),
    (0.25, _CODER, None, lambda hand, _: hand.renew(2, LONGEST_LEASE)),
)


def lay_out_cards(workspace: Workspace, sender: Principal, now: datetime) -> None:
    """Once only: after that the boards are the visitor's."""
    if not deck_of(workspace).version:
        for hours, who, name, deed in _STORY:
            _play(workspace, sender, now - timedelta(hours=hours), who, name, deed)


def _play(
    workspace: Workspace, sender: Principal, at: datetime, who: str, name: str | None, deed: _Deed
) -> None:
    onto = None if name is None else board_name(name, workspace.store.key)
    board = onto.id if onto else ""
    change_cards(workspace, sender, lambda hand: deed(hand, board), agent=who, onto=onto, clock=lambda: at)
