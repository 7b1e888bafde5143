"""Keywords: which messages hold each term, and the numbers by which recall weighs a message."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Executable,
    Index,
    Integer,
    MetaData,
    SmallInteger,
    select,
)

from mindscape.domain.erasure import ContentErased
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.dates import periods_in
from mindscape.domain.memory.messages import Author, Episode, MessageRemembered
from mindscape.domain.memory.recall.question import names_of
from mindscape.domain.memory.recall.terms import term_id, terms_of
from mindscape.projections.erasure import follow_erasures
from mindscape.projections.folding import Batch, Name, Projection, fact_table
from mindscape.projections.log import each, workspaces
from mindscape.projections.memory.episodes import as_kept, select_kept
from mindscape.projections.memory.packing import packed
from mindscape.projections.prebuilt import Prebuilt, given
from mindscape.projections.snapshot import Snapshot

metadata = MetaData()

postings = fact_table(
    "postings",
    metadata,
    Column("term", BigInteger, nullable=False),
    Column("count", SmallInteger, nullable=False),
    Index("postings_by_term", "workspace", "term", "position", "count"),
    Index("postings_by_position", "workspace", "position"),
)

traits = fact_table(
    "traits",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("thread", BigInteger, nullable=False),
    Column("first_name", BigInteger, nullable=False),
    Column("last_name", BigInteger, nullable=False),
    Column("utc_offset", Integer, nullable=False),
    Column("day", Integer, nullable=False),
    Column("told_first", Integer, nullable=False),
    Column("told_last", Integer, nullable=False),
    Column("length", Integer, nullable=False),
    Column("author", SmallInteger, nullable=False),
    Column("from_run", Boolean, nullable=False),
    Column("asks", Boolean, nullable=False),
    Column("scope", Name, nullable=False),
    Index("traits_by_scope", "workspace", "scope", "position"),
    Index("traits_by_position", "workspace", "position"),
)

AUTHORS = tuple(Author)

_AT_ONCE = 200
_DATED_WITHIN = 1000
"""Characters. A date further down says little of the message as a whole."""


class KeywordFold:
    """It reads content, which an erased message has none of: so a rebuild never sees that message."""

    def apply(self, batch: Batch) -> None:
        positions = [event.position for event in batch.events if event.topic == MessageRemembered.topic]
        for start in range(0, len(positions), _AT_ONCE):
            self._index(batch, positions[start : start + _AT_ONCE])
        follow_erasures(batch, [postings.c.position, traits.c.position])

    def _index(self, batch: Batch, positions: Sequence[int]) -> None:
        key = batch.connection.scalar(
            select(workspaces.c.key).where(workspaces.c.workspace == batch.workspace)
        )
        id_of = cache(partial(term_id, key))
        described: list[tuple[Any, ...]] = []
        posted: list[tuple[int, int, int]] = []
        for row in batch.connection.execute(select_kept(batch.workspace, positions)):
            episode = as_kept(row).episode
            terms, scope = Counter(terms_of(episode.text)), episode.ids.scope
            posted += [(row.position, id_of(scope, term), min(n, 1000)) for term, n in terms.items()]
            names = [id_of(scope, name) for name in names_of(episode.names.speaker)] or [0, 0]
            described.append(_traits(episode, row.utc_offset, names, terms.total()))
        batch.append(traits, described)
        batch.append(postings, posted)


def _traits(episode: Episode, utc_offset: int, names: Sequence[int], length: int) -> tuple[Any, ...]:
    ids, told = episode.ids, periods_in(episode.text[:_DATED_WITHIN], episode.at)
    # A feed's items, and notes with neither speaker nor conversation, have no neighbours.
    is_talk = ids.author is not Author.OUTSIDE and (episode.names.conversation or episode.names.speaker)
    return (
        episode.position,
        to_micros(episode.at),
        int(ids.conversation[:15], 16) if is_talk else 0,
        *names,
        utc_offset,
        episode.at.toordinal(),
        *((told[0].first.toordinal(), told[0].last.toordinal()) if told else (0, 0)),
        length,
        AUTHORS.index(ids.author),
        ids.run_id is not None,
        "?" in episode.text or "\uff1f" in episode.text,
        ids.scope,
    )


KEYWORDS = Projection(
    "keywords", 1, frozenset({MessageRemembered.topic, ContentErased.topic}), metadata, KeywordFold
)

POSTING = (postings.c.position, postings.c["count"])


def _select_postings(snapshot: Snapshot) -> Executable:
    wanted = each(given("terms"), BigInteger)
    held = select(packed(POSTING)).where(snapshot.known(postings), postings.c.term == wanted.c.key)
    return select(wanted.c.key, held.scalar_subquery())


_POSTINGS = Prebuilt(_select_postings, KEYWORDS.name)


async def postings_of(snapshot: Snapshot, terms: Sequence[int]) -> dict[int, bytes]:
    """Packed, and of any time and sensitivity: a roster says which of them count."""
    return {term: data for term, data in await _POSTINGS.rows(snapshot, terms=list(terms))}  # noqa: C416
