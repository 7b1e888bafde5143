"""A coding agent's tool call, which its hook asks about, and what the hook is told."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from mindscape.domain.control.rulings import Effect, Ground, Reason, Ruling, Terms
from mindscape.domain.control.tiers import Tier
from mindscape.domain.control.trust import Standing, Trust
from mindscape.domain.control.verdicts import Judgement, Verdict, judge

LONGEST_HOLD = 3600
"""In seconds."""

_RESTRAINTS = (Effect.BLOCK, Effect.ASK)
_REFUSALS = {
    Verdict.DENIED: "Do not try to reach the same end in another way.",
    Verdict.SUGGESTED: "The call was passed to the owner as a suggestion. Go on without it.",
    Verdict.WITHHELD: "The owner can see what you would have done. Go on without it.",
}


@dataclass(frozen=True)
class ToolCall:
    agent: str
    tool: str
    arguments: Any
    run_id: str
    key: str | None
    """The coding agent's own id for it."""
    subagent: str | None = None
    """It acts on its parent's trust, since whoever defines a subagent may give it any name."""
    purpose: str | None = None
    trace_id: str | None = None


@dataclass(frozen=True)
class CallEnd:
    agent: str
    key: str
    failure: str | None


class Permission(StrEnum):
    ALLOW = "allow"
    DENY = "deny"
    ASK = "ask"


@dataclass(frozen=True)
class Hold:
    action_id: str
    expires_us: int


@dataclass(frozen=True)
class Reply:
    permission: Permission | None = None
    """None leaves the call to the coding agent's own rules."""
    reason: str = ""
    warnings: tuple[str, ...] = ()
    arguments: Any = None
    """To be used in place of the agent's."""
    waits: bool = False
    """The owner may yet decide. The rest is what to say if the call cannot wait for that."""
    hold: Hold | None = None


def joined(ruling: Ruling, subagents: Ruling) -> Ruling:
    """What restrains a subagent by its own name holds too. What allows it by that name does not."""
    more = [reason for reason in subagents.reasons if reason.effect in (*_RESTRAINTS, Effect.WARN)]
    return replace(ruling, reasons=tuple(dict.fromkeys([*ruling.reasons, *more])))


def is_gated(ruling: Ruling) -> bool:
    """A soft gate only warns, so it brings no call under trust."""
    return any(each.ground is Ground.GATE and each.effect is not Effect.WARN for each in ruling.reasons)


def is_restrained(ruling: Ruling) -> bool:
    return any(reason.effect in _RESTRAINTS for reason in ruling.reasons)


def judge_without_tier(trust: Trust, ruling: Ruling) -> Judgement:
    """For a call that only a pause or a budget speaks of."""
    return judge(replace(trust, terms=Terms(), standing=Standing(Tier.T2)), ruling)


def reply_to(judged: Judgement | None, ruling: Ruling) -> Reply:
    """Before the owner has said anything of this call."""
    warnings = tuple(_worded(reason) for reason in ruling.reasons if reason.effect is Effect.WARN)
    if judged is None:
        return Reply(warnings=warnings)
    why = " ".join(_worded(reason) for reason in judged.reasons if reason.effect is not Effect.WARN)
    if judged.verdict is Verdict.ALLOWED:
        return Reply(Permission.ALLOW if judged.earned else None, why, warnings)
    if judged.verdict is Verdict.PENDING:
        return Reply(Permission.ASK, why, warnings, waits=True)
    return Reply(Permission.DENY, f"{why} {_REFUSALS[judged.verdict]}", warnings)


def _worded(reason: Reason) -> str:
    is_named = reason.rule is None or f"{reason.ground} {reason.rule} " in reason.message
    return reason.message if is_named else f"{reason.message} ({reason.ground} {reason.rule})"
