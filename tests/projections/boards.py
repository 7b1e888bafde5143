"""The board's part in a history: every kind of change, at moments that the law cuts between."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from hypothesis import strategies as st

from mindscape.application.board.changing import change_cards
from mindscape.domain.access import Principal, Role
from mindscape.domain.board.cards import Column
from mindscape.domain.board.hand import Place
from mindscape.domain.board.words import board_name
from tests.support.otlp import NOON

_SCRIPT = [
    ("shop", lambda board, hand: hand.add(board, Column.TODO, "Mend the cart", "It loses a needle.")),
    ("shop", lambda board, hand: hand.add(board, Column.TODO, "Pay", "")),
    ("shop", lambda board, hand: hand.add(board, Column.BACKLOG, "Ship", "")),
    (None, lambda _, hand: hand.move(2, Place(before=1))),
    (None, lambda _, hand: hand.claim(1, 3)),
    (None, lambda _, hand: hand.edit(2, "Pay by card", None)),
    (None, lambda _, hand: hand.claim(2, 200_000)),
    (None, lambda _, hand: hand.renew(2, 300_000)),
    ("bank", lambda board, hand: hand.move(3, Place(board), "It is theirs.")),
    (None, lambda _, hand: hand.release(2, "Half done.")),
    (None, lambda _, hand: hand.close(2)),
    (None, lambda _, hand: hand.reopen(2)),
    (None, lambda _, hand: hand.delete(3)),
]


@dataclass
class WorkTheBoard:
    moments: list[float]

    def run(self, _, workspace):
        sender = Principal("owner", Role.OWNER, workspace.name)
        for (name, decide), moment in zip(_SCRIPT, self.moments, strict=True):
            onto, at = name and board_name(name, workspace.store.key), NOON + timedelta(seconds=moment)
            decision = partial(decide, onto and onto.id)
            change_cards(workspace, sender, decision, onto=onto, clock=lambda at=at: at)


def board_steps(moments):
    """The last moments are out of order, as after a clock was set back."""
    times = st.lists(moments, min_size=len(_SCRIPT), max_size=len(_SCRIPT))
    return times.map(lambda drawn: [WorkTheBoard(sorted(drawn[:-2]) + drawn[-2:])])
