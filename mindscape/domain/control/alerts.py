"""What the owner is notified of. The log keeps what was sent, so that a restart repeats nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from mindscape.domain.events import Payload, stream_id

MOST_LINES = 10


class AlertKind(StrEnum):
    APPROVALS = "approvals"
    BRIEFING = "briefing"
    SETPOINTS = "setpoints"
    SPENDING = "spending"
    SILENCE = "silence"
    PROJECTIONS = "projections"
    NUDGES = "nudges"
    EMERGENCIES = "emergencies"


class AlertsNoted(Payload, frozen=True):
    """The latest of each kind stands."""

    topic = "alerts.noted"

    kind: AlertKind
    seen: int
    """The position that was looked at."""
    standing: tuple[str, ...] = ()
    """The subjects that the owner knows of. One that leaves and comes back is news again."""
    sent: int = 0
    """How many of them were news."""


@dataclass(frozen=True)
class Alert:
    subject: str
    line: str


def alerts_id(kind: AlertKind) -> UUID:
    return stream_id("alerts", kind)


def message_of(alerts: Sequence[Alert], link: str, most: int = MOST_LINES) -> str:
    lines = [_inert(alert.line) for alert in alerts[:most]]
    if len(alerts) > most:
        lines.append(f"And {len(alerts) - most} more.")
    return "\n".join([*lines, link])


def _inert(line: str) -> str:
    """Agents choose their names. Chat services would take `@everyone`, `<!here>` or `[a](b)` as markup."""
    line = (
        " ".join(line.split()).replace("@", "@\N{ZERO WIDTH SPACE}").replace("://", ":\N{ZERO WIDTH SPACE}//")
    )
    return re.sub(r"<(?![= ])", "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}", line).replace("](", "] (")
