"""Checking that the log is as it was written, and that the live tables say what the log says."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, and_, select

from mindscape.application.projector import Projector
from mindscape.application.rebuild import Rebuilder, Report, fill
from mindscape.application.workspaces import Workspaces
from mindscape.domain.chain import GENESIS, chain_hash, content_digest, event_digest
from mindscape.domain.erasure import ContentErased
from mindscape.domain.instants import FOREVER, to_micros
from mindscape.domain.keeping import BodiesDropped
from mindscape.projections import schemas
from mindscape.projections.erasure import positions_named
from mindscape.projections.folding import Projection
from mindscape.projections.log import content, events, whole_label
from mindscape.projections.log import workspaces as heads
from mindscape.projections.snapshot import AnyRow

_SCHEMA = "mindscape_verify"
_PAGE = 500
_EXPIRED, _ERASED = 1, 2


@dataclass(frozen=True)
class Finding:
    workspace: str
    subject: str
    """`log`, or the name of a projection."""
    position: int
    problem: str


def check_chains(engine: Engine, goals: Mapping[str, int], report: Report) -> Iterator[Finding]:
    done, total = 0, sum(goals.values())

    def reached(position: int) -> None:
        report(min(total, done + position), total)

    # One snapshot, so that the head and the events agree while others append.
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        for workspace, goal in goals.items():
            yield from check_chain(connection, workspace, reached)
            done += goal


def check_chain(
    connection: Connection, workspace: str, reached: Callable[[int], None] = lambda _: None
) -> Iterator[Finding]:
    head = connection.execute(select(heads).where(heads.c.workspace == workspace)).one()
    position, previous = 0, GENESIS
    fates = _fates(connection, workspace, head.head)
    for event in _whole_events(connection, workspace):
        yield from _findings(workspace, event, position, previous, fates)
        position, previous = event.position, event.hash
        if position % _PAGE == 0:
            reached(position)
    if (position, previous) != (head.head, head.hash):
        yield Finding(workspace, "log", position, f"The log does not end in its head, event {head.head}.")


def check_stretch(engine: Engine, workspace: str, after: int, upto: int) -> Finding | None:
    """The first fault among the events `after` + 1 to `upto`."""
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        before = select(events.c.hash).where(events.c.workspace == workspace, events.c.position == after)
        position, previous = after, connection.scalar(before) or GENESIS
        fates = _fates(connection, workspace, upto, after)
        with closing(_whole_events(connection, workspace, (after + 1, upto))) as stretch:
            for event in stretch:
                if found := next(_findings(workspace, event, position, previous, fates), None):
                    return found
                position, previous = event.position, event.hash
    return None if position == upto else Finding(workspace, "log", position + 1, "It is missing.")


def _findings(
    workspace: str, event: AnyRow, before: int, previous: bytes, fates: bytearray
) -> Iterator[Finding]:
    if event.position != before + 1:
        yield Finding(workspace, "log", before + 1, f"Events up to {event.position - 1} are missing.")
    elif event.hash != _hash(event, previous):
        yield Finding(workspace, "log", event.position, "The event does not match its hash.")
    for problem in _content_problems(event, fates[min(event.position, len(fates) - 1)]):
        yield Finding(workspace, "log", event.position, problem)


def _fates(connection: Connection, workspace: str, head: int, after: int = 0) -> bytearray:
    """What the log says became of each event's content. A byte each, since most may have expired."""
    fates = bytearray(head + 2)
    for fate, topic in ((_EXPIRED, BodiesDropped.topic), (_ERASED, ContentErased.topic)):
        for position in positions_named(connection, workspace, topic, after):
            if 0 < position <= head:
                fates[position] = fate
    return fates


def _whole_events(
    connection: Connection, workspace: str, within: tuple[int, int] = (0, FOREVER)
) -> Generator[AnyRow]:
    c = content.c
    beside = and_(c.workspace == workspace, c.position == events.c.position, c.position.between(*within))
    joined = events.outerjoin(content, beside)
    statement = select(events, c.label_salt, whole_label, c.body_salt, c.body).select_from(joined)
    statement = statement.where(events.c.workspace == workspace, events.c.position.between(*within))
    with connection.execute(statement.order_by(events.c.position).execution_options(yield_per=_PAGE)) as rows:
        yield from rows


def _hash(event: AnyRow, previous: bytes) -> bytes:
    digest = event_digest(
        stream_id=event.stream_id,
        stream_version=event.stream_version,
        topic=event.topic,
        topic_version=event.topic_version,
        occurred_us=to_micros(event.occurred_at),
        utc_offset=event.utc_offset,
        actor=event.actor,
        sources=event.sources or (),
        label_digest=event.label_digest,
        body_digest=event.body_digest,
        payload=event.payload,
    )
    return chain_hash(previous, event.position, to_micros(event.recorded_at), digest)


def _content_problems(event: AnyRow, fate: int) -> Iterator[str]:
    for part, digest, salt, text in (
        ("label", event.label_digest, event.label_salt, event.label),
        ("body", event.body_digest, event.body_salt, event.body),
    ):
        if fate == _ERASED or (fate, part) == (_EXPIRED, "body"):
            if text is not None:
                deed = "erased" if fate == _ERASED else "dropped"
                yield f"The event's {part} was {deed}, but is still there."
        elif text is None and digest is not None:
            yield f"The event's {part} is missing."
        elif text is not None and content_digest(salt or b"", text) != digest:
            yield f"The event's {part} does not match its digest."


def check_projections(
    engine: Engine,
    workspaces: Workspaces,
    names: Sequence[str],
    projections: Sequence[Projection],
    report: Report,
) -> Iterator[Finding]:
    """Every answer is computed from these rows, so equal rows mean equal answers at every instant."""
    live = Projector(engine, workspaces, projections)
    reached = {name: live.progress(name).checkpoints for name in names}
    goals = {name: max(checkpoint.position for checkpoint in reached[name].values()) for name in names}
    with Rebuilder(engine, workspaces).scratch(_SCHEMA, projections) as fresh:
        fill(fresh, goals, report)
        for workspace in names:
            rebuilt = fresh.progress(workspace).checkpoints
            for projection in projections:
                ours, theirs = reached[workspace][projection.name], rebuilt[projection.name]
                if ours.halted_at:
                    yield Finding(workspace, projection.name, ours.halted_at, f"It is halted: {ours.failure}")
                elif theirs.position < ours.position:
                    problem = f"A rebuild halts here: {theirs.failure}"
                    yield Finding(workspace, projection.name, theirs.position + 1, problem)
                upto = min(ours.position, theirs.position)
                with engine.connect() as connection:
                    found = list(schemas.differences(connection, _SCHEMA, projection, workspace, upto))
                for table, count, position in found:
                    problem = f"{count} row(s) of {table} differ from a rebuild. Run `mindscape rebuild`."
                    yield Finding(workspace, projection.name, position, problem)
