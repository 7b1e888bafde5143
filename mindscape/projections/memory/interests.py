"""What a scope's memory is about and what it has, for judging text that is not in it yet."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, Connection, cast, func, literal, select, true

from mindscape.domain.instants import FOREVER
from mindscape.domain.memory.graph.building import SURE
from mindscape.domain.memory.graph.confidence import Factors
from mindscape.domain.memory.messages import Author
from mindscape.domain.senses.feeds.judging import Held
from mindscape.projections.log import among, content, each
from mindscape.projections.memory.episodes import episodes
from mindscape.projections.memory.graph.sight import as_curation, beside, select_corrections, unreplaced
from mindscape.projections.memory.graph.tables import Standing, is_own, mentions
from mindscape.projections.memory.vectors import vectors, written
from mindscape.projections.memory.withdrawals import unwithdrawn
from mindscape.projections.packing import as_text

if TYPE_CHECKING:
    from mindscape.domain.memory.recall.roster import Column as Numbers

_MOST_OWN = 2000
_MOST_HELD = 1000
_LONGEST_HELD = 8000
_NEAREST = 3


class Interests:
    def __init__(self, connection: Connection, workspace: str, scope: str) -> None:
        self._connection, self._workspace, self._scope = connection, workspace, scope
        e = episodes.c
        self._latest = (
            select(e.position, e.author)
            .where(e.workspace == workspace, e.scope == scope, self._stands(e.position))
            .order_by(e.position.desc())
        )
        own = self._latest.where(e.author.in_([Author.PERSON, Author.AGENT])).limit(_MOST_OWN)
        self.own: Sequence[int] = connection.scalars(own).all()
        """Outside text is not among them, or what was kept would draw ever more after it."""

    def held(self, positions: Collection[int] | None = None) -> list[Held]:
        """These messages, or the latest."""
        chosen = true() if positions is None else among(episodes.c.position, positions)
        latest = self._latest.where(chosen).limit(_MOST_HELD).subquery()
        words = beside(content, self._workspace, latest.c.position, "body")
        statement = select(latest, func.left(as_text(words.c.body), _LONGEST_HELD)).select_from(
            latest.join(words, true())
        )
        rows = self._connection.execute(statement.order_by(latest.c.position.desc()))
        return [Held(position, text, author == Author.OUTSIDE) for position, author, text in rows]

    def embedded(self, model: str, positions: Collection[int]) -> set[int]:
        v = vectors.c
        chosen = v.workspace == self._workspace, v.model == model, among(v.position, positions)
        return set(self._connection.scalars(select(v.position).where(*chosen)))

    def nearest(self, model: str, vector: "Numbers", *, own: bool) -> list[tuple[int, float]]:
        """A few messages with their cosines, the nearest first."""
        v = vectors.c
        distance = v.embedding.op("<#>")(cast(literal(written(vector)), v.embedding.type))
        chosen = among(v.position, self.own) if own else self._stands(v.position)
        statement = (
            select(v.position, func.min(distance).label("distance"))
            .where(v.workspace == self._workspace, v.scope == self._scope, v.model == model, chosen)
            .group_by(v.position)
        )
        rows = self._connection.execute(statement.order_by("distance").limit(_NEAREST))
        return [(position, -float(distance)) for position, distance in rows]

    def known(self, ids: Collection[str]) -> set[str]:
        """The entities that own messages mention twice, or once beyond doubt, and that are not dismissed."""
        m, wanted = mentions.c, each(ids)
        standing = unreplaced(mentions, self._workspace, FOREVER), self._stands(m.message)
        some = select(m.factors).where(m.entity == wanted.c.key, m.standing > Standing.SKIPPED.value)
        two = some.where(is_own(m.factors), *standing).limit(2).correlate(wanted).lateral()
        statement = select(wanted.c.key, func.count(), func.max(two.c.factors))
        rows = self._connection.execute(
            statement.select_from(wanted.join(two, true())).group_by(wanted.c.key)
        )
        found = {id for id, count, best in rows if count > 1 or Factors.unpacked(best, 0).certainty >= SURE}
        corrections = select_corrections(self._workspace, self._scope, FOREVER, FOREVER)
        curation = as_curation(self._connection.execute(corrections).all())
        return {id for id in found if curation.root(id) not in curation.dismissed}

    def _stands(self, message: ColumnElement[int]) -> ColumnElement[bool]:
        return unwithdrawn(message, self._workspace, FOREVER, FOREVER)
