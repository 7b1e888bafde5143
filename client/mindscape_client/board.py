"""A kanban board, shared with people and other agents. Unlike reports, its calls wait and raise."""

from __future__ import annotations

import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from mindscape_client.client import Client, shared_client
from mindscape_client.errors import MindscapeError, Refused

Column = Literal["backlog", "todo", "doing", "review", "done"]

_LOOK_AGAIN = 1.0
_CARD = (
    "number title description board column claim { holder until } notes(last: 20) { nodes { by at text } }"
)
_READ = f"query($number: Int!) {{ mind {{ card(number: $number) {{ {_CARD} }} }} }}"
_LIST = f"""query($name: String, $after: String, $column: CardColumn!, $position: BigInt) {{
  mind(position: $position) {{ position board(name: $name) {{ column(column: $column) {{
    cards(first: 50, after: $after) {{ nodes {{ {_CARD} }} pageInfo {{ hasNextPage endCursor }} }}
  }} }} }}
}}"""
_RECEIPT = f"{{ number claim {{ id holder until }} errors {{ code message }} card {{ {_CARD} }} }}"


@dataclass(frozen=True)
class Note:
    by: str
    at: datetime
    text: str


@dataclass(frozen=True)
class Card:
    """A card as it was when it was read, with its last 20 notes."""

    number: int
    title: str
    description: str
    board: str
    column: Column
    holder: str | None
    until: datetime | None
    notes: tuple[Note, ...]
    claim: int | None = None
    """The id of the claim, on a card that was got by claiming. Commands on it fail once that has ended."""


class Held(Refused):
    """Another has the card."""

    def __init__(self, message: str, holder: str, until: datetime) -> None:
        super().__init__(message, "HELD")
        self.holder = holder
        self.until = until


class Board:
    """`name` is by default the current folder's. `agent` says who acts, unless the token is bound to one.

    A command takes a card or its number, and returns the card as it left it. A `lease` is in seconds.
    """

    def __init__(
        self, name: str | None = None, *, agent: str | None = None, client: Client | None = None
    ) -> None:
        self.name = str(Path.cwd()) if name is None else name
        self.agent = agent
        self.client = shared_client() if client is None else client

    def cards(self, column: Column = "todo") -> list[Card]:
        """A whole column, from the top."""
        found: list[Card] = []
        asked = {"name": self.name, "column": column.upper()}
        while True:
            mind = self.client.query(_LIST, asked)["mind"]
            page = mind["board"]["column"]["cards"]
            found += map(_card, page["nodes"])
            if not page["pageInfo"]["hasNextPage"]:
                return found
            asked |= {"after": page["pageInfo"]["endCursor"], "position": mind["position"]}

    def card(self, number: int) -> Card | None:
        found = self.client.query(_READ, {"number": number})["mind"]["card"]
        return _card(found) if found else None

    def add(self, title: str, description: str = "", *, column: Column = "todo") -> Card:
        receipt = self._send("addCard", board=self.name, title=title, description=description, column=column)
        return _card(receipt["card"])

    def claim(self, card: Card | int, *, lease: int | None = None) -> Card:
        """Raises `Held` unless this call won it."""
        return _claimed(self._send("claimCard", number=_number(card), leaseSeconds=lease))

    def claim_next(
        self, column: Column = "todo", *, lease: int | None = None, wait: float = 0
    ) -> Card | None:
        """The next free card; None if none has come within `wait` seconds."""
        deadline = time.monotonic() + wait
        while True:
            receipt = self._send("claimNextCard", board=self.name, column=column, leaseSeconds=lease)
            if receipt["number"] is not None:
                return _claimed(receipt)
            if (left := deadline - time.monotonic()) <= 0:
                return None
            time.sleep(min(left, _LOOK_AGAIN))

    def renew(self, card: Card | int, *, lease: int | None = None) -> Card:
        return self._change("renewCard", card, leaseSeconds=lease)

    def release(self, card: Card | int, note: str | None = None) -> Card:
        return self._change("releaseCard", card, note=note)

    def close(self, card: Card | int, note: str | None = None) -> Card:
        return self._change("closeCard", card, note=note)

    def reopen(self, card: Card | int, note: str | None = None) -> Card:
        return self._change("reopenCard", _number(card), note=note)

    def edit(self, card: Card | int, *, title: str | None = None, description: str | None = None) -> Card:
        return self._change("editCard", card, title=title, description=description)

    def move(
        self,
        card: Card | int,
        column: Column | None = None,
        *,
        board: str | None = None,
        before: int | None = None,
        after: int | None = None,
        note: str | None = None,
    ) -> Card:
        return self._change(
            "moveCard", card, column=column, board=board, before=before, after=after, note=note
        )

    def note(self, card: Card | int, note: str) -> Card:
        """Whoever holds it."""
        return _card(self._send("noteCard", number=_number(card), note=note)["card"], _claim(card))

    def delete(self, card: Card | int) -> None:
        self._send("deleteCard", number=_number(card), claim=_claim(card))

    def _change(self, mutation: str, card: Card | int, **input: Any) -> Card:
        receipt = self._send(mutation, number=_number(card), claim=_claim(card), **input)
        return _card(receipt["card"], _claim(card) if receipt["claim"] else None)

    def _send(self, mutation: str, column: str | None = None, **input: Any) -> Any:
        input |= {"agent": self.agent, "column": column and column.upper()}
        kind = f"{mutation[0].upper()}{mutation[1:]}Input"
        query = f"mutation($input: {kind}!) {{ receipt: {mutation}(input: $input) {_RECEIPT} }}"
        given = {name: value for name, value in input.items() if value is not None}
        receipt = self.client.query(query, {"input": given})["receipt"]
        for error in receipt["errors"]:
            if error["code"] == "HELD":
                claim = receipt["claim"]
                raise Held(error["message"], claim["holder"], datetime.fromisoformat(claim["until"]))
            raise Refused(error["message"], error["code"])
        if receipt["number"] and not receipt["card"] and mutation != "deleteCard":
            # Not `Unavailable`, which would invite doing it twice.
            message = f"Card #{receipt['number']} was changed, but the server cannot show it yet."
            raise MindscapeError(message, "LAGGING")
        return receipt


def _number(card: Card | int) -> int:
    return card.number if isinstance(card, Card) else card


def _claim(card: Card | int) -> int | None:
    return card.claim if isinstance(card, Card) else None


def _claimed(receipt: Any) -> Card:
    return _card(receipt["card"], receipt["claim"]["id"])


def _card(found: Any, claim: int | None = None) -> Card:
    held, notes = found["claim"], found["notes"]["nodes"]
    return Card(
        number=found["number"],
        title=found["title"],
        description=found["description"],
        board=found["board"],
        column=found["column"].lower(),
        holder=held and held["holder"],
        until=held and datetime.fromisoformat(held["until"]),
        notes=tuple(Note(each["by"], datetime.fromisoformat(each["at"]), each["text"]) for each in notes),
        claim=claim,
    )
