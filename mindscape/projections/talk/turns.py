"""Threads and their turns, from the log alone: a turn must know the last, however projections lag."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Select, Text, Uuid, and_, cast, func, select, true

from mindscape.domain.instants import to_micros
from mindscape.domain.talk.replies import Reply
from mindscape.domain.talk.tracks.context import result_in
from mindscape.domain.talk.tracks.results import Result, TrackEnded, TrackName, track_stream
from mindscape.domain.talk.turns import Setting, TurnAnswered, TurnAsked, TurnBegun, thread_streams
from mindscape.domain.topics import decode_payload
from mindscape.projections.clearance import readable
from mindscape.projections.consulted import consulted
from mindscape.projections.log import content, each, events
from mindscape.projections.packing import as_text
from mindscape.projections.prebuilt import Prebuilt, Statement, given, happened
from mindscape.projections.snapshot import AnyRow, Snapshot

_e, _c = events.c, content.c


@dataclass(frozen=True)
class Answer:
    position: int
    at_us: int
    answered: TurnAnswered
    reply: Reply | None
    """None if it is erased, or beyond the token."""


@dataclass(frozen=True)
class Turn:
    position: int
    at_us: int
    actor: str
    begun: TurnBegun
    setting: Setting | None
    answer: Answer | None


@dataclass(frozen=True)
class TrackRun:
    position: int
    at_us: int
    ended: TrackEnded
    result: Result | None


def _seen(snapshot: Snapshot) -> ColumnElement[bool]:
    return and_(snapshot.known(events), happened(snapshot, _e.occurred_at))


def _envelopes(snapshot: Snapshot) -> Select[*tuple[Any, ...]]:
    columns = _e.position, _e.topic, _e.topic_version, _e.payload, _e.occurred_at, _e.actor
    return select(*columns).where(_seen(snapshot))


def _words(snapshot: Snapshot, position: ColumnElement[int], part: ColumnElement[str]) -> ColumnElement[str]:
    beside = _c.workspace == snapshot.workspace, _c.position == position, readable(snapshot, _c.position)
    return select(part).where(*beside).correlate_except(content).scalar_subquery().label("words")


def _payload(row: AnyRow) -> Any:
    return decode_payload(row.topic, row.topic_version, row.payload)


@Prebuilt
def _select_turns(snapshot: Snapshot, is_latest: bool) -> Statement:
    streams = _e.stream_id.between(given("lowest"), given("highest"))
    own = _envelopes(snapshot).where(streams).offset(0).subquery()
    # An answer may come after the next question, and so lie beyond `before`.
    asked = own.c.topic != TurnAnswered.topic
    chosen = select(own).where(true() if is_latest else ~asked | (own.c.position < given("before")))
    last = chosen.order_by(own.c.position.desc()).limit(given("most") if is_latest else None).subquery()
    # A question's body is its bundle, which only few ask for.
    words = _words(snapshot, last.c.position, func.coalesce(_c.label, as_text(_c.body)))
    return select(last, words).order_by(last.c.position)


async def turns_of(snapshot: Snapshot, thread: str, most: int, before: int | None = None) -> list[Turn]:
    """The latest, in the order in which they were asked."""
    lowest, highest = thread_streams(thread)
    values = {"lowest": lowest, "highest": highest, "before": before, "most": 2 * most + 2}
    rows = await _select_turns.rows(snapshot, before is None, **values)
    read = [(row, _payload(row)) for row in rows]
    answers = {
        it.turn: Answer(row.position, to_micros(row.occurred_at), it, _decoded(row.words, Reply))
        for row, it in read
        if isinstance(it, TurnAnswered)
    }
    begun = [(row, it) for row, it in read if isinstance(it, TurnBegun)]
    turns = [
        Turn(
            r.position,
            to_micros(r.occurred_at),
            r.actor,
            it,
            _decoded(r.words, Setting),
            answers.get(it.turn),
        )
        for r, it in begun[max(0, len(begun) - most) :]
    ]
    consulted(turn.answer.position for turn in turns if turn.answer and turn.answer.reply)
    return turns


def _decoded(words: str | None, shape: type[Any]) -> Any:
    return None if words is None else msgspec.json.decode(words, type=shape)


async def latest_threads(snapshot: Snapshot, most: int) -> list[str]:
    """The one that was last asked in comes first. Those of outside agents are not among them."""
    half = func.left(cast(_e.stream_id, Text), 18)
    last = select(func.max(_e.position).label("position")).where(_seen(snapshot), _e.topic == TurnAsked.topic)
    chosen = last.group_by(half).order_by(func.max(_e.position).desc()).limit(most).subquery()
    event = _envelopes(snapshot).where(_e.position == chosen.c.position).limit(1).lateral()
    rows = await snapshot.rows(select(event).select_from(chosen.join(event, true())))
    return [_payload(row).thread for row in sorted(rows, key=lambda row: -row.position)]


async def tracks_of(snapshot: Snapshot, turns: Sequence[str]) -> list[list[TrackRun]]:
    """Those that have ended, by their numbers."""
    runs = await _runs(snapshot, [(turn, track) for turn in turns for track in TrackName])
    return [[runs[turn, track] for track in TrackName if (turn, track) in runs] for turn in turns]


async def results_at(snapshot: Snapshot, wanted: Sequence[tuple[str, TrackName]]) -> list[Result | None]:
    runs = await _runs(snapshot, wanted) if wanted else {}
    return [runs[key].result if key in runs else None for key in wanted]


@Prebuilt
def _select_runs(snapshot: Snapshot) -> Statement:
    wanted = each(given("streams"), Uuid)
    event = _envelopes(snapshot).where(_e.stream_id == wanted.c.key).limit(1).lateral()
    return select(event, _words(snapshot, event.c.position, _c.body)).select_from(wanted.join(event, true()))


async def _runs(
    snapshot: Snapshot, keys: Sequence[tuple[str, TrackName]]
) -> dict[tuple[str, TrackName], TrackRun]:
    found = {}
    for row in await _select_runs.rows(snapshot, streams=[str(track_stream(*key)) for key in keys]):
        ended = _payload(row)
        result = None if row.words is None else result_in(ended.track, row.words)
        consulted([row.position] if result else ())
        found[ended.turn, ended.track] = TrackRun(row.position, to_micros(row.occurred_at), ended, result)
    return found
