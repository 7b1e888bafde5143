"""Ruling on a coding agent's tool calls. Only one that a rule speaks of becomes an action."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from mindscape.application.control import actions
from mindscape.application.control.covering import Loaded
from mindscape.application.control.rulings import ruling_on
from mindscape.application.control.trust import load_trust
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.control.actions import Action, ActionBegun, ActionDecided
from mindscape.domain.control.policy.rulebook import action_of_tool
from mindscape.domain.control.requests import LONGEST_REASON, Request, digest_of
from mindscape.domain.control.rulings import Deed, Ruling
from mindscape.domain.control.tool_calls import (
    CallEnd,
    Hold,
    Permission,
    Reply,
    ToolCall,
    is_gated,
    is_restrained,
    joined,
    judge_without_tier,
    reply_to,
)
from mindscape.domain.control.trust import Trust, not_before
from mindscape.domain.control.unmasking import unmasked
from mindscape.domain.control.verdicts import Judgement, Verdict, judge
from mindscape.domain.errors import NotFound, Refused, Unavailable
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import SECOND, to_micros
from mindscape.domain.masking import mask

_TWINS_WITHIN = 10 * SECOND
"""The user's settings and a project's may each have the hook, and then both ask about one call."""


@dataclass(frozen=True)
class Case:
    """What the rules say of a call, before anything is recorded."""

    call: ToolCall
    deed: Deed
    ruling: Ruling
    trial: tuple[Trust, Judgement] | None
    """None where no rule speaks."""

    @cached_property
    def reply(self) -> Reply:
        return reply_to(self.trial and self.trial[1], self.ruling)


def assess(workspace: Workspace, call: ToolCall, now: datetime) -> Case:
    with workspace.store.reading():
        return _assess(workspace, call, now)


def _assess(workspace: Workspace, call: ToolCall, now: datetime) -> Case:
    rulebook = workspace.policies().rulebook
    named = rulebook.class_of(call.agent, call.tool, call.arguments)
    deed = Deed(call.agent, named or action_of_tool(call.tool), call.arguments, None, call.run_id, call.tool)
    ruling = ruling_on(workspace, deed, now, rulebook)
    if call.subagent is not None:
        ruling = joined(ruling, ruling_on(workspace, replace(deed, agent=call.subagent), now, rulebook))
    is_under_trust = named is not None or is_gated(ruling)
    if not is_under_trust and not is_restrained(ruling):
        return Case(call, deed, ruling, None)
    trust = load_trust(workspace, deed.agent, deed.action, ruling.terms)
    return Case(call, deed, ruling, (trust, (judge if is_under_trust else judge_without_tier)(trust, ruling)))


def enter_case(workspace: Workspace, case: Case, sender: Principal, now: datetime, hold: int) -> Reply:
    """Makes the call an action, and uses a permission up. One that must wait needs seconds to `hold`."""
    call, reply, is_stale = case.call, case.reply, False
    id = actions.id_for_key(workspace, call.agent, call.key) if call.key else uuid4()

    def decision() -> list[Event[Any]]:
        nonlocal case, reply, is_stale
        # Nearly every call is new. If this one is not, saving it fails, and the next attempt looks.
        looks = is_stale or case.reply.waits
        case, is_stale = assess(workspace, call, now) if is_stale else case, True
        if looks and (earlier := _known(workspace, id, sender)):
            reply = _follow(workspace, case, earlier, sender, now)
            return []
        reply = case.reply
        if case.trial is None or (reply.waits and not hold):
            return []
        trust, judged = case.trial
        request = Request(case.deed, call.purpose, call.key, hold or None, call.trace_id).checked()
        cause = not_before(Cause(sender.actor, now), trust.last_us)
        digest, wait = digest_of(workspace.store.key, call.arguments), case.ruling.terms.expires_in_seconds
        requested = request.event(id, digest, judged, wait, cause)
        events = [*trust.start(str(id), cause), requested]
        if judged.verdict is Verdict.PENDING:
            reply = replace(reply, hold=Hold(str(id), requested.payload.expires_us))
        if judged.verdict is Verdict.ALLOWED:
            events.append(Action(requested.payload, cause.actor, 1, to_micros(cause.at)).begin(None, cause))
        return events

    try:
        workspace.decide_all(decision)
    except (Refused, Unavailable, RecursionError) as error:
        # What cannot be recorded is still denied, and is never allowed.
        if case.reply.permission is Permission.DENY:
            return case.reply
        why = "Its arguments are nested too deeply." if isinstance(error, RecursionError) else error
        return Reply(Permission.ASK, f"The call could not be recorded. {why}")
    return reply


def look_again(
    workspace: Workspace, call: ToolCall, id: str, sender: Principal, now: datetime, *, last: bool
) -> Reply:
    """At a held call. It is withdrawn at the last look, and once the rules no longer have it wait."""
    case = assess(workspace, call, now)
    if last or not case.reply.waits:
        withdraw_call(workspace, id, sender, now)
    loaded = actions.load_action(workspace, id, sender)
    if loaded.action.decision is None and not case.reply.waits:
        is_denied = case.reply.permission is Permission.DENY
        return case.reply if is_denied else Reply(warnings=case.reply.warnings)
    return _follow(workspace, case, loaded, sender, now)


def withdraw_call(workspace: Workspace, id: str, sender: Principal, now: datetime) -> None:
    """A decision that came first stands."""
    with suppress(Refused):
        actions.withdraw_action(workspace, id, sender, now)


def report_end(workspace: Workspace, end: CallEnd, sender: Principal, now: datetime) -> None:
    """Only of a call that ran on Mindscape's permission."""
    loaded = _known(workspace, actions.id_for_key(workspace, end.agent, end.key), sender)
    if loaded is None or loaded.action.request.tool is None or not loaded.action.used:
        return
    # Masked first, since a cut could take a secret out of its shape.
    detail = end.failure and mask(end.failure)[: LONGEST_REASON // 2]
    with suppress(Refused):
        actions.report_outcome(workspace, loaded.action.request.id, end.failure is None, detail, sender, now)


def _known(workspace: Workspace, id: UUID, sender: Principal) -> Loaded | None:
    try:
        return actions.load_action(workspace, str(id), sender)
    except NotFound:
        return None


def _follow(workspace: Workspace, case: Case, loaded: Loaded, sender: Principal, now: datetime) -> Reply:
    """The reply for a call that is an action already."""
    action, call, fresh = loaded.action, case.call, case.reply
    request, verdict = action.request, action.verdict(to_micros(now))

    def saying(permission: Permission, *words: str | None) -> Reply:
        return Reply(permission, " ".join(filter(None, words)), fresh.warnings)

    if fresh.permission is Permission.DENY:
        return fresh
    if (request.tool, request.digest) != (call.tool, digest_of(workspace.store.key, call.arguments)):
        return saying(Permission.ASK, "Another call had this one's id.")
    if verdict is Verdict.PENDING and request.expires_us is not None:
        return replace(
            saying(Permission.ASK, fresh.reason), waits=True, hold=Hold(request.id, request.expires_us)
        )
    if verdict is Verdict.EXPIRED:
        return saying(Permission.ASK, "Nobody decided in time.", fresh.reason)
    note = next((event.label for event in loaded.events if isinstance(event.payload, ActionDecided)), None)
    if verdict is not Verdict.ALLOWED:
        why = "The owner rejected this call." if action.decision else "This call was refused before."
        return saying(Permission.DENY, why, note)
    try:
        edits = _edits(workspace, call, loaded, now)
        reply = replace(saying(Permission.ALLOW, "The owner approved this call.", note), arguments=edits)
    except Refused as refusal:
        reply = saying(Permission.DENY, "The owner approved an edit that cannot be run.", str(refusal), note)
    try:
        actions.begin_action(workspace, request.id, None, sender, now)
    except Refused as refusal:
        if reply.permission is Permission.DENY:
            return reply
        after = actions.load_action(workspace, request.id, sender)
        if not after.action.used:
            return saying(Permission.DENY, str(refusal))
        return Reply() if _was_just_begun(after, now) else saying(Permission.ASK, str(refusal))
    return reply if action.decision else fresh


def _edits(workspace: Workspace, call: ToolCall, loaded: Loaded, now: datetime) -> dict[str, Any] | None:
    if loaded.action.digest == loaded.action.request.digest:
        return None
    edited = loaded.deed.arguments
    if digest_of(workspace.store.key, edited) != loaded.action.digest:
        raise Refused("It has been erased.")
    if not isinstance(edited, dict):
        raise Refused("A tool's input is an object.")
    restored: dict[str, Any] = unmasked(edited, call.arguments)
    # The gates have seen the edit only with its masks.
    case = assess(workspace, replace(call, arguments=restored), now)
    if case.trial and case.trial[1].verdict is Verdict.DENIED:
        raise Refused(case.reply.reason)
    return restored


def _was_just_begun(loaded: Loaded, now: datetime) -> bool:
    last = loaded.events[-1]
    is_recent = to_micros(now) - to_micros(last.occurred_at) < _TWINS_WITHIN
    return isinstance(last.payload, ActionBegun) and is_recent
