"""The route to which Claude Code's hooks are sent."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
from litestar import MediaType, Request, Response, post
from litestar.datastructures import State
from litestar.response import Stream

from mindscape.application.clock import now
from mindscape.application.control.enforcing import report_end
from mindscape.application.memory.briefing import Briefer
from mindscape.application.testimony import record_testimony
from mindscape.domain.access import Principal, Right
from mindscape.domain.control.tool_calls import LONGEST_HOLD, Reply
from mindscape.domain.errors import Refused
from mindscape.domain.spans import SpanKind
from mindscape.domain.testimony import Glimpse
from mindscape.domain.text import storable_value
from mindscape.entrypoints.http.enforcer import Asking, Enforcer
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import read_body
from mindscape.infrastructure.sources.hooks import permissions
from mindscape.infrastructure.sources.hooks.claude_code import read_hook
from mindscape.infrastructure.sources.otlp.json import parse_json

HookRequest = Request[Any, Any, Any]

_LONGEST_WAIT_MS = 30_000
_TOO_DEEP = "The body is nested too deeply."
# JSON may start with spaces. By them a sender tells a server that holds its call from one that hangs.
_HEARTBEAT = b" " * 8
_BEAT_SECONDS = 1.0
_HEAD_START = 0.05


def _number(request: HookRequest, name: str, most: int, meaning: str) -> int | None:
    asked = request.query_params.get(name)
    if asked is not None and not (asked.isdecimal() and len(asked) < 10):
        raise Refused(f"`{name}` is how many {meaning}.")
    return None if asked is None else min(int(asked), most)


def _parsed(body: bytes) -> dict[str, Any]:
    try:
        hook = parse_json(body)
    except RecursionError:
        raise Refused(_TOO_DEEP) from None
    except ValueError as error:
        raise Refused(f"The body is not JSON: {error}.") from None
    if not isinstance(hook, dict):
        raise Refused("A hook is a JSON object, with `hook_event_name` and `session_id`.")
    return hook


def _glimpses(intake: Intake, sender: Principal, hook: dict[str, Any], now_ns: int) -> list[Glimpse]:
    try:
        return read_hook(hook, intake.sessions, sender.workspace, now_ns)
    except RecursionError:
        raise Refused(_TOO_DEEP) from None


def _record(intake: Intake, sender: Principal, glimpses: list[Glimpse]) -> None:
    services = intake.services
    if glimpses:
        workspace = services.workspaces.get(sender.workspace)
        done = record_testimony(workspace, services.rates, glimpses, sender, services.settings.max_nesting)
        services.tally.ingest(sender.workspace, done.added, done.known, len(done.refusals))


def _as_agent(sender: Principal) -> Principal:
    """Two connections of one agent have a token each, and must know each other's calls."""
    return replace(sender, agent=permissions.agent_of(sender.agent))


def _take(intake: Intake, sender: Principal, hook: dict[str, Any], now_ns: int) -> list[Glimpse]:
    glimpses = _glimpses(intake, sender, hook, now_ns)
    _record(intake, sender, glimpses)
    if end := permissions.end_in(hook, permissions.agent_of(sender.agent)):
        report_end(intake.services.workspaces.get(sender.workspace), end, _as_agent(sender), now())
    return glimpses


def _encoded(reply: Reply) -> bytes:
    return msgspec.json.encode(storable_value(permissions.as_output(reply)))


async def _until_gone(request: HookRequest) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _record_after(
    answered: asyncio.Task[None], intake: Intake, sender: Principal, glimpses: list[Glimpse]
) -> None:
    """Its thread would take the interpreter from the answer. A held call's answer is not waited for."""
    await asyncio.wait([answered], timeout=_HEAD_START)
    await intake.hooks.run(partial(_record, intake, sender, glimpses))


async def _beating(held: asyncio.Task[Reply]) -> AsyncIterator[bytes]:
    while not held.done():
        yield _HEARTBEAT
        await asyncio.wait([held], timeout=_BEAT_SECONDS)
    yield _encoded(held.result())


async def _verdict(
    request: HookRequest, state: State, sender: Principal, hook: dict[str, Any], seconds: int, now_ns: int
) -> Response[Any]:
    intake: Intake = state.intake
    enforcer: Enforcer = state.enforcer
    sender.require(Right.ACT)
    glimpses = _glimpses(intake, sender, hook, now_ns)
    trace_id = glimpses[-1].span.trace_id if glimpses else None
    call = permissions.call_in(hook, permissions.agent_of(sender.agent), trace_id)
    asking = Asking(call, _as_agent(sender), seconds, partial(intake.sender, request.headers))
    # It ends with the response, if the connection does not drop first.
    asking.departure = asyncio.create_task(_until_gone(request))
    asking.departure.add_done_callback(lambda _: asking.abandon())
    try:
        reply = await enforcer.rule(asking)
        if not asking.is_abandoned and (sequel := permissions.sequel_of(hook, reply)):
            glimpses += _glimpses(intake, sender, sequel, time.time_ns())
    finally:
        enforcer.record_afterwards(_record_after(asking.departure, intake, sender, glimpses))
    if reply.hold and seconds:
        return Stream(_beating(enforcer.hold(asking, reply, reply.hold)), media_type=MediaType.JSON)
    return Response(_encoded(reply), media_type=MediaType.JSON, status_code=202 if reply.waits else 200)


async def _briefing(
    briefer: Briefer, sender: Principal, hook: dict[str, Any], glimpses: list[Glimpse], seconds: float
) -> dict[str, Any]:
    event, folder = hook.get("hook_event_name"), hook.get("cwd")
    if event == "SessionStart" and isinstance(folder, str):
        briefer.expect(sender, folder)
    is_prompt = event == "UserPromptSubmit" and glimpses and glimpses[-1].span.kind is SpanKind.PROMPT
    if is_prompt and (brief := await briefer.brief(sender, glimpses[-1], seconds)):
        return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": brief}}
    return {}


@post("/v1/hooks/claude-code", status_code=200, request_max_body_size=None)
async def take_hook(request: HookRequest, state: State) -> Response[Any]:
    """`{}` is no opinion. 202 says that the call would be held, if it were sent with `hold`."""
    now_ns = time.time_ns()
    intake: Intake = state.intake
    sender = await intake.sender(request.headers)
    patience = _number(request, "brief", _LONGEST_WAIT_MS, "milliseconds a brief may take, such as 750")
    seconds = _number(request, "hold", LONGEST_HOLD, "seconds a call may wait for the owner, such as 120")
    body = await read_body(request, intake.services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")
    hook = _parsed(body)
    if hook.get("hook_event_name") == permissions.BEFORE_CALL and "late" not in request.query_params:
        return await _verdict(request, state, sender, hook, seconds or 0, now_ns)
    intake.hooks.require_room()
    await state.enforcer.recorded()
    glimpses = await intake.hooks.run(partial(_take, intake, sender, hook, now_ns))
    if patience is None:
        return Response({})
    left = patience / 1000 - (time.time_ns() - now_ns) / 10**9
    return Response(await _briefing(state.briefer, sender, hook, glimpses, left))
