"""A row for each change of a card, holding the card as that left it."""

from sqlalchemy import BigInteger, Column, Index, Integer, MetaData, text

from mindscape.domain.board.cards import BOARD_TOPICS, BoardNamed, CardAdded, CardChanged
from mindscape.projections.folding import Batch, Logged, Name, Projection, fact_table

metadata = MetaData()

namings = fact_table(
    "board_namings",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("board", Name, nullable=False),
    Index("board_namings_in_order", "workspace", "position"),
)

changes = fact_table(
    "card_changes",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("topic", Name, nullable=False),
    Column("by", Name, nullable=False),
    Column("number", Integer, nullable=False),
    Column("board", Name, nullable=False),
    Column("column", Name, nullable=False),
    Column("rank", Name, nullable=False),
    Column("claim_id", BigInteger),
    Column("holder", Name),
    Column("since_us", BigInteger),
    Column("until_us", BigInteger),
    Index("card_changes_by_card", "workspace", "number", "position"),
    Index("cards_added", "workspace", "position", postgresql_where=text(f"topic = '{CardAdded.topic}'")),
)


class BoardFold:
    def apply(self, batch: Batch) -> None:
        named = [event for event in batch.events if event.topic == BoardNamed.topic]
        batch.append(namings, [(event.position, event.occurred_us, event.payload.board) for event in named])
        batch.append(changes, [_row(event) for event in batch.events if event.topic != BoardNamed.topic])


def _row(event: Logged) -> tuple[object, ...]:
    change: CardChanged = event.payload
    card, claim = change.card, change.card.claim
    held = (claim.id, claim.holder, claim.since_us, claim.until_us) if claim else (None,) * 4
    place = (card.board, card.column.value, card.rank)
    return (event.position, event.occurred_us, event.topic, change.by, card.number, *place, *held)


BOARD = Projection("board", 1, BOARD_TOPICS, metadata, BoardFold)
