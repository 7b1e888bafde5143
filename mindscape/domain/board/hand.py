"""What someone can do with the cards. Each decision gives its changes: none if it holds already."""

from dataclasses import dataclass

from msgspec.structs import replace

from mindscape.domain.board import cards
from mindscape.domain.board.cards import Card, Claim, Column, rank_between
from mindscape.domain.board.deck import Change, Deck
from mindscape.domain.board.words import checked_text, checked_title
from mindscape.domain.errors import Refused
from mindscape.domain.instants import SECOND, from_micros

USUAL_LEASE = 30 * 60
LONGEST_LEASE = 7 * 24 * 3600


class Held(Refused):
    code = "HELD"

    def __init__(self, number: int, claim: Claim) -> None:
        super().__init__(
            f"Card #{number} is held by {claim.holder} until {_clock(claim.until_us)}.", "number"
        )
        self.number = number
        self.claim = claim


@dataclass(frozen=True)
class Place:
    """What is not given stays as it is. In another column a card goes last, but in Done first."""

    board: str | None = None
    column: Column | None = None
    before: int | None = None
    after: int | None = None


@dataclass(frozen=True)
class Hand:
    deck: Deck
    name: str
    now_us: int
    overrules: bool = False
    """An owner in person, whom no claim keeps from changing a card."""
    claim_id: int | None = None
    """The claim that it believes it has."""

    def add(self, board: str, column: Column, title: str, description: str) -> list[Change]:
        rank = self._rank(board, column, first=column is Column.DONE)
        card = Card(self.deck.last_number + 1, board, column, rank)
        added = [Change(cards.CardAdded(card, self.name), label=checked_title(title))]
        if text := checked_text(description, "description"):
            added.append(Change(cards.CardDescribed(card, self.name), body=text))
        return added

    def edit(self, number: int, title: str | None, description: str | None) -> list[Change]:
        card, changes = self._mine(number), []
        if title is not None:
            changes.append(Change(cards.CardRetitled(card, self.name), label=checked_title(title)))
        if description is not None:
            text = checked_text(description, "description")
            changes.append(Change(cards.CardDescribed(card, self.name), body=text))
        if not changes:
            raise Refused("Give a title or a description.", field="title")
        return changes

    def note(self, number: int, note: str) -> list[Change]:
        if not (changes := self._noted(self.deck.card(number), note)):
            raise Refused("The note is empty.", field="note")
        return changes

    def move(self, number: int, place: Place, note: str = "") -> list[Change]:
        card = self._mine(number)
        moved = self._placed(card, place)
        if moved.column not in (card.column, Column.DOING):
            moved = replace(moved, claim=None)
        kind: type[cards.CardChanged] = cards.CardMoved
        if (card.column is Column.DONE) != (moved.column is Column.DONE):
            kind = cards.CardClosed if moved.column is Column.DONE else cards.CardReopened
        return self._noted(card, note) + ([] if moved == card else [Change(kind(moved, self.name))])

    def close(self, number: int, note: str = "") -> list[Change]:
        return self.move(number, Place(column=Column.DONE), note)

    def reopen(self, number: int, note: str = "") -> list[Change]:
        closed = self.deck.card(number).column is Column.DONE
        return self.move(number, Place(column=Column.TODO if closed else None), note)

    def delete(self, number: int) -> list[Change]:
        return [Change(cards.CardDeleted(self._mine(number), self.name))]

    def claim(self, number: int, seconds: int) -> list[Change]:
        """Refused to its holder too: two instances may go by one name, and only one may win."""
        card, until = self.deck.card(number), self._lease_end(seconds)
        if held := card.held_at(self.now_us):
            raise Held(number, held)
        if card.column is Column.DONE:
            raise Refused(f"Card #{number} is closed. Reopen it first.", field="number")
        if card.column is not Column.REVIEW:
            card = self._placed(card, Place(column=Column.DOING))
        claim = Claim(self.deck.version + 1, self.name, self.now_us, until)
        return [Change(cards.CardClaimed(replace(card, claim=claim), self.name))]

    def claim_next(self, board: str, column: Column, seconds: int) -> list[Change]:
        self._lease_end(seconds)
        if column is Column.DONE:
            raise Refused("A closed card cannot be claimed.", field="column")
        offered = self.deck.column(board, column)
        if column is Column.TODO:
            # Work that was abandoned comes first. What was put in Doing without a claim is someone's.
            offered = [card for card in self.deck.column(board, Column.DOING) if card.claim] + offered
        free = next((card for card in offered if not card.held_at(self.now_us)), None)
        return self.claim(free.number, seconds) if free else []

    def renew(self, number: int, seconds: int) -> list[Change]:
        card, until = self._mine(number), self._lease_end(seconds)
        if (held := card.held_at(self.now_us)) is None:
            why = f"its claim lapsed at {_clock(card.claim.until_us)}" if card.claim else "it has no claim"
            raise Refused(f"Nobody holds card #{number}: {why}. Claim it.", field="number")
        return [Change(cards.CardRenewed(replace(card, claim=replace(held, until_us=until)), self.name))]

    def release(self, number: int, note: str = "") -> list[Change]:
        card = self._mine(number)
        if card.claim is None:
            return self._noted(card, note)
        freed = replace(card, claim=None)
        if card.column is Column.DOING:
            freed = replace(freed, column=Column.TODO, rank=self._rank(card.board, Column.TODO, first=True))
        return [*self._noted(card, note), Change(cards.CardReleased(freed, self.name))]

    def _mine(self, number: int) -> Card:
        card = self.deck.card(number)
        outdated = self.claim_id not in (None, card.claim and card.claim.id)
        held = card.held_at(self.now_us)
        if held and (outdated or not (self.overrules or held.holder == self.name)):
            raise Held(number, held)
        if outdated:
            raise Refused(f"Claim {self.claim_id} on card #{number} has ended.", field="claim")
        return card

    def _noted(self, card: Card, note: str) -> list[Change]:
        text = checked_text(note, "note")
        return [Change(cards.CardNoted(card, self.name), body=text)] if text else []

    def _placed(self, card: Card, place: Place) -> Card:
        if place.before is not None and place.after is not None:
            raise Refused("Give `before` or `after`, not both.", field="after")
        side, number = ("after", place.after) if place.before is None else ("before", place.before)
        if number is None:
            board, column = place.board or card.board, place.column or card.column
            if (board, column) == (card.board, card.column):
                return card
            rank = self._rank(board, column, first=column is Column.DONE)
            return replace(card, board=board, column=column, rank=rank)
        beside = self.deck.card(number, side)
        if place.board not in (None, beside.board) or place.column not in (None, beside.column):
            raise Refused(f"Card #{number} is not in that column of that board.", field=side)
        line = [None, *self.deck.column(beside.board, beside.column), None]
        gap = line.index(beside) + (side == "after")
        above, below = line[gap - 1], line[gap]
        if card in (above, below):
            return card
        return replace(card, board=beside.board, column=beside.column, rank=rank_between(above, below))

    def _rank(self, board: str, column: Column, *, first: bool) -> str:
        if not (line := self.deck.column(board, column)):
            return rank_between(None, None)
        return rank_between(None, line[0]) if first else rank_between(line[-1], None)

    def _lease_end(self, seconds: int) -> int:
        if not 1 <= seconds <= LONGEST_LEASE:
            raise Refused(
                f"A lease lasts from 1 to {LONGEST_LEASE:,} seconds, a week.", field="lease_seconds"
            )
        return self.now_us + seconds * SECOND


def _clock(instant_us: int) -> str:
    return f"{from_micros(instant_us):%Y-%m-%dT%H:%M:%SZ}"
