"""The route to which Claude Code's hooks are sent."""

import time
from functools import partial
from typing import Any

from litestar import Request, post
from litestar.datastructures import State

from mindscape.application.memory.briefing import Briefer
from mindscape.application.testimony import record_testimony
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.spans import SpanKind
from mindscape.domain.testimony import Glimpse
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import read_body
from mindscape.infrastructure.sources.hooks.claude_code import read_hook
from mindscape.infrastructure.sources.otlp.json import parse_json

_LONGEST_WAIT_MS = 30_000


def _record(
    intake: Intake, sender: Principal, body: bytes, now_ns: int
) -> tuple[dict[str, Any], list[Glimpse]]:
    services = intake.services
    try:
        hook = parse_json(body)
        if not isinstance(hook, dict):
            raise Refused("A hook is a JSON object, with `hook_event_name` and `session_id`.")
        glimpses = read_hook(hook, intake.sessions, sender.workspace, now_ns)
    except RecursionError:
        raise Refused("The body is nested too deeply.") from None
    except ValueError as error:
        raise Refused(f"The body is not JSON: {error}.") from None
    if glimpses:
        workspace = services.workspaces.get(sender.workspace)
        record_testimony(workspace, services.rates, glimpses, sender, services.settings.max_nesting)
    return hook, glimpses


def _patience(asked: str | None) -> float | None:
    """In seconds, if a brief is asked for."""
    if asked is not None and not (asked.isdecimal() and len(asked) < 10):
        raise Refused("`brief` is how many milliseconds a brief may take, such as 750.")
    return None if asked is None else min(int(asked), _LONGEST_WAIT_MS) / 1000


@post("/v1/hooks/claude-code", status_code=200, request_max_body_size=None)
async def take_hook(request: Request[Any, Any, Any], state: State) -> dict[str, Any]:
    """`{}` is no opinion. `allow` would skip the user's own prompt for permission."""
    now_ns = time.time_ns()
    intake: Intake = state.intake
    sender = await intake.sender(request.headers)
    patience = _patience(request.query_params.get("brief"))
    intake.hooks.require_room()
    body = await read_body(request, intake.services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")
    hook, glimpses = await intake.hooks.run(partial(_record, intake, sender, body, now_ns))
    if patience is None:
        return {}
    briefer: Briefer = state.briefer
    event, folder = hook.get("hook_event_name"), hook.get("cwd")
    if event == "SessionStart" and isinstance(folder, str):
        briefer.expect(sender, folder)
    if event == "UserPromptSubmit" and glimpses and glimpses[-1].span.kind is SpanKind.PROMPT:
        left = patience - (time.time_ns() - now_ns) / 10**9
        if brief := await briefer.brief(sender, glimpses[-1], left):
            return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": brief}}
    return {}
