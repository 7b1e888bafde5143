"""What the commands on cards take."""

from mindscape.domain.board.cards import Column
from mindscape.domain.board.hand import USUAL_LEASE
from mindscape.domain.board.words import LONGEST_TEXT, LONGEST_TITLE
from mindscape.graphql.board.boards import NAMING
from mindscape.graphql.describing import described, input_type

_TITLE = f"One line of up to {LONGEST_TITLE} characters."
_TEXT = f"Plain text of up to {LONGEST_TEXT:,} characters."
_LEASE = "How long from now the claim lasts: up to a week."


@input_type
class Signed:
    agent: str | None = described(
        "Who does it. Default: the agent that the token is bound to, or else the token's name.", default=None
    )


@input_type
class OnCard(Signed):
    number: int = described("The card's.")


@input_type
class UnderClaim(OnCard):
    claim: int | None = described(
        "A claim's id. If another has replaced that claim, or it was ended, nothing is done.", default=None
    )


@input_type
class WithNote(UnderClaim):
    note: str | None = described("A note to leave at the same time.", default=None)


@input_type
class AddCardInput(Signed):
    """A new card."""

    board: str | None = described(NAMING, default=None)
    title: str = described(_TITLE)
    description: str | None = described(_TEXT, default=None)
    column: Column = described("It goes to the bottom of this.", default=Column.TODO)


@input_type
class EditCardInput(UnderClaim):
    """New words for a card. What is left out stays."""

    title: str | None = described(_TITLE, default=None)
    description: str | None = described(f"{_TEXT} An empty one clears it.", default=None)


@input_type
class MoveCardInput(WithNote):
    """A card's new place. What is left out stays. In another column it goes last, but in Done first."""

    board: str | None = described("A board's name, or a project's path.", default=None)
    column: Column | None = described("DONE closes the card, and any other reopens it.", default=None)
    before: int | None = described("Put it just above this card, wherever that is.", default=None)
    after: int | None = described("Put it just below this card, wherever that is.", default=None)


@input_type
class NoteCardInput(OnCard):
    """A note for whoever comes next."""

    note: str = described(_TEXT)


@input_type
class ClaimCardInput(OnCard):
    """A claim on one card."""

    lease_seconds: int = described(_LEASE, default=USUAL_LEASE)


@input_type
class ClaimNextCardInput(Signed):
    """A claim on whichever card is next."""

    board: str | None = described(NAMING, default=None)
    column: Column = described("Where to take it from, such as REVIEW.", default=Column.TODO)
    lease_seconds: int = described(_LEASE, default=USUAL_LEASE)


@input_type
class RenewCardInput(UnderClaim):
    """More time."""

    lease_seconds: int = described(_LEASE, default=USUAL_LEASE)


@input_type
class ReleaseCardInput(WithNote):
    """The card to give up."""


@input_type
class CloseCardInput(WithNote):
    """The card that is done."""


@input_type
class ReopenCardInput(WithNote):
    """The card that is not done after all."""


@input_type
class DeleteCardInput(UnderClaim):
    """The card to take off its board."""
