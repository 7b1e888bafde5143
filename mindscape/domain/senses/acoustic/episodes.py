"""What the Acoustic Monitor has heard. An alarm that goes on is one episode."""

from enum import StrEnum
from uuid import UUID

from mindscape.domain.events import Payload, stream_id
from mindscape.domain.instants import MINUTE

QUIET = 5 * MINUTE
"""This long without it ends an episode."""

STALE = 15 * MINUTE
"""Nobody is alerted to what is older."""

_NOTED_EVERY = MINUTE // 2


class Emergency(StrEnum):
    SMOKE_ALARM = "smoke_alarm"
    CALL_FOR_HELP = "call_for_help"

    @property
    def words(self) -> str:
        return "a smoke alarm" if self is Emergency.SMOKE_ALARM else "a call for help"

    @property
    def stream(self) -> UUID:
        return stream_id("emergency", self)


class EmergencyHeard(Payload, frozen=True):
    topic = "emergency.heard"

    kind: Emergency
    at: int
    """When it sounded, in microseconds."""
    begins: bool = False
    """It is the first of an episode."""


def heard(kind: Emergency, at: int, last: EmergencyHeard | None) -> EmergencyHeard | None:
    """None if the log knows enough. So an utterance that comes again, with its conversation, is no news."""
    if last is None or at - last.at > QUIET:
        return EmergencyHeard(kind, at, begins=True)
    return EmergencyHeard(kind, at) if at - last.at >= _NOTED_EVERY else None
