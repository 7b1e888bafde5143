"""The owner's notes on her habits and promises. The real Nudge Engine makes nudges and ghosts of them."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from mindscape.application.control.trust import set_tier
from mindscape.application.morning.commands import set_manners
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.tiers import Tier
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import Message
from mindscape.domain.morning.manners import MANNERS_ID
from mindscape.domain.morning.nudges import ENGINE, NUDGING
from mindscape.entrypoints.sample.household import OWNER

_NOTES: tuple[tuple[tuple[int, ...], time, str], ...] = (
    ((12,), time(7), "I go for a walk every morning. I practise the piano every evening."),
    (tuple(range(12, 0, -1)), time(7, 40), "Went for my morning walk."),
    ((11, 10, 9, 8, 7, 4, 3), time(21), "I practised the piano tonight."),
    ((1,), time(21, 30), "I'll call the plumbers tomorrow."),
    ((1,), time(21, 31), "I'll water the fig tomorrow."),
)
"""How many days ago, and at what time."""


def notes_to_self(now: datetime) -> Iterator[Message]:
    """They are keyed by their day, so a restart adds only those of the days since."""
    for days, clock, text in _NOTES:
        for ago in days:
            at = datetime.combine(now.date() - timedelta(days=ago), clock).astimezone()
            yield Message(text=text, speaker=OWNER, key=f"note {at:%F %R}", at=at)


def welcome_nudges(workspace: Workspace, at: datetime) -> None:
    """Without quiet hours, so that there is a nudge whenever someone looks."""
    if workspace.last_event(MANNERS_ID) is None:
        cause = Cause("owner", at)
        set_tier(workspace, ENGINE.name, NUDGING, Tier.T3, "I would rather be reminded than asked.", cause)
        set_manners(workspace, {"speaker": OWNER, "quiet_from": time(), "quiet_until": time()}, cause)
