"""The vectors of patterns' examples: a cache beside the log. An owner's go with their event's content."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING

from sqlalchemy import Connection, text

from mindscape.projections.memory.vectors import written

if TYPE_CHECKING:
    from mindscape.domain.memory.recall.roster import Column as Numbers

SHIPPED = ""
"""In place of a workspace, for the examples that all share."""


@dataclass(frozen=True)
class Sheaf:
    """Examples that are embedded together."""

    examples: Sequence[str]
    workspace: str = SHIPPED
    position: int | None = None

    def digest(self, model: str) -> str:
        return sha256(
            "\0".join([model, self.workspace, str(self.position), *self.examples]).encode()
        ).hexdigest()[:32]


_STORED = text("""
    SELECT embedding::vector::real[] FROM mindscape.pattern_vectors
    WHERE workspace = :workspace AND digest = :digest ORDER BY example
""")
# The lock keeps an erasure from passing between the look at the content and the insert.
_STORE = text("""
    INSERT INTO mindscape.pattern_vectors (workspace, position, digest, example, embedding)
    SELECT :workspace, CAST(:position AS bigint), :digest, example, CAST(embedding AS halfvec)
    FROM unnest(string_to_array(:embeddings, ';')) WITH ORDINALITY AS given (embedding, example)
    WHERE CAST(:position AS bigint) IS NULL OR EXISTS (
        SELECT FROM mindscape.content WHERE workspace = :workspace AND position = :position FOR KEY SHARE
    )
    ON CONFLICT DO NOTHING
""")
_DROP_OTHERS = text("""
    DELETE FROM mindscape.pattern_vectors WHERE workspace = :workspace
    AND position IS NOT DISTINCT FROM CAST(:position AS bigint) AND digest <> ALL(CAST(:digests AS text[]))
""")
_DROP_SUPERSEDED = text("""
    DELETE FROM mindscape.pattern_vectors AS v WHERE workspace = :workspace AND EXISTS (
        SELECT FROM mindscape.events AS saved, LATERAL (
            SELECT FROM mindscape.events WHERE workspace = :workspace AND stream_id = saved.stream_id
            AND stream_version > saved.stream_version LIMIT 1
        ) AS later
        WHERE saved.workspace = :workspace AND saved.position = v.position OFFSET 0
    )
""")


def stored(connection: Connection, sheaf: Sheaf, model: str) -> list[list[float]]:
    return list(connection.scalars(_STORED, {"workspace": sheaf.workspace, "digest": sheaf.digest(model)}))


def store(connection: Connection, sheaf: Sheaf, model: str, vectors: "Numbers") -> None:
    place = {"workspace": sheaf.workspace, "position": sheaf.position, "digest": sheaf.digest(model)}
    connection.execute(_STORE, place | {"embeddings": ";".join(map(written, vectors))})


def drop_others(connection: Connection, sheaves: Sequence[Sheaf], model: str) -> None:
    """What another model or release made in the place of these sheaves, which all have one place."""
    place = {"workspace": sheaves[0].workspace, "position": sheaves[0].position}
    connection.execute(_DROP_OTHERS, place | {"digests": [each.digest(model) for each in sheaves]})


def drop_superseded(connection: Connection, workspace: str) -> None:
    """Those of patterns that were since edited or removed."""
    connection.execute(_DROP_SUPERSEDED, {"workspace": workspace})
