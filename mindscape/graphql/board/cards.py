"""A card, its claim and its history."""

from datetime import datetime
from enum import Enum

import strawberry

from mindscape.domain.board import cards as domain
from mindscape.domain.board.cards import Column
from mindscape.domain.board.words import ERASED
from mindscape.domain.instants import from_micros
from mindscape.graphql.board.view import BoardView
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.projections.board.queries import Step
from mindscape.projections.paging import Window


class CardChangeKind(Enum):
    ADDED = domain.CardAdded.topic
    RETITLED = domain.CardRetitled.topic
    DESCRIBED = domain.CardDescribed.topic
    NOTED = domain.CardNoted.topic
    MOVED = domain.CardMoved.topic
    CLAIMED = domain.CardClaimed.topic
    RENEWED = domain.CardRenewed.topic
    RELEASED = domain.CardReleased.topic
    CLOSED = domain.CardClosed.topic
    REOPENED = domain.CardReopened.topic


describe_enum(
    Column,
    "Every board has these columns.",
    name="CardColumn",
    BACKLOG="Not ready to be taken.",
    TODO="Ready. `claimNextCard` takes from the top.",
    DOING="Under way.",
    REVIEW="Waiting for someone to look at it.",
    DONE="Closed.",
)
describe_enum(
    CardChangeKind,
    "What was done to a card. A lapse is no change: time alone does that.",
    ADDED="It was made, with a title.",
    RETITLED="It was given another title.",
    DESCRIBED="It was given a description.",
    NOTED="A note was left.",
    MOVED="It went to another place, column or board.",
    CLAIMED="It was claimed.",
    RENEWED="Its claim was given a new end.",
    RELEASED="Its claim was given up, or taken away.",
    CLOSED="It went to Done.",
    REOPENED="It left Done.",
)


@object_type
class Claim:
    """One holder's lease on a card."""

    id: int = described("Pass it as `claim`, and a command is refused once this claim has ended.")
    holder: str = described("An agent's name, or else a token's.")
    since: datetime = described("When it was claimed.")
    until: datetime = described("When it lapses, unless it is renewed.")


def claim_type(claim: domain.Claim | None) -> Claim | None:
    if claim is None:
        return None
    since, until = from_micros(claim.since_us), from_micros(claim.until_us)
    return Claim(id=claim.id, holder=claim.holder, since=since, until=until)


@object_type
class CardChange:
    """One step in a card's history."""

    view: strawberry.Private[BoardView]
    step: strawberry.Private[Step]
    position: BigInt = described("Of its event.")
    kind: CardChangeKind = described("What was done.")
    at: datetime = described("When.")
    by: str = described("An agent's name, or else a token's.")
    column: Column = described("Where it left the card.")
    claim: Claim | None = described("The card's claim just then.")

    @resolver
    async def board(self) -> str:
        """The board that it left the card on."""
        return await self.view.name_of(self.step.card.board)

    @resolver
    async def text(self) -> str | None:
        """The title, description or note that was written, or `(erased)`; null for other changes."""
        if self.kind in (CardChangeKind.ADDED, CardChangeKind.RETITLED):
            return _kept(await self.view.labels.load(self.position))
        if self.kind in (CardChangeKind.DESCRIBED, CardChangeKind.NOTED):
            return _kept(await self.view.bodies.load(self.position))
        return None


@object_type
class Card:
    """A piece of work."""

    view: strawberry.Private[BoardView]
    state: strawberry.Private[domain.Card]
    number: int = described("Unique in the workspace. It stays the same on any board.")
    column: Column = described("Where it stands.")
    changed_at: datetime = described("Of its last change.")

    @resolver
    async def board(self) -> str:
        """Its board's name."""
        return await self.view.name_of(self.state.board)

    @resolver
    async def title(self) -> str:
        """One line, or `(erased)`."""
        position = (await self.view.digests.load(self.number)).title
        return _kept(position and await self.view.labels.load(position))

    @resolver
    async def description(self) -> str:
        """Plain text, perhaps empty, or `(erased)`."""
        position = (await self.view.digests.load(self.number)).description
        return "" if position is None else _kept(await self.view.bodies.load(position))

    @resolver
    async def added_by(self) -> str | None:
        """An agent's name, or else a token's; null if that event was skipped."""
        by: str | None = (await self.view.digests.load(self.number)).added_by
        return by

    @resolver
    async def added_at(self) -> datetime:
        """When it was made."""
        return from_micros((await self.view.digests.load(self.number)).added_us)

    @resolver
    def claim(self) -> Claim | None:
        """Null if nobody holds it."""
        return claim_type(self._held())

    @resolver
    def lapsed_claim(self) -> Claim | None:
        """The claim that ran out, if nobody has claimed, released or handed on the card since."""
        return None if self._held() else claim_type(self.state.claim)

    @resolver
    async def note_count(self) -> int:
        """How many notes it has."""
        return int((await self.view.digests.load(self.number)).notes)

    @resolver
    async def notes(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[CardChange]:
        """What was left for whoever comes next, oldest first."""
        steps = await self.view.histories.load(self.number)
        noted = [step for step in steps if step.topic == domain.CardNoted.topic]
        return self._page(noted, window(self.view.settings, first, after, last, before))

    @resolver
    async def history(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[CardChange]:
        """All its changes, oldest first."""
        steps = await self.view.histories.load(self.number)
        return self._page(steps, window(self.view.settings, first, after, last, before))

    def _held(self) -> domain.Claim | None:
        if held := self.state.held_at(self.view.snapshot.now):
            self.view.snapshot.expire_by(held.until_us)
        return held

    def _page(self, steps: list[Step], chosen: Window) -> Connection[CardChange]:
        page = chosen.slice(steps, lambda step: str(step.position))
        return connection(page, [_change_type(self.view, step) for _, step in page.entries], len(steps))


def card_type(view: BoardView, last: Step) -> Card:
    card = last.card
    return Card(
        view=view, state=card, number=card.number, column=card.column, changed_at=from_micros(last.at_us)
    )


async def card_numbered(view: BoardView, number: int) -> Card | None:
    last = await view.cards.load(number)
    return None if last is None else card_type(view, last)


def _change_type(view: BoardView, step: Step) -> CardChange:
    return CardChange(
        view=view,
        step=step,
        position=BigInt(step.position),
        kind=CardChangeKind(step.topic),
        at=from_micros(step.at_us),
        by=step.by,
        column=step.card.column,
        claim=claim_type(step.card.held_at(step.at_us)),
    )


def _kept(text: str | None) -> str:
    return ERASED if text is None else text
