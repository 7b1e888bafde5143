"""Promises and habits."""

from datetime import date, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

import strawberry

from mindscape.application.morning.zones import zone_at
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.domain.morning.rhythms import Unit
from mindscape.graphql.connections import First, window
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.memory.episodes import Episode, episode_type
from mindscape.graphql.memory.view import MemoryView
from mindscape.projections.morning import habits, promises
from mindscape.projections.morning.promises import LAPSE, PromiseStatus
from mindscape.projections.morning.sayings import today_of

describe_enum(
    PromiseStatus,
    "What became of a promise.",
    OPEN="It is still to be kept.",
    DONE="The owner marked it done, or a later message tells it as done.",
    DROPPED="The owner let it go.",
    LAPSED=f"Nothing was heard for {LAPSE.days} days after its day, or after it was made if it has none.",
)
describe_enum(
    Unit,
    "What a streak counts.",
    name="StreakUnit",
    DAY="Its days.",
    WEEK="From Monday.",
    MONTH="Of the calendar.",
)

OwnScope = Annotated[
    str | None, argument("The memory scope. Default: the owner's own, or for an agent's token its usual one.")
]

_MOST_DAYS = 366
_OWN = "Whether the owner said it of themself, in one of their own scopes. Only those are nudged about."


async def _episode(memory: MemoryView, position: int | None) -> Episode | None:
    kept = None if position is None else await memory.episodes.load(position)
    return episode_type(kept, memory) if kept else None


@object_type
class Promise:
    """Something that a person said they would do."""

    memory: strawberry.Private[MemoryView]
    it: strawberry.Private[promises.Promise]

    id: strawberry.ID = described("Its entity's.")
    name: str = described("What is to be done.")
    by: str = described("Who is to do it.")
    own: bool = described(_OWN)
    due: date | None = described("Its day, if it has one.")
    days_left: int | None = described("0 on its day, and less once it is overdue.")
    status: PromiseStatus = described("At the instant viewed.")

    @resolver
    async def source(self) -> Episode | None:
        """The latest message that makes it."""
        return await _episode(self.memory, self.it.message)

    @resolver
    async def kept_in(self) -> Episode | None:
        """The message that tells it as done."""
        return await _episode(self.memory, self.it.kept_in)


@object_type
class HabitDay:
    """One local day of a habit."""

    memory: strawberry.Private[MemoryView]
    message: strawberry.Private[int | None]

    day: date = described("In the workspace's time zone.")
    done: bool = described("Whether it was done.")

    @resolver
    async def source(self) -> Episode | None:
        """The message that tells it as done; null if only the owner's mark does."""
        return await _episode(self.memory, self.message)


@object_type
class Habit:
    """Something that a person said they do regularly."""

    memory: strawberry.Private[MemoryView]
    it: strawberry.Private[habits.Habit]
    zone: strawberry.Private[ZoneInfo]

    id: strawberry.ID = described("Its entity's.")
    name: str = described("What is done, and how often.")
    by: str = described("Whose it is.")
    own: bool = described(_OWN)
    unit: Unit = described("Of its streaks.")
    streak: int = described("How many periods in a row it was kept. One that is under way breaks nothing.")
    best_streak: int = described("The longest so far.")
    done_today: bool = described("In the workspace's time zone.")
    due_today: bool = described("Whether it is not done, and its rhythm asks for it today.")
    active: bool = described("False once it is given up, or neither stated nor done for some weeks.")

    @resolver
    async def source(self) -> Episode | None:
        """The latest message that states it."""
        return await _episode(self.memory, self.it.message)

    @resolver
    def days(self, last: Annotated[int, argument(f"So many, up to {_MOST_DAYS}.")] = 14) -> list[HabitDay]:
        """Each day up to today, the oldest first."""
        if not 0 <= last <= _MOST_DAYS:
            raise Refused(f"Give 0 to {_MOST_DAYS} days.", field="last")
        today, done = today_of(self.memory.snapshot, self.zone), self.it.days
        days = (today - timedelta(days=ago) for ago in reversed(range(last)))
        return [
            HabitDay(memory=self.memory, message=done.get(day), day=day, done=day in done) for day in days
        ]


def promise_type(it: promises.Promise, memory: MemoryView) -> Promise:
    return Promise(
        memory=memory,
        it=it,
        id=strawberry.ID(it.id),
        name=it.name,
        by=it.by,
        own=it.own,
        due=it.due,
        days_left=it.days_left,
        status=it.status,
    )


def habit_type(it: habits.Habit, memory: MemoryView, zone: ZoneInfo) -> Habit:
    return Habit(
        memory=memory,
        it=it,
        zone=zone,
        id=strawberry.ID(it.id),
        name=it.name,
        by=it.by,
        own=it.own,
        unit=it.rhythm.unit if it.rhythm else Unit.DAY,
        streak=it.streak,
        best_streak=it.best_streak,
        done_today=it.done_today,
        due_today=it.due_today,
        active=it.active,
    )


def _scopes(memory: MemoryView, asked: str | None) -> list[str] | None:
    is_wide = asked is None and memory.reader.scope is None and memory.reader.may(Right.READ)
    return None if is_wide else [memory.scope_id(asked)]


@object_type
class IntentionReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def promises(
        self,
        scope: OwnScope = None,
        status: Annotated[PromiseStatus | None, argument("Null gives all.")] = PromiseStatus.OPEN,
        first: First = None,
    ) -> list[Promise]:
        """The soonest first, and the undated last."""
        memory, size = self.memory, window(self.memory.settings, first, None, None, None).size
        found = await promises.promises_at(
            memory.snapshot, await zone_at(memory.snapshot), _scopes(memory, scope)
        )
        return [promise_type(it, memory) for it in found if status in (None, it.status)][:size]

    @resolver
    async def habits(
        self,
        scope: OwnScope = None,
        active: Annotated[bool | None, argument("Null gives all.")] = True,
        first: First = None,
    ) -> list[Habit]:
        """The active first, then the owner's, by their streaks."""
        memory, size = self.memory, window(self.memory.settings, first, None, None, None).size
        zone = await zone_at(memory.snapshot)
        found = await habits.habits_at(memory.snapshot, zone, _scopes(memory, scope))
        return [habit_type(it, memory, zone) for it in found if active in (None, it.active)][:size]
