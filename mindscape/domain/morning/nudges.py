"""Nudges. All are in one stream, so that the cooldown and the cap hold however many workers there are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec import structs

from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.morning.manners import Manners
from mindscape.domain.night.schedule import next_instant
from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration

NUDGES_ID = stream_id("nudges", "")

ENGINE = Registration(
    name="mindscape.nudges",
    label="Nudge Engine",
    description="Raises promises that are due and habits that are not yet done, as far as it is trusted to.",
    zone=Zone.ACTING,
    creature="fairy",
    overrides=OWN_OVERRIDES["mindscape.nudges"],
    key="1",
)
NUDGING = "nudge.send"
"""Its class of action."""

KEPT = timedelta(days=30)
"""Longer than any matter can be nudged about."""

_SPARED = timedelta(days=7)


class Topic(StrEnum):
    PROMISE = "promise"
    HABIT = "habit"


class NudgeState(StrEnum):
    HELD = "held"
    RAISED = "raised"
    SNOOZED = "snoozed"
    DONE = "done"
    NOT_HELPFUL = "not_helpful"
    MOOT = "moot"

    @property
    def is_open(self) -> bool:
        return self in (NudgeState.HELD, NudgeState.RAISED, NudgeState.SNOOZED)


class Hold(StrEnum):
    QUIET_HOURS = "quiet_hours"
    COOLDOWN = "cooldown"
    DAILY_CAP = "daily_cap"
    TIER = "tier"
    POLICY = "policy"


REASONS = {
    Hold.QUIET_HOURS: "These are quiet hours.",
    Hold.COOLDOWN: "The last nudge was too recent.",
    Hold.DAILY_CAP: "The day has had all the nudges that it may.",
    Hold.TIER: "The Nudge Engine is not trusted to speak unasked.",
    Hold.POLICY: "The policy does not let it speak unasked.",
}


class Nudge(Payload, frozen=True):
    """Each event says how one nudge stands after it."""

    topic = "nudge.noted"

    about: Topic
    entity: str
    day: date
    """On which the promise is due, or the habit."""
    state: NudgeState = NudgeState.HELD
    hold: Hold | None = None
    until_us: int | None = None
    """The end of a snooze, or of a hold that time ends."""
    action: str | None = None
    """Its latest request at the trust gate."""
    turns_us: tuple[int, ...] = ()
    """When it took its turn: once, and again after each snooze."""
    snoozes: int = 0

    @property
    def id(self) -> str:
        return f"{self.entity}-{self.day:%Y%m%d}"

    def becoming(self, state: NudgeState, hold: Hold | None = None, until: datetime | None = None) -> "Nudge":
        return structs.replace(self, state=state, hold=hold, until_us=until and to_micros(until))

    def asking(self, action: str, at: datetime) -> "Nudge":
        """One that asks again at a higher tier does not take a second turn."""
        return structs.replace(self, action=action, turns_us=(*self.turns_us[: self.snoozes], to_micros(at)))

    def snoozed(self, until: datetime) -> "Nudge":
        return structs.replace(self.becoming(NudgeState.SNOOZED, until=until), snoozes=len(self.turns_us))


@dataclass(frozen=True)
class Nudging:
    id: UUID = NUDGES_ID
    version: int = 0
    nudges: Mapping[str, Nudge] = field(default_factory=dict)
    """Those that are open, or recent."""

    def spares(self, fresh: Nudge) -> bool:
        """A habit is left alone for a week after a nudge about it did not help."""
        return fresh.about is Topic.HABIT and any(
            (each.entity, each.state) == (fresh.entity, NudgeState.NOT_HELPFUL)
            and fresh.day - each.day <= _SPARED
            for each in self.nudges.values()
        )

    def hold(
        self, nudge: Nudge, manners: Manners, now: datetime, zone: ZoneInfo
    ) -> tuple[Hold, datetime] | None:
        """Why it may not take its turn now, and until when."""
        others = (each.turns_us for each in self.nudges.values() if each.id != nudge.id)
        turns = [from_micros(at) for own in (*others, nudge.turns_us[: nudge.snoozes]) for at in own]
        today = now.astimezone(zone).date()
        if quiet_ends := manners.quiet_ends(now, zone):
            return Hold.QUIET_HOURS, quiet_ends
        if sum(at.astimezone(zone).date() == today for at in turns) >= manners.daily_cap:
            return Hold.DAILY_CAP, next_instant(now, time(), zone)
        if turns and now < (cooled := max(turns) + manners.cooldown):
            return Hold.COOLDOWN, cooled
        return None

    def note(self, nudge: Nudge, cause: Cause) -> Event[Nudge]:
        return Event(self.id, self.version + 1, nudge, cause.at, cause.actor)


def evolve_nudging(nudging: Nudging | None, events: Iterable[Event[Any]]) -> Nudging:
    nudging = nudging or Nudging()
    version, nudges, since = nudging.version, dict(nudging.nudges), date.min
    for event in events:
        version, since = event.originator_version, event.occurred_at.date() - KEPT
        nudges[event.payload.id] = event.payload
    return Nudging(
        version=version, nudges={id: it for id, it in nudges.items() if it.state.is_open or it.day >= since}
    )
