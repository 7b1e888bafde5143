"""A card, and what can happen to it. Its words are the content of these events, and are kept nowhere else."""

from enum import StrEnum
from fractions import Fraction

from msgspec import Struct

from mindscape.domain.events import Payload


class Column(StrEnum):
    BACKLOG = "backlog"
    TODO = "todo"
    DOING = "doing"
    REVIEW = "review"
    DONE = "done"


class Claim(Struct, frozen=True):
    id: int
    """Tells apart the claims of instances that go by one name."""
    holder: str
    since_us: int
    until_us: int


class Card(Struct, frozen=True, omit_defaults=True):
    number: int
    board: str
    column: Column
    rank: str
    """A fraction, so that there is room between any two cards and a move changes no other."""
    claim: Claim | None = None
    """It stays when it lapses, since no event marks that."""

    @property
    def order(self) -> Fraction:
        return Fraction(self.rank)

    def held_at(self, now_us: int) -> Claim | None:
        return self.claim if self.claim and now_us < self.claim.until_us else None


def rank_between(above: Card | None, below: Card | None) -> str:
    if above is None:
        return str(below.order // 1 - 1) if below else "0"
    if below is None:
        return str(above.order // 1 + 1)
    # The mediant's digits grow far more slowly than the mean's.
    a, b = above.order, below.order
    return str(Fraction(a.numerator + b.numerator, a.denominator + b.denominator))


class BoardNamed(Payload, frozen=True):
    """Its label is the name."""

    topic = "board.named"

    board: str


class CardChanged(Payload, frozen=True):
    card: Card
    """As the change left it."""
    by: str


class CardAdded(CardChanged, frozen=True):
    """Its label is the title."""

    topic = "card.added"


class CardRetitled(CardChanged, frozen=True):
    """Its label is the title."""

    topic = "card.retitled"


class CardDescribed(CardChanged, frozen=True):
    """Its body is the description: apart from the title, so that erasing one leaves the other."""

    topic = "card.described"


class CardNoted(CardChanged, frozen=True):
    """Its body is the note."""

    topic = "card.noted"


class CardMoved(CardChanged, frozen=True):
    topic = "card.moved"


class CardClaimed(CardChanged, frozen=True):
    topic = "card.claimed"


class CardRenewed(CardChanged, frozen=True):
    topic = "card.renewed"


class CardReleased(CardChanged, frozen=True):
    topic = "card.released"


class CardClosed(CardChanged, frozen=True):
    topic = "card.closed"


class CardReopened(CardChanged, frozen=True):
    topic = "card.reopened"


class CardDeleted(CardChanged, frozen=True):
    topic = "card.deleted"


BOARD_PAYLOADS: tuple[type[Payload], ...] = (
    BoardNamed,
    CardAdded,
    CardRetitled,
    CardDescribed,
    CardNoted,
    CardMoved,
    CardClaimed,
    CardRenewed,
    CardReleased,
    CardClosed,
    CardReopened,
    CardDeleted,
)
BOARD_TOPICS = frozenset(payload.topic for payload in BOARD_PAYLOADS)
