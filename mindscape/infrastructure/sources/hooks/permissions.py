"""The tool calls in Claude Code's hooks, and replies in the form that it takes them."""

from typing import Any

from mindscape.domain.control.tool_calls import CallEnd, Permission, Reply, ToolCall
from mindscape.domain.masking import mask
from mindscape.domain.text import MAX_NAME, storable
from mindscape.infrastructure.sources.transcripts.claude_code.ids import SERVICE
from mindscape.infrastructure.sources.transcripts.reading import Record, as_text, text_in

BEFORE_CALL = "PreToolUse"

_USERS_OWN = ("The user doesn't want to ", "User rejected tool use", "[Request interrupted by user")
_LONGEST_TEXT = 4000


def agent_of(bound_agent: str | None) -> str:
    return bound_agent or SERVICE


def call_in(hook: Record, agent: str, trace_id: str | None) -> ToolCall:
    given = hook.get("tool_input")
    subagent = _name_in(hook, "agent_type") if text_in(hook, "agent_id") else None
    words = [subagent and f"Through its subagent {subagent}.", text_in(given, "description")]
    return ToolCall(
        agent,
        _name_in(hook, "tool_name") or "tool",
        given,
        _name_in(hook, "session_id") or "",
        _name_in(hook, "tool_use_id"),
        subagent,
        mask(" ".join(filter(None, words)))[:_LONGEST_TEXT] or None,
        trace_id,
    )


def end_in(hook: Record, agent: str) -> CallEnd | None:
    """None also for a call that the user stopped, which says nothing of the agent."""
    event, key = hook.get("hook_event_name"), _name_in(hook, "tool_use_id")
    if key is None or event not in ("PostToolUse", "PostToolUseFailure"):
        return None
    if event == "PostToolUse":
        return CallEnd(agent, key, None)
    error = as_text(hook.get("error")) or "It failed."
    is_stopped = hook.get("is_interrupt") is True or error.removeprefix("Error: ").startswith(_USERS_OWN)
    return None if is_stopped else CallEnd(agent, key, error)


def sequel_of(hook: Record, reply: Reply) -> Record | None:
    """The hook that would tell of this reply. Claude Code sends none for a hook's denial or wait."""
    if reply.permission is Permission.DENY:
        return {**hook, "hook_event_name": "PermissionDenied", "reason": _said(reply.reason)}
    return {**hook, "hook_event_name": "PermissionRequest"} if reply.hold else None


def as_output(reply: Reply) -> dict[str, Any]:
    specific: dict[str, Any] = {}
    context = list(reply.warnings)
    if reply.permission is not None:
        specific = {"permissionDecision": reply.permission, "permissionDecisionReason": _said(reply.reason)}
    if reply.arguments is not None:
        specific["updatedInput"] = reply.arguments
        # Claude is not shown the reason for an `allow`.
        context.append(f"{reply.reason} It runs with the owner's edit: {as_text(mask(reply.arguments))}")
    if context:
        specific["additionalContext"] = _said(" ".join(context))
    output: dict[str, Any] = {"systemMessage": _said(" ".join(reply.warnings))} if reply.warnings else {}
    return output | ({"hookSpecificOutput": {"hookEventName": BEFORE_CALL, **specific}} if specific else {})


def _said(words: str) -> str:
    return storable(f"Mindscape: {words}"[:_LONGEST_TEXT])


def _name_in(hook: Record, key: str) -> str | None:
    return storable((text_in(hook, key) or "")[:MAX_NAME]) or None
