"""What there is to nudge about, and the nudges of a snapshot, which are read from the log itself."""

from dataclasses import dataclass
from datetime import date, time
from zoneinfo import ZoneInfo

from sqlalchemy import select

from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.morning.nudges import KEPT, NUDGES_ID, Nudge, NudgeState, Topic
from mindscape.domain.night.schedule import instant_of
from mindscape.domain.topics import decode_payload
from mindscape.domain.wording import counted
from mindscape.projections.log import events
from mindscape.projections.morning.habits import Habit, habits_at
from mindscape.projections.morning.promises import Promise, PromiseStatus, promises_at
from mindscape.projections.morning.sayings import today_of
from mindscape.projections.snapshot import Snapshot

_MOST_DAYS_LATE = 3
_MOST_EVENTS = 2000


@dataclass(frozen=True)
class Matter:
    """A promise or a habit of the owner's, on one day."""

    subject: Promise | Habit
    day: date
    from_us: int | None
    """When it is worth a new nudge. None if it is too late for one."""

    @property
    def nudge(self) -> Nudge:
        about = Topic.PROMISE if isinstance(self.subject, Promise) else Topic.HABIT
        return Nudge(about, self.subject.id, self.day)

    @property
    def why(self) -> str:
        """Without any words of the owner's."""
        if isinstance(it := self.subject, Promise):
            late = -(it.days_left or 0)
            return (
                f"This promise was due {counted(late, 'day')} ago." if late else "This promise is due today."
            )
        streak = f" Its streak is {counted(it.streak, it.rhythm.unit)}." if it.streak and it.rhythm else ""
        return f"This habit is still open today.{streak}"


@dataclass(frozen=True)
class Agenda:
    subjects: dict[str, Promise | Habit]
    """By entity."""
    matters: dict[str, Matter]
    """By the id of their nudge, the most pressing first."""


@dataclass(frozen=True)
class Noted:
    nudge: Nudge
    position: int
    at_us: int
    subject: Promise | Habit
    matter: Matter | None
    """None once it is settled, or its day is over."""


async def agenda_at(snapshot: Snapshot, zone: ZoneInfo) -> Agenda:
    promises, habits = await promises_at(snapshot, zone), await habits_at(snapshot, zone)
    matters = [
        Matter(it, it.due, None if it.days_left < -_MOST_DAYS_LATE else _start(it.due, time(), zone))
        for it in promises
        if it.own and it.status is PromiseStatus.OPEN and it.due and it.days_left is not None
        if it.days_left <= 0
    ]
    for it in habits:
        if it.own and it.due_today and it.rhythm:
            today = today_of(snapshot, zone)
            matters.append(Matter(it, today, _start(today, it.rhythm.hour, zone)))
    subjects: list[Promise | Habit] = [*promises, *habits]
    return Agenda({it.id: it for it in subjects}, {matter.nudge.id: matter for matter in matters})


def _start(day: date, hour: time, zone: ZoneInfo) -> int:
    return to_micros(instant_of(day, hour, zone))


async def nudges_at(snapshot: Snapshot, zone: ZoneInfo) -> list[Noted]:
    """The latest first. One whose promise or habit is erased, or beyond the token, is left out."""
    e = events.c
    statement = select(e.position, e.occurred_at, e.topic_version, e.payload)
    statement = statement.where(snapshot.known(events), e.stream_id == NUDGES_ID)
    if snapshot.at is not None:
        statement = statement.where(e.occurred_at <= from_micros(snapshot.at))
    if not (rows := await snapshot.rows(statement.order_by(e.stream_version.desc()).limit(_MOST_EVENTS))):
        return []
    agenda, since, found = (
        await agenda_at(snapshot, zone),
        today_of(snapshot, zone) - KEPT,
        dict[str, Noted](),
    )
    for position, at, version, stored in rows:
        nudge = decode_payload(Nudge.topic, version, stored)
        assert isinstance(nudge, Nudge)
        if nudge.id not in found and nudge.day >= since and (subject := agenda.subjects.get(nudge.entity)):
            matter = agenda.matters.get(nudge.id)
            # The engine may be paused, or a moment behind.
            nudge = nudge.becoming(NudgeState.MOOT) if nudge.state.is_open and not matter else nudge
            found[nudge.id] = Noted(nudge, position, to_micros(at), subject, matter)
    return list(found.values())
