"""An agent's request, checked and made into the first event of an action."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct

from mindscape.domain.control.rulings import LONGEST_WAIT, Deed, Effect, Ground
from mindscape.domain.control.tiers import Tier
from mindscape.domain.control.verdicts import Judgement, Verdict
from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import Cause, Event, Payload
from mindscape.domain.instants import SECOND, to_micros
from mindscape.domain.masking import lasting_name, mask
from mindscape.domain.steps import checked_id
from mindscape.domain.text import checked_name, storable, storable_value
from mindscape.domain.workspaces import keyed_id

LONGEST_REASON = 10_000
_DEAREST = 10**9


class Finding(Struct, frozen=True, omit_defaults=True):
    """A reason without its words."""

    ground: Ground
    effect: Effect
    rule: str | None = None


class ActionRequested(Payload, frozen=True):
    """Its label is `Grounds`, and its body the arguments with secrets masked."""

    topic = "action.requested"

    id: str
    agent: str
    action: str
    digest: str
    verdict: Verdict
    tier: Tier
    findings: tuple[Finding, ...] = ()
    told: bool = False
    earned: bool = False
    expires_us: int | None = None
    """Only while it is pending."""
    cost: Decimal | None = None
    run_id: str | None = None
    trace_id: str | None = None
    tool: str | None = None


class Grounds(Struct, frozen=True, omit_defaults=True):
    reason: str | None = None
    """The agent's."""
    messages: tuple[str, ...] = ()
    """One for each finding."""


@dataclass(frozen=True)
class Request:
    deed: Deed
    reason: str | None = None
    key: str | None = None
    expires_in_seconds: int | None = None
    trace_id: str | None = None
    sources: tuple[int, ...] = ()
    """Messages that its arguments quote. It is as guarded as they are, and is erased with them."""

    def checked(self) -> "Request":
        deed, wait = self.deed, self.expires_in_seconds
        if wait is not None and not 0 < wait <= LONGEST_WAIT:
            raise Refused(f"Give 1 to {LONGEST_WAIT:,} seconds.", field="expires_in_seconds")
        if deed.cost is not None and not 0 <= deed.cost <= _DEAREST:
            raise Refused(f"Give a cost from 0 to {_DEAREST:,} dollars.", field="cost_usd")
        deed = Deed(
            checked_name(deed.agent, "agent"),
            checked_class(deed.action),
            deed.arguments,
            deed.cost,
            None if deed.run_id is None else checked_name(deed.run_id, "run_id"),
            deed.tool,
        )
        trace_id = checked_id(self.trace_id, 32, "trace_id")
        return Request(deed, checked_reason(self.reason), self.key or None, wait, trace_id, self.sources)

    def event(self, id: UUID, digest: str, judged: Judgement, wait: int, cause: Cause) -> Event[Any]:
        """The agent may wait for less time than the policy allows, never for more."""
        deed, wait = self.deed, min(wait, self.expires_in_seconds or wait)
        requested = ActionRequested(
            str(id),
            deed.agent,
            deed.action,
            digest,
            judged.verdict,
            judged.tier,
            tuple(Finding(reason.ground, reason.effect, reason.rule) for reason in judged.reasons),
            judged.told,
            judged.earned,
            to_micros(cause.at) + wait * SECOND if judged.verdict is Verdict.PENDING else None,
            deed.cost,
            deed.run_id,
            self.trace_id,
            deed.tool,
        )
        grounds = Grounds(self.reason, tuple(mask(storable(reason.message)) for reason in judged.reasons))
        label = msgspec.json.encode(grounds).decode()
        return Event(id, 1, requested, cause.at, cause.actor, self.sources, label, kept(deed.arguments))


def checked_class(action: str) -> str:
    return lasting_name(action, "action", " Name a class of action, such as email.send.")


def checked_reason(reason: str | None, field: str = "reason") -> str | None:
    if reason is not None and len(reason) > LONGEST_REASON:
        raise LimitExceeded(f"Give at most {LONGEST_REASON:,} characters.", field=field)
    return mask(storable(reason.strip())) or None if reason else None


def digest_of(key: bytes, arguments: Any) -> str:
    """Of the arguments as they were sent, secrets and all. The order of keys does not count."""
    try:
        return keyed_id(key, "arguments", json.dumps(_plain(arguments), sort_keys=True, allow_nan=False))
    except ValueError:
        raise Refused("JSON has no infinite number and no NaN.", field="arguments") from None


def kept(arguments: Any) -> str:
    return json.dumps(mask(storable_value(arguments)), ensure_ascii=False, separators=(",", ":"))


def _plain(value: Any) -> Any:
    """A browser sends 5.0 back as 5."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
