"""What commits together with an event, because rights, erasure and the backlog may never lag."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from psycopg import Cursor

from mindscape.application.ports import Record
from mindscape.domain.erasure import ContentErased
from mindscape.domain.keeping import BodiesDropped
from mindscape.domain.memory.lane import ReprocessRequested, Stage
from mindscape.domain.memory.messages import MessageRemembered, MessageSighted
from mindscape.domain.memory.sensitivity import MessageClassified, MessageReclassified, Sensitivity
from mindscape.domain.topics import decode_payload
from mindscape.projections.packing import LONGEST, unpack

Placed = Sequence[tuple[int, Record, Any]]
"""Each with its position and its payload."""

_ERASED = """
    SELECT e.position FROM unnest(%(positions)s::bigint[]) AS given (position),
    LATERAL (SELECT * FROM mindscape.events WHERE workspace = %(w)s AND position = given.position LIMIT 1) e
    WHERE coalesce(e.label_digest, e.body_digest) IS NOT NULL AND NOT EXISTS (
        SELECT FROM mindscape.content WHERE workspace = %(w)s AND position = e.position OFFSET 0
    )
"""
_LINK = """
    INSERT INTO mindscape.links (workspace, holder, origin)
    SELECT %s, * FROM unnest(%s::bigint[], %s::bigint[]) ON CONFLICT DO NOTHING
"""
_INHERIT = """
    INSERT INTO mindscape.links (workspace, holder, origin)
    SELECT %(w)s, given.holder, found.origin
    FROM unnest(%(holders)s::bigint[], %(sources)s::bigint[]) AS given (holder, source), LATERAL (
        SELECT given.source AS origin
        UNION SELECT origin FROM mindscape.links WHERE workspace = %(w)s AND holder = given.source
    ) AS found
    ON CONFLICT DO NOTHING
"""
_UNCLASSIFIED = """
    INSERT INTO mindscape.levels (workspace, position, scope, conversation, actor)
    SELECT %s, * FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::text[])
"""
_EXCHANGE = 2
_CROWD = 64
# A live message does not overtake an import of its own conversation. And once a crowd waits, commands of
# more than one exchange are an import in small pieces.
_QUEUE = f"""
    INSERT INTO mindscape.jobs (workspace, position, conversation, bulk)
    SELECT %(w)s, position, conversation, bulk OR %(several)s AND EXISTS (
        SELECT FROM mindscape.jobs WHERE workspace = %(w)s AND NOT bulk OFFSET {_CROWD}
    ) OR EXISTS (
        SELECT FROM mindscape.jobs AS j
        WHERE j.workspace = %(w)s AND j.conversation = given.conversation AND j.bulk AND j.stage < 2 OFFSET 0
    )
    FROM unnest(%(positions)s::bigint[], %(conversations)s::text[], %(bulk)s::boolean[])
        AS given (position, conversation, bulk)
"""
_CLASSIFY = """
    UPDATE mindscape.levels
    SET level = (%(levels)s::smallint[])[array_position(%(messages)s::bigint[], position)]
    WHERE workspace = %(w)s AND position = ANY(%(messages)s::bigint[]) AND NOT corrected
"""
_CORRECT = """
    UPDATE mindscape.levels AS new SET level = %(level)s, corrected = true FROM mindscape.levels AS old
    WHERE new.workspace = %(w)s AND new.position = %(message)s
        AND old.workspace = %(w)s AND old.position = %(message)s
    RETURNING old.level
"""
# One that was set aside unclassified must not reach a model as it is.
_REQUEUE = f"""
    INSERT INTO mindscape.jobs AS j (workspace, position, conversation, bulk, stage, round)
    SELECT workspace, position, conversation, %(bulk)s,
        CASE WHEN level IS NULL THEN {Stage.CLASSIFY:d} ELSE {Stage.UNDERSTAND:d} END, %(round)s
    FROM mindscape.levels WHERE workspace = %(w)s AND position = ANY(%(messages)s::bigint[])
    ON CONFLICT (workspace, position) DO UPDATE
    SET stage = least(j.stage, excluded.stage), round = excluded.round, blocked = false
"""
_SHORT = """
    SELECT position, label, CASE WHEN octet_length(body) <= %(longest)s THEN body END FROM mindscape.content
    WHERE workspace = %(w)s AND position = ANY(%(positions)s::bigint[]) ORDER BY position
"""
_EXPIRE = """
    UPDATE mindscape.content SET body = NULL, body_salt = NULL,
        label = (%(labels)s::text[])[width_bucket(position, %(positions)s::bigint[])]
    WHERE workspace = %(w)s AND position = ANY(%(positions)s::bigint[])
"""


def erased_among(cursor: Cursor[Any], workspace: str, positions: Sequence[int]) -> set[int]:
    return {position for (position,) in cursor.execute(_ERASED, {"w": workspace, "positions": positions})}


def follow_up(cursor: Cursor[Any], workspace: str, after: int, records: Sequence[Record]) -> None:
    """`records` were just written, from position `after` + 1."""
    by_topic: dict[str, list[tuple[int, Record, Any]]] = defaultdict(list)
    derived: list[tuple[int, int]] = []
    for position, record in enumerate(records, after + 1):
        if record.topic in _CONSEQUENCES:
            payload = decode_payload(record.topic, record.topic_version, record.state)
            by_topic[record.topic].append((position, record, payload))
        elif record.sources:
            derived.extend((position, source) for source in record.sources)
    for topic, follow in _CONSEQUENCES.items():
        if topic in by_topic:
            follow(cursor, workspace, by_topic[topic])
    if derived:
        holders, sources = _columns(derived)
        cursor.execute(_INHERIT, {"w": workspace, "holders": holders, "sources": sources})


def _columns(rows: Sequence[tuple[Any, ...]]) -> list[list[Any]]:
    return [list(column) for column in zip(*rows, strict=True)]


def _remembered(cursor: Cursor[Any], workspace: str, placed: Placed) -> None:
    # An observation holds the message's text, not the reverse: it may hold other messages too.
    links = [(holder, position) for position, record, _ in placed for holder in (position, *record.sources)]
    cursor.execute(_LINK, (workspace, *_columns(links)))
    positions, scopes, conversations, actors, bulk = _columns(
        [(position, m.scope, m.conversation, record.actor, m.bulk) for position, record, m in placed]
    )
    cursor.execute(_UNCLASSIFIED, (workspace, positions, scopes, conversations, actors))
    jobs = {"w": workspace, "positions": positions, "conversations": conversations, "bulk": bulk}
    cursor.execute(_QUEUE, jobs | {"several": len(placed) > _EXCHANGE})


def _sighted(cursor: Cursor[Any], workspace: str, placed: Placed) -> None:
    links = [(holder, m) for _, record, seen in placed for holder in record.sources for m in seen.messages]
    if links:
        cursor.execute(_LINK, (workspace, *_columns(links)))


def _classified(cursor: Cursor[Any], workspace: str, placed: Placed) -> None:
    messages, levels = _columns([(verdict.message, verdict.level.rank) for *_, verdict in placed])
    cursor.execute(_CLASSIFY, {"w": workspace, "messages": messages, "levels": levels})


def _reclassified(cursor: Cursor[Any], workspace: str, placed: Placed) -> None:
    for position, _, word in placed:
        cursor.execute(_CORRECT, {"w": workspace, "message": word.message, "level": word.level.rank})
        if cursor.fetchall() == [(Sensitivity.FORBIDDEN.rank,)]:
            again = {"w": workspace, "messages": [word.message], "round": position, "bulk": False}
            cursor.execute(_REQUEUE, again)


def _reprocess(cursor: Cursor[Any], workspace: str, placed: Placed) -> None:
    for position, _, asked in placed:
        again = {"w": workspace, "messages": list(asked.messages), "round": position, "bulk": True}
        cursor.execute(_REQUEUE, again)


def _erased(cursor: Cursor[Any], workspace: str, placed: Placed) -> None:
    """Levels, jobs and vectors go with the content that they refer to."""
    for *_, erasure in placed:
        cursor.execute(
            "DELETE FROM mindscape.content WHERE workspace = %s AND position = ANY(%s::bigint[])",
            (workspace, list(erasure.positions)),
        )


def _expired(cursor: Cursor[Any], workspace: str, placed: Placed) -> None:
    """A label that was packed with its body moves out first."""
    for *_, expiry in placed:
        own = {"w": workspace, "positions": list(expiry.positions), "longest": LONGEST}
        rows = cursor.execute(_SHORT, own).fetchall()
        labels = [unpack(label, body)[0] for _, label, body in rows]
        cursor.execute(_EXPIRE, own | {"positions": [row[0] for row in rows], "labels": labels})


_CONSEQUENCES: dict[str, Callable[[Cursor[Any], str, Placed], None]] = {
    MessageRemembered.topic: _remembered,
    MessageSighted.topic: _sighted,
    MessageClassified.topic: _classified,
    MessageReclassified.topic: _reclassified,
    ReprocessRequested.topic: _reprocess,
    ContentErased.topic: _erased,
    BodiesDropped.topic: _expired,
}
