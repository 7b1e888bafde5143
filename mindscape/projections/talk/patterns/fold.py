"""Each use of a pattern, the verdicts on it, and the replies that it informed."""

import msgspec
from sqlalchemy import BigInteger, Boolean, Column, Index, MetaData, SmallInteger, select

from mindscape.domain.erasure import ContentErased
from mindscape.domain.talk.patterns.reviews import UseReviewed
from mindscape.domain.talk.tracks.patterns import Patterns
from mindscape.domain.talk.tracks.results import TrackEnded, TrackName
from mindscape.domain.talk.turns import TurnAnswered
from mindscape.projections.erasure import follow_erasures
from mindscape.projections.folding import Batch, Logged, Name, Projection, fact_table
from mindscape.projections.log import among, content

metadata = MetaData()

uses = fact_table(
    "pattern_uses",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("rank", SmallInteger, nullable=False),
    Column("pattern", Name, nullable=False),
    Column("person", Name, nullable=False),
    Column("flagged", Boolean, nullable=False),
    Index("pattern_uses_by_position", "workspace", "position"),
    Index("pattern_uses_by_person", "workspace", "person"),
)

reviews = fact_table(
    "pattern_reviews",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("result", BigInteger, nullable=False),
    Column("rank", SmallInteger, nullable=False),
    Column("confirmed", Boolean, nullable=False),
    Index("pattern_reviews_by_use", "workspace", "result", "rank", "position"),
)

informings = fact_table(
    "informings",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("result", BigInteger, nullable=False),
    Column("turn", Name, nullable=False),
    Index("informings_by_result", "workspace", "result"),
)


class PatternFold:
    def apply(self, batch: Batch) -> None:
        def of(topic: str) -> list[Logged]:
            return [event for event in batch.events if event.topic == topic]

        if ended := {e.position: e for e in of(TrackEnded.topic) if e.payload.track is TrackName.PATTERNS}:
            own = content.c.workspace == batch.workspace, among(content.c.position, ended)
            bodies = select(content.c.position, content.c.body).where(*own, content.c.body.is_not(None))
            rows = []
            for position, body in batch.connection.execute(bodies).all():
                found, at = msgspec.json.decode(body, type=Patterns), ended[position].occurred_us
                for rank, match in enumerate(found.matches, 1):
                    rows.append((position, at, rank, match.key, found.person, match.is_flagged))
            batch.append(uses, rows)
        verdicts = [(e.position, e.occurred_us, e.payload) for e in of(UseReviewed.topic)]
        batch.append(reviews, [(p, at, it.result, it.rank, it.confirmed) for p, at, it in verdicts])
        answers = [(e.position, e.occurred_us, e.payload) for e in of(TurnAnswered.topic)]
        batch.append(informings, [(p, at, each, it.turn) for p, at, it in answers for each in it.informed_by])
        follow_erasures(batch, [uses.c.position])


_TOPICS = frozenset({TrackEnded.topic, UseReviewed.topic, TurnAnswered.topic, ContentErased.topic})

PATTERN_USES = Projection("pattern_uses", 1, _TOPICS, metadata, PatternFold)
