"""Whole turns with the events that they are made of, for work that must know which event holds what."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Any, TypeVar

import msgspec
from sqlalchemy import BigInteger, and_, literal, select, true

from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import SpanGlimpsed, merge, merge_bodies
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.matching import place_of, texts_in
from mindscape.domain.notes import NoteObserved
from mindscape.domain.spans import SpanBody, SpanLabel, SpanObserved
from mindscape.domain.topics import decode_payload
from mindscape.projections.log import content, each, events, whole_label
from mindscape.projections.notes import notes_of_traces
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.membership import parts_of, select_namings, within
from mindscape.projections.traces.runs import runs_of_traces
from mindscape.projections.traces.tables import NAME, spans

T = TypeVar("T")

OBSERVATIONS = (SpanObserved.topic, SpanGlimpsed.topic, NoteObserved.topic)

_COLUMNS = (
    *("trace_id", "span_id", "parent_id", "kind", "service", "agent", "thread", "user_key"),
    *("start_ns", "end_ns", "recorded_us", "call"),
)
_LABEL = msgspec.json.Decoder(SpanLabel)
_BODY = msgspec.json.Decoder(SpanBody)


@dataclass(frozen=True, slots=True)
class Observation:
    position: int
    payload: Any
    actor: str
    at_ns: int
    """When the event occurred, to the microsecond."""
    zone: timezone
    label: str | None
    """None if it is erased."""
    body: str | None

    @property
    def texts(self) -> list[str]:
        return [*texts_in(self.label), *texts_in(self.body)]

    @property
    def opened_label(self) -> SpanLabel:
        return _LABEL.decode(self.label) if self.label else SpanLabel("")

    @property
    def opened_body(self) -> SpanBody:
        return _BODY.decode(self.body) if self.body else SpanBody("")

    def time_of(self, at_ns: int) -> datetime:
        return from_micros(at_ns // 1000).astimezone(self.zone)


@dataclass(frozen=True)
class Turn:
    trace_id: str
    run_id: str | None
    spans: Sequence[AnyRow]
    """The earliest first, each with its `parts`."""
    notes: Sequence[AnyRow]

    @property
    def positions(self) -> list[int]:
        return [
            *(part for span in self.spans for part in span.parts),
            *(note.position for note in self.notes),
        ]

    @property
    def named_user(self) -> AnyRow | None:
        return next((span for span in self.spans if span.user_key), None)

    def place(self, workspace_key: bytes, service: str) -> str:
        named = self.named_user
        return place_of(workspace_key, self.run_id, service, named.user_key if named else None)

    def places(self, workspace_key: bytes) -> set[str]:
        return {self.place(workspace_key, service) for service in {span.service for span in self.spans}}


def in_slices(items: Iterable[T], size: int) -> Iterator[list[T]]:
    whole = list(items)
    return (whole[start : start + size] for start in range(0, len(whole), size))


def merged(parts: Sequence[Observation]) -> tuple[SpanObserved, SpanBody]:
    payloads = [part.payload for part in parts]
    return merge(payloads), merge_bodies(payloads, [part.opened_body for part in parts])


async def observations_at(
    snapshot: Snapshot, positions: Collection[int], *, bodies: bool = True
) -> dict[int, Observation]:
    """Whatever the token: this serves erasure and the worker. Events of any topic can be asked for."""
    found, e, c = {}, events.c, content.c
    for some in in_slices(set(positions), 2000):
        wanted = each(some, BigInteger)
        logged = select(e.position, e.topic, e.topic_version, e.payload, e.actor, e.occurred_at, e.utc_offset)
        event = logged.where(e.workspace == snapshot.workspace, e.position == wanted.c.key).limit(1).lateral()
        kept = select(whole_label, c.body if bodies else literal(None).label("body"))
        beside = and_(c.workspace == snapshot.workspace, c.position == wanted.c.key)
        words = kept.where(beside).limit(1).lateral()
        statement = select(event, words).select_from(wanted.join(event, true()).outerjoin(words, true()))
        for position, topic, version, stored, actor, at, offset, label, body in await snapshot.rows(
            statement
        ):
            payload, zone = decode_payload(topic, version, stored), timezone(timedelta(seconds=offset))
            found[position] = Observation(position, payload, actor, to_micros(at) * 1000, zone, label, body)
    return found


async def turns_at(snapshot: Snapshot, ids: Collection[str]) -> list[Turn]:
    """The earliest first."""
    if not (ids := list(ids)):
        return []
    wanted, s = each(ids), spans.c
    columns = select(*(s[name] for name in _COLUMNS), parts_of(spans).label("parts"))
    own = columns.where(within(snapshot, spans, wanted.c.key)).offset(0).lateral()
    statement = select(own).select_from(wanted.join(own, true())).order_by(own.c.start_ns, own.c.span_id)
    found: dict[str, list[AnyRow]] = defaultdict(list)
    for row in await snapshot.rows(statement, NAME):
        found[row.trace_id].append(row)
    runs, notes = await runs_of_traces(snapshot, ids), await notes_of_traces(snapshot, ids)
    turns = [Turn(id, runs[id], found[id], noted) for id, noted in zip(ids, notes, strict=True)]
    return sorted(turns, key=lambda turn: turn.spans[0].start_ns if turn.spans else 0)


async def turns_holding(snapshot: Snapshot, observed: Iterable[tuple[int, Any]]) -> list[Turn]:
    """Of these positions and payloads. A better witness may have put a glimpse's span in another trace."""
    placed = {
        position: payload
        for position, payload in observed
        if isinstance(payload, SpanObserved | NoteObserved) and payload.trace_id and payload.service != SYSTEM
    }
    turns = await turns_at(snapshot, {payload.trace_id for payload in placed.values() if payload.trace_id})
    strays = placed.keys() - {position for turn in turns for position in turn.positions}
    if runs := {run for position in strays if (run := placed[position].run_id)}:
        wanted = each(runs)
        member = select_namings(snapshot, wanted.c.key)
        holds = spans.c.parts.op("&&", is_comparison=True)(literal(list(strays), spans.c.parts.type))
        own = select(spans.c.trace_id).where(within(snapshot, spans, member.c.trace_id), holds)
        found = own.limit(1).lateral()
        statement = select(found).select_from(wanted.join(member, true()).join(found, true()))
        further = {id for (id,) in await snapshot.rows(statement, NAME)} - {turn.trace_id for turn in turns}
        turns += await turns_at(snapshot, further)
    return turns
