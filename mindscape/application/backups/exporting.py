"""Writing one workspace's log as JSON Lines, from one snapshot."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Engine, LargeBinary, Table, and_, func, select

from mindscape.domain.backups.exports import FORMAT, VERSION, Header, Job, Line, Memory, Seal, readable
from mindscape.projections.checkpoints import checkpoints
from mindscape.projections.log import content, events, jobs, levels, links, whole_label, workspaces
from mindscape.projections.memory.posts import is_post
from mindscape.projections.memory.vectors import vectors
from mindscape.projections.snapshot import AnyRow

_PAGE = 1000
_PAGE_BYTES = 8 << 20
_VECTOR_HEADER = 4
_HEX = ("label_salt", "label_digest", "body_salt", "body_digest", "hash")
_PLAIN = (
    *("position", "topic", "topic_version", "occurred_at", "utc_offset", "recorded_at", "actor"),
    *("stream_id", "stream_version", "label", "body"),
)


def export_log(engine: Engine, workspace: str) -> Generator[bytes, None, None]:
    seal, c = Seal(), checkpoints.c
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        log = connection.execute(select(workspaces).where(workspaces.c.workspace == workspace)).one()
        posts = select(c.projection, c.position).where(c.workspace == workspace, is_post())
        reached = {post.projection: post.position for post in connection.execute(posts)}
        yield seal.line(Header(FORMAT, VERSION, workspace, log.key.hex(), log.head, log.hash.hex(), reached))
        done = 0
        while done < log.head:
            page = _Page(connection, workspace, done + 1)
            yield b"".join(map(seal.line, page.lines()))
            done = page.last
    yield msgspec.json.encode(seal.end()) + b"\n"


class _Page:
    """As many events from `first` on as are short enough together."""

    def __init__(self, connection: Connection, workspace: str, first: int) -> None:
        self._connection = connection
        self._workspace = workspace
        self._first, self.last = first, first + _PAGE - 1
        size = 0
        for position, length in self._rows(content, content.c.position, func.octet_length(content.c.body)):
            if (size := size + (length or 0)) > _PAGE_BYTES:
                self.last = position
                break

    def _rows(self, table: Table, place: Any, *columns: Any) -> Sequence[AnyRow]:
        here = and_(table.c.workspace == self._workspace, place.between(self._first, self.last))
        return self._connection.execute(select(place, *columns).where(here).order_by(place)).all()

    def _whole(self, table: Table) -> dict[int, dict[str, Any]]:
        others = [whole_label if it is content.c.label else it for it in table.c if it.name != "position"]
        return {row.position: row._asdict() for row in self._rows(table, table.c.position, *others)}

    def lines(self) -> Iterator[Line]:
        holds, texts, memories = defaultdict(list), self._whole(content), self._memories()
        for holder, origin in self._rows(links, links.c.holder, links.c.origin):
            holds[holder].append(origin)
        for position, event in self._whole(events).items():
            event |= texts.get(position, {})
            yield Line(
                **{name: event[name] for name in _PLAIN if name in event},
                **{name: event[name].hex() for name in _HEX if event.get(name)},
                payload=readable(event["payload"]),
                kept=position in texts and event["label"] is None and event["body"] is None,
                sources=tuple(event["sources"] or ()),
                holds=tuple(sorted(holds[position])),
                memory=memories.get(position),
            )

    def _memories(self) -> dict[int, Memory]:
        v, j = vectors.c, jobs.c
        models: dict[int, str] = {}
        passages: dict[int, dict[int, bytes]] = defaultdict(dict)
        sent = func.halfvec_send(v.embedding, type_=LargeBinary)
        for position, passage, model, vector in self._rows(vectors, v.position, v.passage, v.model, sent):
            models[position], passages[position][passage] = model, vector[_VECTOR_HEADER:]
        owed = {
            row[0]: Job(*row[1:]) for row in self._rows(jobs, j.position, j.stage, j.round, j.bulk, j.blocked)
        }
        return {
            position: Memory(
                level,
                corrected,
                owed.get(position),
                models.get(position, ""),
                tuple(vector for _, vector in sorted(passages[position].items())),
            )
            for position, level, corrected in self._rows(
                levels, levels.c.position, levels.c.level, levels.c.corrected
            )
        }
