"""How Claude Code's own ids become ours, alike for its transcripts, its hooks and its telemetry.

These derivations are part of the stored format.
"""

from mindscape.domain.glimpses import long_id, short_id

SERVICE = "claude-code"
PROVIDER = "anthropic"

_MOMENT_NS = 10 * 10**9


def trace_of(turn: str) -> str:
    """`turn` is the prompt's id, or in older transcripts the uuid of the turn's first line."""
    return long_id(SERVICE, "turn", turn)


def root_of(turn: str) -> str:
    """The span of a turn's prompt. It is also an alias of that prompt's call, and a hook's name for it."""
    return short_id(SERVICE, "turn", turn)


def line_call(uuid: str) -> str:
    return short_id(SERVICE, "line", uuid)


def tool_call(tool_use_id: str) -> str:
    return short_id(SERVICE, "tool", tool_use_id)


def message_call(message_id: str) -> str:
    return short_id(SERVICE, "message", message_id)


def request_alias(request_id: str) -> str:
    """Telemetry knows a model call only by this."""
    return short_id(SERVICE, "request", request_id)


def subagent_call(run_id: str, agent_id: str) -> str:
    return short_id(SERVICE, "subagent", run_id, agent_id)


def moment_alias(run_id: str, at_ns: int) -> str:
    """For a witness that knows only when a turn began: the same for ten seconds at a time."""
    return short_id(SERVICE, "moment", run_id, str(at_ns // _MOMENT_NS))
