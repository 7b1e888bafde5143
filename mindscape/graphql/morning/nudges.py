"""Nudges, and the settings by which they are raised."""

from datetime import datetime, time
from typing import Annotated

import strawberry

from mindscape.application.morning.zones import zone_at
from mindscape.domain.instants import from_micros
from mindscape.domain.morning.manners import Manners, owner_in
from mindscape.domain.morning.nudges import KEPT, REASONS, Hold, NudgeState, Topic
from mindscape.graphql.connections import First, window
from mindscape.graphql.control.actions import Action, action_in
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.morning.intentions import Habit, Promise, habit_type, promise_type
from mindscape.graphql.view import View
from mindscape.projections.events import labels_at, last_of
from mindscape.projections.morning import habits, promises
from mindscape.projections.morning.nudges import Noted, nudges_at

describe_enum(Topic, "What a nudge is about.", name="NudgeTopic", PROMISE="A promise.", HABIT="A habit.")
describe_enum(
    NudgeState,
    "How a nudge stands.",
    HELD="A ghost: it was held back, for a reason.",
    RAISED="It was put before the owner, and awaits an answer.",
    SNOOZED="It will be raised again.",
    DONE="The owner answered that it is done.",
    NOT_HELPFUL="The owner answered that it did not help, or rejected its request.",
    MOOT="It was settled in another way, or its day is over.",
)
describe_enum(Hold, "Why a nudge is held back.", name="NudgeHold", **{h.name: REASONS[h] for h in Hold})

QUIET_FROM = "When quiet hours begin, by the workspace's clock."
QUIET_UNTIL = "When they end. If that is when they begin, there are none."
COOLDOWN = "The least time between two nudges."
CAP = "The most nudges on one local day."
SCOPES = "The memory scopes that are the owner's own."
SPEAKER = "The owner's name there, besides `user`. If null, whoever says “I” there is the owner."


@object_type
class Nudge:
    """A reminder of one promise or habit on one day."""

    view: strawberry.Private[View]
    action_id: strawberry.Private[str | None]

    id: strawberry.ID = described("For `answerNudge`.")
    about: Topic = described("Which of `promise` and `habit` it has.")
    name: str = described("Of the promise or the habit.")
    why: str | None = described("What makes it due; null once nothing does.")
    state: NudgeState = described("At the instant viewed.")
    at: datetime = described("When that was last noted.")
    hold: Hold | None = described("What holds it back.")
    reason: str | None = described("The same in words.")
    until: datetime | None = described("When a snooze ends, or a hold that time ends.")
    promise: Promise | None = described("As it stands.")
    habit: Habit | None = described("As it stands.")

    @resolver
    async def action(self) -> Action | None:
        """Its latest request at the trust gate; null if it has not asked."""
        return await action_in(self.view, self.action_id)


@object_type
class NudgeSettings:
    """When the Nudge Engine may speak, and to whom."""

    quiet_from: time = described(QUIET_FROM)
    quiet_until: time = described(QUIET_UNTIL)
    cooldown_minutes: int = described(COOLDOWN)
    daily_cap: int = described(CAP)
    scopes: list[str] = described(f"{SCOPES} Chosen names are hidden from a token with a ceiling.")
    speaker: str | None = described(SPEAKER)


@object_type
class NudgeReads:
    view: strawberry.Private[View]
    memory: strawberry.Private[MemoryView]

    @resolver
    async def nudges(
        self,
        states: Annotated[list[NudgeState] | None, argument(f"Default: all of {KEPT.days} days.")] = None,
        first: First = None,
    ) -> list[Nudge]:
        """Nudges and their ghosts, the one that changed last first."""
        view, memory = self.view, self.memory
        size, zone = window(view.settings, first, None, None, None).size, await zone_at(view.snapshot)

        def nudge_type(noted: Noted) -> Nudge:
            nudge, it = noted.nudge, noted.subject
            return Nudge(
                view=view,
                action_id=nudge.action,
                id=strawberry.ID(nudge.id),
                about=nudge.about,
                name=it.name,
                why=noted.matter.why if noted.matter else None,
                state=nudge.state,
                at=from_micros(noted.at_us),
                hold=nudge.hold,
                reason=nudge.hold and REASONS[nudge.hold],
                until=None if nudge.until_us is None else from_micros(nudge.until_us),
                promise=promise_type(it, memory) if isinstance(it, promises.Promise) else None,
                habit=habit_type(it, memory, zone) if isinstance(it, habits.Habit) else None,
            )

        found = await nudges_at(view.snapshot, zone)
        return [nudge_type(each) for each in found if states is None or each.nudge.state in states][:size]

    @resolver
    async def nudge_settings(self) -> NudgeSettings:
        """The owner's choices, or else the defaults."""
        snapshot = self.view.snapshot
        last = await last_of(snapshot, Manners)
        position, manners = (last.position, last.payload) if last else (0, Manners())
        [label] = await labels_at(snapshot, [position])
        owner = owner_in(label)
        return NudgeSettings(
            quiet_from=manners.quiet_from,
            quiet_until=manners.quiet_until,
            cooldown_minutes=manners.cooldown_minutes,
            daily_cap=manners.daily_cap,
            scopes=list(owner.scopes) if label or manners.scopes is None else [],
            speaker=owner.speaker,
        )
