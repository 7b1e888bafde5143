"""The lane's queue. A job is added with its message, in one transaction, and goes with it."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, delete, func, not_, select, update

from mindscape.domain.memory.lane import Job, Stage
from mindscape.projections.log import among, jobs
from mindscape.projections.prebuilt import Statement, given

_j = jobs.c


def take_live(connection: Connection, workspace: str, stages: Collection[Stage], most: int) -> list[Job]:
    return _take(connection, _select_next(tuple(stages), bulk=False), workspace, most)


def take_bulk(connection: Connection, workspace: str, stage: Stage, most: int) -> list[Job]:
    return _take(connection, _select_next((stage,), bulk=True), workspace, most)


@cache
def _select_next(stages: tuple[Stage, ...], *, bulk: bool) -> Statement:
    """Built once: the lane looks for work after every event, and mostly finds none."""
    if bulk:
        chosen = and_(_j.bulk, _j.stage == stages[0].value, not_(_j.blocked))
    else:
        chosen = and_(not_(_j.bulk), among(_j.stage, list(map(int, stages))))
    found = select(_j.position, _j.stage, _j.bulk, _j.round).where(
        _j.workspace == given("in_workspace"), chosen
    )
    return found.order_by(_j.position).limit(given("most"))


def _take(connection: Connection, statement: Statement, workspace: str, most: int) -> list[Job]:
    rows = connection.execute(statement, {"in_workspace": workspace, "most": most})
    return [Job(position, Stage(stage), bulk, round) for position, stage, bulk, round in rows]


def _these(workspace: str, taken: Collection[Job], round: int) -> ColumnElement[bool]:
    """Unless they were asked for again meanwhile."""
    positions = [job.position for job in taken if job.round == round]
    return and_(_j.workspace == workspace, among(_j.position, positions), _j.round == round)


def finish(connection: Connection, workspace: str, done: Sequence[Job]) -> None:
    for round in {job.round for job in done}:
        connection.execute(delete(jobs).where(_these(workspace, done, round)))


def postpone(connection: Connection, workspace: str, taken: Sequence[Job], stage: Stage) -> None:
    for round in {job.round for job in taken}:
        chosen = update(jobs).where(_these(workspace, taken, round))
        connection.execute(chosen.values(stage=stage.value, bulk=True, blocked=stage is Stage.ASIDE))


def set_unread_aside(connection: Connection, workspace: str, position: int | None) -> int:
    return _move(connection, workspace, position, _j.stage < Stage.EMBED.value, Stage.ASIDE)


def take_back(connection: Connection, workspace: str, position: int | None) -> int:
    """From the first stage, since doing one again changes nothing."""
    return _move(connection, workspace, position, _j.stage == Stage.ASIDE.value, Stage.CLASSIFY)


def _move(
    connection: Connection, workspace: str, position: int | None, chosen: ColumnElement[bool], stage: Stage
) -> int:
    moved = update(jobs).where(_j.workspace == workspace, chosen)
    if position is not None:
        moved = moved.where(_j.position == position)
    return connection.execute(
        moved.values(stage=stage.value, bulk=True, blocked=stage is Stage.ASIDE)
    ).rowcount


def set_blocked(connection: Connection, workspace: str, stage: Stage, blocked: bool) -> None:
    chosen = and_(_j.workspace == workspace, _j.bulk, _j.stage == stage.value, _j.blocked != blocked)
    connection.execute(update(jobs).where(chosen).values(blocked=blocked))


def select_owed(workspace: str) -> Select[Any]:
    return select(func.count()).where(_j.workspace == workspace, not_(_j.blocked))


def select_unread(workspace: str) -> Select[Any]:
    return select(func.count()).where(_j.workspace == workspace, _j.bulk, _j.stage < Stage.EMBED.value)


def is_reading(connection: Connection, workspace: str, stages: Collection[Stage], upto: int) -> bool:
    """Whether a message up to that position still awaits one of these stages, embedding aside."""
    reading = among(_j.stage, [stage.value for stage in stages if stage < Stage.EMBED])
    waiting = select(_j.position).where(_j.workspace == workspace, _j.position <= upto, reading)
    return connection.scalar(waiting.limit(1)) is not None


def awaits_vectors(connection: Connection, workspace: str) -> bool:
    waiting = select(_j.position).where(_j.workspace == workspace, _j.bulk, _j.stage == Stage.EMBED.value)
    return connection.scalar(waiting.limit(1)) is not None
