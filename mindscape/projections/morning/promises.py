"""Promises: who made them, when they are due, and whether they were kept."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.morning.marks import Settlement
from mindscape.projections.morning.sayings import Saying, Story, day_of, local_day, stories, today_of
from mindscape.projections.snapshot import Snapshot

LAPSE = timedelta(days=14)
"""After its day, or after it was made if it has none. So an import of old talk asks nothing of the owner."""


class PromiseStatus(StrEnum):
    OPEN = "open"
    DONE = "done"
    DROPPED = "dropped"
    LAPSED = "lapsed"


@dataclass(frozen=True)
class Promise(Saying):
    due: date | None
    days_left: int | None
    """0 on its day, and less once it is overdue."""
    status: PromiseStatus
    kept_in: int | None
    """The message that tells it as done."""


async def promises_at(
    snapshot: Snapshot, zone: ZoneInfo, scopes: Collection[str] | None = None
) -> list[Promise]:
    """Of the scopes with these ids, or else of the owner's own. The soonest first, and the undated last."""
    told = await stories(snapshot, EntityKind.PROMISE, scopes)
    found = [_promise(story, today_of(snapshot, zone), zone) for story in told]
    return sorted(found, key=lambda each: (each.due or date.max, -each.said_us, each.id))


async def open_promises(snapshot: Snapshot, zone: ZoneInfo) -> list[Promise]:
    """In the owner's scopes. Those that others made are among them: see `own`."""
    return [each for each in await promises_at(snapshot, zone) if each.status is PromiseStatus.OPEN]


def _promise(story: Story, today: date, zone: ZoneInfo) -> Promise:
    saying, made = story.saying, local_day(story.saying.said_us, zone)
    due = next((date.fromordinal(row.day) for row in story.stated if row.day), None)
    if due and not story.stated[0].day and due < made:
        due = None  # Made again after its day had passed.
    keeping = [
        row.message
        for row in story.doings
        if story.gist and row.whole == story.gist.whole and not row.ceased
        if (row.occurred_us, row.message) > (saying.said_us, saying.message) and day_of(row, zone) >= made
    ]
    marks = [row for row in story.marks if row.message == saying.message or row.occurred_us >= saying.said_us]
    kept_in = None if marks else next(iter(keeping), None)
    status = PromiseStatus(marks[-1].settlement if marks else Settlement.DONE if kept_in else Settlement.OPEN)
    if status is PromiseStatus.OPEN and today - (due or made) > LAPSE:
        status = PromiseStatus.LAPSED
    days_left = None if due is None else (due - today).days
    return Promise(**vars(saying), due=due, days_left=days_left, status=status, kept_in=kept_in)
