"""Queries of actions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Uuid, and_, case, exists, func, select, true

from mindscape.domain.control.actions import Action, action_id, action_of
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.events import Event
from mindscape.domain.instants import at_offset, from_micros
from mindscape.domain.topics import decode_payload
from mindscape.projections.clearance import readable
from mindscape.projections.consulted import consulted
from mindscape.projections.control.tables import ACTIONS, answers, requests
from mindscape.projections.log import among, content, each, events
from mindscape.projections.paging import Page, Window
from mindscape.projections.prebuilt import Prebuilt, Statement
from mindscape.projections.snapshot import AnyRow, Snapshot

_last_answers = answers.alias("last_answers")


@dataclass(frozen=True)
class Story:
    """An action with its events, by position. They have their labels, and no bodies."""

    action: Action
    events: dict[int, Event[Any]]


@dataclass(frozen=True, kw_only=True)
class ActionCriteria:
    agent: str | None = None
    action: str | None = None
    verdicts: Collection[Verdict] | None = None
    unreviewed: bool = False
    answered: bool = False
    run_id: str | None = None
    trace_id: str | None = None
    since: int | None = None


async def action_stories(snapshot: Snapshot, ids: Sequence[str]) -> list[Story | None]:
    """From the log alone, so they are there before any projection has caught up."""
    streams = [action_id(id) for id in ids]
    wanted, e = each({stream for stream in streams if stream}, Uuid), events.c
    own = select(events).where(snapshot.known(events), e.stream_id == wanted.c.key, e.topic.like("action.%"))
    if snapshot.at is not None:
        own = own.where(e.occurred_at <= from_micros(snapshot.at))
    found = own.offset(0).lateral()
    beside = and_(content.c.workspace == snapshot.workspace, content.c.position == found.c.position)
    label = select(content.c.label).where(beside, readable(snapshot, content.c.position)).scalar_subquery()
    statement = select(found, label.label("label")).select_from(wanted.join(found, true()))
    told: dict[UUID | None, dict[int, Event[Any]]] = {stream: {} for stream in streams}
    for row in await snapshot.rows(statement.order_by(found.c.position)):
        told[row.stream_id][row.position] = as_event(row)
        consulted([row.position] if row.label else ())
    return [_story(snapshot, told[stream]) for stream in streams]


async def actions_of_run(snapshot: Snapshot, run_id: str) -> list[int]:
    """The positions of all their events."""
    own = select(requests.c.id).where(snapshot.known(requests), requests.c.run_id == run_id)
    stories = await action_stories(snapshot, [id for (id,) in await snapshot.rows(own, ACTIONS.name)])
    return [position for story in stories if story for position in story.events]


def as_event(row: AnyRow) -> Event[Any]:
    payload, at = decode_payload(row.topic, row.topic_version, row.payload), row.occurred_at
    return Event(
        row.stream_id, row.stream_version, payload, at_offset(at, row.utc_offset), row.actor, (), row.label
    )


def _story(snapshot: Snapshot, told: dict[int, Event[Any]]) -> Story | None:
    if (action := action_of(told.values())) is None:
        return None
    if action.request.expires_us is not None and action.verdict(snapshot.now) is Verdict.PENDING:
        snapshot.expire_by(action.request.expires_us)
    return Story(action, told)


@partial(Prebuilt, projection=ACTIONS.name)
def _select_page(snapshot: Snapshot, criteria: ActionCriteria, window: Window) -> Statement:
    position = (_last_answers if criteria.answered else requests).c.position
    statement = select(requests, position.label("place")).where(_chosen(snapshot, criteria))
    return window.narrow(statement, [position], descending=True)


async def action_page(snapshot: Snapshot, criteria: ActionCriteria, window: Window) -> Page[AnyRow]:
    """Newest first, by request or else by answer."""
    await _note_expiry(snapshot, criteria)
    verdicts = None if criteria.verdicts is None else frozenset(criteria.verdicts)
    rows = await _select_page.rows(snapshot, replace(criteria, verdicts=verdicts), window)
    return window.page(rows, lambda row: (row.place, ""))


async def action_count(snapshot: Snapshot, criteria: ActionCriteria) -> int:
    await _note_expiry(snapshot, criteria)
    [(count,)] = await snapshot.rows(select(func.count()).where(_chosen(snapshot, criteria)), ACTIONS.name)
    return int(count)


def _is_seen(snapshot: Snapshot) -> ColumnElement[bool]:
    return and_(snapshot.known(requests), requests.c.at_us <= snapshot.cut)


def _answers_it(snapshot: Snapshot) -> ColumnElement[bool]:
    return and_(snapshot.known(answers), answers.c.id == requests.c.id, answers.c.at_us <= snapshot.cut)


@partial(Prebuilt, projection=ACTIONS.name)
def _select_next_expiry(snapshot: Snapshot) -> Statement:
    waiting = _is_seen(snapshot), requests.c.expires_us > snapshot.now, ~exists().where(_answers_it(snapshot))
    return select(func.min(requests.c.expires_us)).where(*waiting)


async def _note_expiry(snapshot: Snapshot, criteria: ActionCriteria) -> None:
    if criteria.verdicts is not None:
        [(expiry,)] = await _select_next_expiry.rows(snapshot)
        snapshot.expire_by(expiry or snapshot.expires)


def _chosen(snapshot: Snapshot, criteria: ActionCriteria) -> ColumnElement[bool]:
    r, a, seen, answer = requests.c, answers.c, _is_seen(snapshot), _answers_it(snapshot)
    named = {"agent": criteria.agent, "action": criteria.action}
    named |= {"run_id": criteria.run_id, "trace_id": criteria.trace_id}
    conditions = [seen, *(r[name] == value for name, value in named.items() if value is not None)]
    if criteria.since is not None:
        conditions.append(r.at_us >= criteria.since)
    if criteria.unreviewed:
        conditions += [r.for_review, ~exists().where(answer)]
    if criteria.answered:
        last = _last_answers.c
        conditions += [snapshot.known(_last_answers), last.id == r.id, last.at_us <= snapshot.cut]
        conditions.append(last.verdict.is_distinct_from(Verdict.EXPIRED.value))
        conditions.append(~exists().where(answer, a.position > last.position))
    if criteria.verdicts is not None:
        decided = select(func.max(a.verdict)).where(answer).scalar_subquery()
        lapsed = case((r.expires_us <= snapshot.now, Verdict.EXPIRED.value))
        verdict = func.coalesce(decided, lapsed, r.verdict, type_=r.verdict.type)
        conditions.append(among(verdict, [each.value for each in criteria.verdicts]))
        waiting = r.expires_us > snapshot.now
        if set(criteria.verdicts) == {Verdict.PENDING}:
            conditions.append(waiting)  # It changes no answer, but lets an index leap to them.
    return and_(*conditions)
