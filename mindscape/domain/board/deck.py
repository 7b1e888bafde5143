"""All the cards of a workspace, as one stream: numbers, order and "the next free card" span them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from mindscape.domain.board.cards import BoardNamed, Card, CardDeleted, Column
from mindscape.domain.errors import NotFound
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.instants import from_micros, to_micros

DECK_ID = stream_id("deck", "")


@dataclass(frozen=True)
class Change:
    payload: Payload
    label: str | None = None
    body: str | None = None


@dataclass(frozen=True)
class Deck:
    """It holds no text, so an erasure leaves it true."""

    id: UUID = DECK_ID
    version: int = 0
    cards: Mapping[int, Card] = field(default_factory=dict)
    namings: Mapping[str, int] = field(default_factory=dict)
    """For each board, the version that last named it."""
    last_number: int = 0
    changed_us: int = 0

    def card(self, number: int, field: str = "number") -> Card:
        if number not in self.cards:
            gone = "was deleted" if 0 < number <= self.last_number else "does not exist"
            raise NotFound(f"Card #{number} {gone}.", field=field)
        return self.cards[number]

    def column(self, board: str, column: Column) -> list[Card]:
        own = (card for card in self.cards.values() if card.board == board and card.column is column)
        return sorted(own, key=lambda card: card.order)

    def timed(self, cause: Cause) -> Cause:
        """No change is dated before the one that it follows, so the past is always a state that was."""
        return Cause(cause.actor, max(cause.at, from_micros(self.changed_us).astimezone(cause.at.tzinfo)))

    def events(self, changes: Sequence[Change], cause: Cause) -> list[Event[Any]]:
        return [
            Event(self.id, version, change.payload, cause.at, cause.actor, (), change.label, change.body)
            for version, change in enumerate(changes, self.version + 1)
        ]


def evolve_deck(deck: Deck | None, events: Iterable[Event[Any]]) -> Deck:
    deck = deck or Deck()
    if not (news := list(events)):
        return deck
    cards, namings, last_number = dict(deck.cards), dict(deck.namings), deck.last_number
    for event in news:
        match event.payload:
            case BoardNamed(board):
                namings[board] = event.originator_version
            case CardDeleted(card):
                del cards[card.number]
            case changed:
                cards[changed.card.number] = changed.card
                last_number = max(last_number, changed.card.number)
    last = news[-1]
    return Deck(DECK_ID, last.originator_version, cards, namings, last_number, to_micros(last.occurred_at))
