"""What the builder looks up for a batch. Each look-up is bounded, however large the scope."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, FromClause, and_, not_, select, true

from mindscape.domain.instants import FOREVER
from mindscape.domain.memory.graph.building import Draft, Known, claim_key
from mindscape.domain.memory.graph.confidence import ENOUGH
from mindscape.domain.memory.graph.joining import Tie
from mindscape.domain.memory.graph.naming import Role
from mindscape.projections.log import among, each
from mindscape.projections.memory.graph.sight import (
    Query,
    as_curation,
    select_corrections,
    select_ties,
    unreplaced,
)
from mindscape.projections.memory.graph.tables import Standing, is_own, mentions, sentences, statements
from mindscape.projections.memory.withdrawals import unwithdrawn
from mindscape.projections.snapshot import AnyRow


def known_for(connection: Connection, workspace: str, scope: str, drafts: Sequence[Draft]) -> Known:
    """Without what these messages gave in an earlier round."""
    own = [draft.episode.position for draft in drafts]

    def admits(table: FromClause) -> ColumnElement[bool]:
        standing = unwithdrawn(table.c.message, workspace, FOREVER, FOREVER)
        return and_(unreplaced(table, workspace, FOREVER), standing, not_(among(table.c.message, own)))

    def look_up(keys: Collection[Any], column: ColumnElement[Any], found: Query) -> Sequence[AnyRow]:
        wanted = each(keys, BigInteger) if isinstance(column.type, BigInteger) else each(keys)
        some = found.where(column == wanted.c.key).correlate(wanted).lateral()
        statement = select(wanted.c.key, some).select_from(wanted.join(some, true()))
        return connection.execute(statement).all() if keys else []

    curation = as_curation(connection.execute(select_corrections(workspace, scope, FOREVER, FOREVER)).all())
    keys = {key for draft in drafts for key in draft.names}
    ties = [Tie(k, Role(role), *ids) for k, role, *ids in connection.execute(select_ties(keys, admits))]
    known = Known(curation, ties)

    digests = {digest for draft in drafts for digest in draft.wording.digests}
    said = select(sentences.c.message).where(admits(sentences)).limit(1)
    known.sentences.update(row.key for row in look_up(digests, sentences.c.digest, said))

    m = mentions.c
    roots = {curation.resolve(tie.entity, tie.named) for tie in ties}
    roots.update(
        map(curation.root, (*keys, *(half for (_, n), half in curation.placed.items() if n in keys)))
    )
    best = select(m.named, m.message, m.standing).where(admits(mentions), m.standing > Standing.SKIPPED.value)
    best = best.where(is_own(m.factors)).order_by(m.standing.desc()).limit(2 * ENOUGH)
    for entity, named, message, standing in look_up(curation.feeders(roots)[0], m.entity, best):
        root = curation.resolve(entity, named, message)
        known.backers[root].add(message)
        if standing == Standing.PROMOTING:
            known.promoted.add(root)

    claims = {claim_key(*names) for draft in drafts for _, names in draft.claims}
    stating = select(statements.c.message).where(admits(statements), not_(statements.c.denied))
    stating = stating.where(is_own(statements.c.factors)).limit(ENOUGH)
    for claim, message in look_up(claims, statements.c.claim, stating):
        known.backers[claim].add(message)
    return known
