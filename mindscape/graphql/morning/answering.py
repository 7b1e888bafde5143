"""The owner's answers to nudges, marks on promises and habits, and settings."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time
from typing import Annotated, TypeVar
from zoneinfo import ZoneInfo

import strawberry

from mindscape.application.morning.commands import Reply, answer_nudge, mark_habit, mark_promise, set_manners
from mindscape.application.morning.zones import zone_at
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import NotFound
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.morning.marks import HabitMarked, PromiseMarked, Settlement
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, describe_enum, described, input_type, object_type, resolver
from mindscape.graphql.morning import nudges
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.projections.morning.habits import habits_at
from mindscape.projections.morning.nudges import nudges_at
from mindscape.projections.morning.promises import promises_at
from mindscape.projections.morning.sayings import today_of
from mindscape.projections.snapshot import Snapshot

T = TypeVar("T")

describe_enum(
    Reply,
    "What the owner says to a nudge.",
    name="NudgeAnswer",
    DONE="Marks the promise or the habit's day done. For trust it is 3 good.",
    SNOOZE="Has it raised again later. For trust it is 1 good and 1 bad.",
    NOT_HELPFUL="Ends it, and spares a habit for a week. For trust it is 3 bad.",
)
describe_enum(
    Settlement,
    "The owner's word on a promise.",
    name="PromiseMark",
    OPEN="It is still to be kept, whatever was said or marked.",
    DONE="It was kept.",
    DROPPED="It need not be kept.",
)

_SCOPE = "Its memory scope, if that is not one of the owner's own."


@input_type
class AnswerNudgeInput:
    """An answer to a nudge or to a ghost."""

    id: strawberry.ID = described("The nudge's.")
    answer: Reply = described("It counts for trust if the nudge has asked at the gate.")
    minutes: int = described("Of a snooze: up to a week.", default=60)


@input_type
class MarkPromiseInput:
    """A word on a promise, which holds until it is made again."""

    id: strawberry.ID = described("The promise's.")
    mark: Settlement = described("What became of it.", default=Settlement.DONE)
    scope: str | None = described(_SCOPE, default=None)


@input_type
class MarkHabitInput:
    """A word on one day of a habit, which outranks what messages say."""

    id: strawberry.ID = described("The habit's.")
    day: date | None = described("In the workspace's time zone. Default: today.", default=None)
    done: bool = described("Whether it was done.", default=True)
    scope: str | None = described(_SCOPE, default=None)


@input_type
class SetNudgesInput:
    """What is null or left out stays as it is."""

    quiet_from: time | None = described(nudges.QUIET_FROM, default=None)
    quiet_until: time | None = described(nudges.QUIET_UNTIL, default=None)
    cooldown_minutes: int | None = described(nudges.COOLDOWN, default=None)
    daily_cap: int | None = described(nudges.CAP, default=None)
    scopes: list[str] | None = described(nudges.SCOPES, default=None)
    speaker: str | None = described("The owner's name there. An empty text clears it.", default=None)


@dataclass(frozen=True)
class _Present:
    owner: Principal
    workspace: Workspace
    snapshot: Snapshot
    zone: ZoneInfo

    def scopes(self, asked: str | None) -> list[str] | None:
        return None if asked is None else [scope_id(self.workspace.store.key, asked)]


async def _present(info: strawberry.Info) -> _Present:
    caller = caller_of(info)
    owner, services = await caller.identify(Right.CURATE), caller.services
    snapshot = await services.reader.snapshot(owner, None, None)
    return _Present(owner, services.workspaces.get(owner.workspace), snapshot, await zone_at(snapshot))


def _only(found: Iterable[T], noun: str) -> T:
    for each in found:
        return each
    raise NotFound(f"No {noun} has that id. `mindscape nudges` lists them.", field="id")


@object_type
class NudgeMutations:
    @resolver
    async def answer_nudge(
        self, info: strawberry.Info, input: Annotated[AnswerNudgeInput, argument("The answer.")]
    ) -> Receipt:
        """Say done, snooze or not helpful. Owners only."""
        now = await _present(info)
        found = [each for each in await nudges_at(now.snapshot, now.zone) if each.nudge.id == input.id]
        cause = cause_of(now.owner)
        return await receipt_for(
            lambda: answer_nudge(now.workspace, _only(found, "nudge"), input.answer, input.minutes, cause)
        )

    @resolver
    async def mark_promise(
        self, info: strawberry.Info, input: Annotated[MarkPromiseInput, argument("The mark.")]
    ) -> Receipt:
        """Mark a promise done, dropped or open, with or without a nudge. Owners only."""
        now = await _present(info)
        found = await promises_at(now.snapshot, now.zone, now.scopes(input.scope))
        marks = (PromiseMarked(it.id, it.message, input.mark) for it in found if it.id == input.id)
        return await receipt_for(
            lambda: mark_promise(now.workspace, _only(marks, "promise"), cause_of(now.owner))
        )

    @resolver
    async def mark_habit(
        self, info: strawberry.Info, input: Annotated[MarkHabitInput, argument("The mark.")]
    ) -> Receipt:
        """Mark a habit done on a day, or not done, with or without a nudge. Owners only."""
        now = await _present(info)
        found = await habits_at(now.snapshot, now.zone, now.scopes(input.scope))
        today, cause = today_of(now.snapshot, now.zone), cause_of(now.owner)
        marks = (HabitMarked(it.id, input.day or today, input.done) for it in found if it.id == input.id)
        return await receipt_for(lambda: mark_habit(now.workspace, _only(marks, "habit"), today, cause))

    @resolver
    async def set_nudges(
        self, info: strawberry.Info, input: Annotated[SetNudgesInput, argument("The changes.")]
    ) -> Receipt:
        """Choose quiet hours, the cooldown, the daily cap, and whose words are the owner's. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        workspace = caller.services.workspaces.get(owner.workspace)
        changes = {field: value for field, value in vars(input).items() if value is not None}
        return await receipt_for(lambda: set_manners(workspace, changes, cause_of(owner)))
