"""An action as the server tells of it, and each way in which it may not go ahead."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeVar, get_args

from mindscape_client.errors import MindscapeError

T = TypeVar("T")

Verdict = Literal["allowed", "pending", "suggested", "denied", "withheld", "expired"]

FIELDS = """id agent action verdict tier reasons { message } arguments requestedArguments edited withdrawn
    requestedAt expiresAt usedAt decision { reason }"""

_VERDICTS: dict[str, Verdict] = {verdict.upper(): verdict for verdict in get_args(Verdict)}


@dataclass(frozen=True)
class Action:
    """As it stood when it was read. Its `id` is all that another process needs."""

    id: str
    agent: str
    action: str
    verdict: Verdict
    tier: str
    reasons: tuple[str, ...]
    """For the first verdict. The one that settled it comes first."""
    owner_said: str | None
    arguments: Any
    """The owner's after an edit. Secrets are masked."""
    requested_arguments: Any
    decided: bool
    edited: bool
    withdrawn: bool
    used: bool
    requested_at: datetime
    expires_at: datetime | None

    @property
    def refusal(self) -> NotAllowed | None:
        """Why it cannot be used now; None if nothing that is known stands against it."""
        why = " ".join(self.reasons)
        match self.verdict:
            case "allowed":
                return self.refuse(AlreadyUsed, "has been used. Ask again.") if self.used else None
            case "pending":
                return self.refuse(Pending, f"waits for the owner. {why}")
            case "denied" if self.decided:
                return self.refuse(Rejected, "was rejected.")
            case "denied":
                return self.refuse(Blocked, f"was denied. {why}")
            case "suggested":
                return self.refuse(Suggested, f"was only suggested to the owner. {why}")
            case "withheld":
                return self.refuse(Withheld, f"was withheld. {why}")
            case "expired":
                ended = "was withdrawn" if self.withdrawn else "expired"
                return self.refuse(Expired, f"{ended} before the owner decided.")

    def refuse(self, kind: type[NotAllowed], why: str) -> NotAllowed:
        words = f" The owner said: {self.owner_said}" if self.owner_said else ""
        return kind(f"The request for {self.action} {why}{words}", self)


class NotAllowed(MindscapeError):
    """The body did not run. The message is fit to hand to a model."""

    def __init__(self, message: str, action: Action | None = None) -> None:
        super().__init__(message, "NOT_ALLOWED")
        self.action = action
        self.verdict = action.verdict if action else None
        self.reasons = action.reasons if action else ()
        self.owner_said = action.owner_said if action else None


class Rejected(NotAllowed):
    """The owner said no."""


class Blocked(NotAllowed):
    """The policy denies it, or the permission no longer holds, or it covers other arguments."""


class Withheld(NotAllowed):
    """At T0 an agent only observes."""


class Suggested(NotAllowed):
    """At T1 an agent does not wait. The owner may still approve."""


class Pending(NotAllowed):
    """The owner has yet to decide."""


class Expired(NotAllowed):
    """Nobody decided in time."""


class AlreadyUsed(NotAllowed):
    """A permission serves once."""


class Edited(NotAllowed):
    """The owner approved other arguments, which this code cannot take. The permission is still unused."""


class Unanswered(NotAllowed):
    """The server is away, or what answered is not Mindscape."""


def read_action(told: Any) -> Action:
    """Raises on whatever is not just as Mindscape says it."""
    decision, expiry = told["decision"], told["expiresAt"]
    return Action(
        id=_typed(told["id"], str),
        agent=_typed(told["agent"], str),
        action=_typed(told["action"], str),
        verdict=_VERDICTS[told["verdict"]],
        tier=_typed(told["tier"], str),
        reasons=tuple(_typed(reason["message"], str) for reason in told["reasons"]),
        owner_said=None if decision is None else _typed(decision["reason"] or "", str) or None,
        arguments=told["arguments"],
        requested_arguments=told["requestedArguments"],
        decided=decision is not None,
        edited=_typed(told["edited"], bool),
        withdrawn=_typed(told["withdrawn"], bool),
        used=told["usedAt"] is not None,
        requested_at=datetime.fromisoformat(told["requestedAt"]),
        expires_at=None if expiry is None else datetime.fromisoformat(expiry),
    )


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"Expected {kind.__name__}.")
    return value
