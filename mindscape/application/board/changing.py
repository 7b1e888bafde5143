"""Commands on cards. Each decides on the log itself, so a lagging projection cannot make two winners."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from threading import Lock
from typing import Any

from mindscape.application.clock import now
from mindscape.application.ports import Record
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.board.cards import BoardNamed, CardDeleted, Claim
from mindscape.domain.board.deck import DECK_ID, Change, Deck, evolve_deck
from mindscape.domain.board.hand import Hand
from mindscape.domain.board.words import BoardName
from mindscape.domain.errors import NotFound
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.text import checked_name

Decision = Callable[[Hand], list[Change]]

_TURNS: dict[str, Lock] = defaultdict(Lock)
"""The log settles races. Taking turns within a process only spares a crowd from deciding again and again."""


@dataclass(frozen=True)
class Changed:
    position: int
    number: int | None
    claim: Claim | None
    """The one in force afterwards."""


def deck_of(workspace: Workspace) -> Deck:
    return workspace.aggregate(DECK_ID, evolve_deck)


def change_cards(
    workspace: Workspace,
    sender: Principal,
    decision: Decision,
    *,
    agent: str | None = None,
    claim_id: int | None = None,
    number: int | None = None,
    onto: BoardName | None = None,
    clock: Callable[[], datetime] = now,
) -> Changed:
    """`number` is the card meant, if one is named. `onto` is the board that it is put on, perhaps new."""
    agent = _agent(sender, agent)
    name = agent or sender.actor.removeprefix("token:")
    overrules = sender.role is Role.OWNER and agent is None
    claim: Claim | None = None
    meant = number

    def decide() -> list[Event[Any]]:
        nonlocal claim, meant
        deck = deck_of(workspace)
        cause = deck.timed(Cause(sender.actor, clock()))
        hand = Hand(deck, name, to_micros(cause.at), overrules, claim_id)
        changes = decision(hand)
        last: Any = changes[-1].payload if changes else None
        card = last.card if last else deck.cards.get(number or 0)
        meant = card.number if card else None
        claim = card.held_at(hand.now_us) if card and not isinstance(last, CardDeleted) else None
        naming = _naming(workspace, deck, onto) if changes and onto else []
        return deck.events([*naming, *changes], cause)

    with _TURNS[workspace.name]:
        position = workspace.decide_all(decide)
    return Changed(position, meant, claim)


def card_events(
    workspace: Workspace, decision: Decision, cause: Cause, onto: BoardName | None = None
) -> list[Event[Any]]:
    """For a caller that saves them with events of its own. The hand is named as the cause's actor."""
    deck = deck_of(workspace)
    cause = deck.timed(cause)
    changes = decision(Hand(deck, cause.actor, to_micros(cause.at)))
    return deck.events([*(_naming(workspace, deck, onto) if changes and onto else ()), *changes], cause)


def _agent(sender: Principal, asked: str | None) -> str | None:
    if asked is None:
        return sender.agent
    asked = checked_name(asked, "agent")
    sender.require_to_be(asked)
    return asked


def _naming(workspace: Workspace, deck: Deck, board: BoardName) -> list[Change]:
    """For a new board, and for one whose erased name has been given again."""
    version = deck.namings.get(board.id)
    if board.is_erased:
        if version is None:
            raise NotFound(f"No board goes by {board.name}.", field="board")
        return []
    if version is not None:
        [named] = workspace.store.select_events(DECK_ID, gt=version - 1, lte=version)
        if isinstance(named, Record) and named.label is not None:
            return []
    return [Change(BoardNamed(board.id), label=board.name)]
