"""Habits: the local days on which they were done, and their streaks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.morning.marks import Settlement
from mindscape.domain.morning.rhythms import Rhythm, Unit, rhythm_of
from mindscape.projections.morning.sayings import Saying, Story, day_of, local_day, stories, today_of
from mindscape.projections.snapshot import Snapshot

_REST = {Unit.DAY: timedelta(days=14), Unit.WEEK: timedelta(days=21), Unit.MONTH: timedelta(days=62)}
"""A habit that is neither stated nor done for so long rests, and asks nothing of the owner."""


@dataclass(frozen=True)
class Habit(Saying):
    rhythm: Rhythm | None
    days: Mapping[date, int | None]
    """Those on which it was done, in order, each with the message that says so. None is the owner's mark."""
    streak: int
    best_streak: int
    """Both count in the rhythm's unit, or in days if it has none."""
    done_today: bool
    due_today: bool
    active: bool


async def habits_at(snapshot: Snapshot, zone: ZoneInfo, scopes: Collection[str] | None = None) -> list[Habit]:
    """Of the scopes with these ids, or else of the owner's own. The active and the own first, by streak."""
    told = await stories(snapshot, EntityKind.HABIT, scopes)
    found = [_habit(story, today_of(snapshot, zone), zone) for story in told]
    return sorted(
        found, key=lambda each: (not each.active, not each.own, -each.streak, -each.said_us, each.id)
    )


async def active_habits(snapshot: Snapshot, zone: ZoneInfo) -> list[Habit]:
    """The owner's own."""
    return [each for each in await habits_at(snapshot, zone) if each.active and each.own]


def _habit(story: Story, today: date, zone: ZoneInfo) -> Habit:
    saying, rhythm = story.saying, rhythm_of(story.saying.name)
    told = sorted(story.doings, key=lambda row: (row.occurred_us, row.message), reverse=True)
    done: dict[date, int | None] = {day_of(row, zone): row.message for row in told if not row.ceased}
    for mark in (row for row in story.marks if row.day):
        if mark.settlement == Settlement.DONE:
            done.setdefault(date.fromordinal(mark.day), None)
        else:
            done.pop(date.fromordinal(mark.day), None)
    days = {day: done[day] for day in sorted(done) if day <= today}
    last, counting = max([local_day(saying.said_us, zone), *days]), rhythm or Rhythm()
    given_up = bool(told and told[0].ceased and told[0].occurred_us >= saying.said_us)
    active = today - last <= _REST[counting.unit] and not (given_up and last <= day_of(told[0], zone))
    return Habit(
        **vars(saying),
        rhythm=rhythm,
        days=days,
        streak=counting.streak(days, today),
        best_streak=counting.best(days),
        done_today=today in days,
        due_today=active and rhythm is not None and rhythm.is_due(days, today),
        active=active,
    )
