"""The deeds of the Habit Review."""

from collections.abc import Collection, Iterable
from datetime import date, timedelta

from mindscape.domain.events import OBSERVED, Cause, Event, stream_id
from mindscape.domain.morning.rhythms import Rhythm
from mindscape.domain.night.deeds import Count, Deed, Item

_LOOK_BACK = timedelta(days=7)
"""A streak that ended while the machine slept is still told of."""


class HabitReviewed(Deed, frozen=True):
    """It was done on that day, or else its streak ended with it."""

    topic = "night.habit_reviewed"

    scope: str
    entity: str
    on: date
    kept: bool
    streak: int
    """The one that it has, or that ended."""

    def items(self) -> Iterable[Item]:
        return [Item(Count.HABITS_KEPT if self.kept else Count.STREAKS_ENDED, self.scope, entity=self.entity)]

    def event(self, cause: Cause) -> Event["HabitReviewed"]:
        id = stream_id(self.topic, self.entity, f"{self.on} {self.kept}")
        return Event(id, OBSERVED, self, cause.at, cause.actor)


def review(
    scope: str, entity: str, rhythm: Rhythm | None, days: Collection[date], today: date
) -> list[HabitReviewed]:
    """Of the day before `today`. A habit without a rhythm has no streak to lose."""
    yesterday, found = today - timedelta(days=1), []
    past, counting = {day for day in days if day < today}, rhythm or Rhythm()
    if yesterday in past:
        found.append(HabitReviewed(today, scope, entity, yesterday, True, counting.streak(past, today)))
    if rhythm and (kept := rhythm.kept(past)) and not rhythm.streak(past, today):
        first, last = rhythm.period(yesterday)
        while rhythm.before(first) > max(kept):
            first, last = rhythm.period(rhythm.before(first))
        if today - last <= _LOOK_BACK:
            found.append(HabitReviewed(today, scope, entity, last, False, rhythm.streak(past, first)))
    return found
