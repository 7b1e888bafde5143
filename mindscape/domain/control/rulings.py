"""What an agent wants to do, and what the owner's standing orders say of it before trust is consulted."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from mindscape.domain.control.tiers import Tier

LONGEST_WAIT = 30 * 24 * 3600


@dataclass(frozen=True)
class Deed:
    agent: str
    action: str
    arguments: Any = None
    """A JSON value."""
    cost: Decimal | None = None
    """In US dollars, as the agent declares it."""
    run_id: str | None = None
    tool: str | None = None
    """Of a coding agent's call, which a hook asks about."""


class Ground(StrEnum):
    GATE = "gate"
    BUDGET = "budget"
    PAUSE = "pause"
    ESCALATION = "escalation"
    CEILING = "ceiling"
    TIER = "tier"


class Effect(StrEnum):
    BLOCK = "block"
    ASK = "ask"
    WARN = "warn"
    ALLOW = "allow"
    EXPLAIN = "explain"


@dataclass(frozen=True)
class Reason:
    ground: Ground
    effect: Effect
    message: str
    rule: str | None = None
    """The id of the gate or the budget."""


@dataclass(frozen=True)
class Terms:
    """What holds for one agent and one class of action, whatever the arguments."""

    start: Tier = Tier.T2
    ceiling: Tier = Tier.T4
    retries: int = 2
    expires_in_seconds: int = 24 * 3600


@dataclass(frozen=True)
class Ruling:
    terms: Terms = Terms()
    reasons: tuple[Reason, ...] = ()
