"""Commands on cards."""

import asyncio
from collections.abc import Callable
from typing import Annotated

import strawberry

from mindscape.application.board.changing import change_cards
from mindscape.domain.access import Right
from mindscape.domain.board.deck import Change
from mindscape.domain.board.hand import Hand, Held, Place
from mindscape.domain.board.words import DEFAULT_BOARD, board_name
from mindscape.domain.errors import Halted, Refused, Unavailable
from mindscape.graphql.board import inputs
from mindscape.graphql.board.cards import Card, Claim, card_numbered, claim_type
from mindscape.graphql.board.view import BoardView
from mindscape.graphql.caller import caller_of
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.receipts import Receipt, user_error
from mindscape.graphql.scalars import BigInt

_INPUT = argument("What to do.")


@object_type
class CardReceipt(Receipt):
    """The outcome of a command on a card."""

    number: int | None = described(
        "The card's; null if there was none to claim, and with any error but `HELD`."
    )
    claim: Claim | None = described("The one in force. With the error `HELD`, it is the one in the way.")

    @resolver
    async def card(self, info: strawberry.Info) -> Card | None:
        """As the command left it; null if it was refused, or deleted.

        This waits up to 5 s for projections, and then is null too: the command holds all the same.
        """
        if self.position is None or self.number is None:
            return None
        caller = caller_of(info)
        reader = await caller.identify(Right.SEE_BOARD)
        try:
            snapshot = await caller.services.reader.snapshot(reader, None, self.position)
            return await card_numbered(BoardView(snapshot, caller.services.settings), self.number)
        except (Unavailable, Halted):
            return None


async def _change(
    info: strawberry.Info,
    input: inputs.Signed,
    decision: Callable[[Hand, str], list[Change]],
    board: str | None = None,
    *,
    placing: bool = False,
) -> CardReceipt:
    """The decision is given the id of `board`, or an empty one."""
    caller = caller_of(info)
    sender = await caller.identify(Right.USE_BOARD)
    workspace = caller.services.workspaces.get(sender.workspace)
    try:
        named = None if board is None else board_name(board, workspace.store.key)
        changed = await asyncio.to_thread(
            change_cards,
            workspace,
            sender,
            lambda hand: decision(hand, named.id if named else ""),
            agent=input.agent,
            claim_id=input.claim if isinstance(input, inputs.UnderClaim) else None,
            number=input.number if isinstance(input, inputs.OnCard) else None,
            onto=named if placing else None,
        )
    except Held as held:
        claim = claim_type(held.claim)
        return CardReceipt(position=None, errors=[user_error(held)], number=held.number, claim=claim)
    except Refused as refusal:
        return CardReceipt(position=None, errors=[user_error(refusal)], number=None, claim=None)
    claim = claim_type(changed.claim)
    return CardReceipt(position=BigInt(changed.position), errors=[], number=changed.number, claim=claim)


def _or_default(board: str | None) -> str:
    return DEFAULT_BOARD if board is None else board


@object_type
class BoardMutations:
    @resolver
    async def add_card(
        self, info: strawberry.Info, input: Annotated[inputs.AddCardInput, _INPUT]
    ) -> CardReceipt:
        """Put a card on a board, which need not exist yet."""
        return await _change(
            info,
            input,
            lambda hand, board: hand.add(board, input.column, input.title, input.description or ""),
            _or_default(input.board),
            placing=True,
        )

    @resolver
    async def edit_card(
        self, info: strawberry.Info, input: Annotated[inputs.EditCardInput, _INPUT]
    ) -> CardReceipt:
        """Change a card's title or description."""
        return await _change(
            info, input, lambda hand, _: hand.edit(input.number, input.title, input.description)
        )

    @resolver
    async def move_card(
        self, info: strawberry.Info, input: Annotated[inputs.MoveCardInput, _INPUT]
    ) -> CardReceipt:
        """Move a card within its column, or to another column or board.

        Its claim ends if it goes to another column than Doing.
        """

        def move(hand: Hand, board: str) -> list[Change]:
            place = Place(board or None, input.column, input.before, input.after)
            return hand.move(input.number, place, input.note or "")

        return await _change(info, input, move, input.board, placing=True)

    @resolver
    async def note_card(
        self, info: strawberry.Info, input: Annotated[inputs.NoteCardInput, _INPUT]
    ) -> CardReceipt:
        """Leave a note on a card, whoever holds it."""
        return await _change(info, input, lambda hand, _: hand.note(input.number, input.note))

    @resolver
    async def claim_card(
        self, info: strawberry.Info, input: Annotated[inputs.ClaimCardInput, _INPUT]
    ) -> CardReceipt:
        """Take a card that nobody holds. It goes to Doing, unless it is in Review.

        Until the claim ends, only its holder and an owner can change the card. Others get `HELD`.
        """
        return await _change(info, input, lambda hand, _: hand.claim(input.number, input.lease_seconds))

    @resolver
    async def claim_next_card(
        self, info: strawberry.Info, input: Annotated[inputs.ClaimNextCardInput, _INPUT]
    ) -> CardReceipt:
        """Claim a card in Doing whose claim has lapsed, or else the top free card of To do.

        If there is none, `number` is null, and that is no error.
        """
        return await _change(
            info,
            input,
            lambda hand, board: hand.claim_next(board, input.column, input.lease_seconds),
            _or_default(input.board),
        )

    @resolver
    async def renew_card(
        self, info: strawberry.Info, input: Annotated[inputs.RenewCardInput, _INPUT]
    ) -> CardReceipt:
        """Give a claim that has not lapsed a new end."""
        return await _change(info, input, lambda hand, _: hand.renew(input.number, input.lease_seconds))

    @resolver
    async def release_card(
        self, info: strawberry.Info, input: Annotated[inputs.ReleaseCardInput, _INPUT]
    ) -> CardReceipt:
        """End a claim. A card in Doing returns to the top of To do."""
        return await _change(info, input, lambda hand, _: hand.release(input.number, input.note or ""))

    @resolver
    async def close_card(
        self, info: strawberry.Info, input: Annotated[inputs.CloseCardInput, _INPUT]
    ) -> CardReceipt:
        """Move a card to Done, which ends its claim."""
        return await _change(info, input, lambda hand, _: hand.close(input.number, input.note or ""))

    @resolver
    async def reopen_card(
        self, info: strawberry.Info, input: Annotated[inputs.ReopenCardInput, _INPUT]
    ) -> CardReceipt:
        """Move a card from Done to the bottom of To do."""
        return await _change(info, input, lambda hand, _: hand.reopen(input.number, input.note or ""))

    @resolver
    async def delete_card(
        self, info: strawberry.Info, input: Annotated[inputs.DeleteCardInput, _INPUT]
    ) -> CardReceipt:
        """Take a card off its board. It stays in the past, with its words: `erase` removes those."""
        return await _change(info, input, lambda hand, _: hand.delete(input.number))
