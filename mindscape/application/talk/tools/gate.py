"""A writing tool's way through the trust gate."""

import asyncio
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, TypeVar

import msgspec

from mindscape.application.clock import now
from mindscape.application.control.actions import (
    action_keyed,
    carry_out_action,
    load_action,
    request_action,
)
from mindscape.application.control.covering import Loaded
from mindscape.application.talk.question import Question
from mindscape.application.talk.toolbox import Outcome, Tool
from mindscape.application.talk.tools.work import Bench, Work, assistant_in
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.requests import Grounds, Request, digest_of
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.errors import Forbidden, Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.masking import mask
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.replies import ToolStatus
from mindscape.domain.text import storable_value
from mindscape.projections.consulted import consulted_so_far, unconsulted

A = TypeVar("A")

_ASKS = " It goes through the trust gate, and may have to wait for the owner's approval."


def gated(work: Work[A, Any]) -> Tool[A]:
    return Tool(work.tool, work.description + _ASKS, work.asked, partial(_use, work))


async def _use(work: Work[A, Any], question: Question, asked: A) -> Outcome:
    occasion = question.occasion
    workspace, services = occasion.workspace, occasion.services
    try:
        occasion.asker.require(work.right)
        filed, intent = await work.settle(question, asked)
        arguments = mask(storable_value(msgspec.to_builtins(filed)))
        whole = await services.reader.snapshot(assistant_in(workspace), None, None)
        bench = Bench(workspace, whole, services.settings.max_message_bytes)
        with unconsulted():
            # A rehearsal, so that the owner is never asked about something that could not be done.
            making = await work.plan(bench, msgspec.convert(arguments, work.filed))
            rehearsed = await asyncio.to_thread(making, Cause(ASSISTANT.name, now()))
        if not rehearsed.events:
            return Outcome(ToolStatus.DONE, rehearsed.detail)
        request = Request(
            Deed(ASSISTANT.name, work.action, arguments),
            f"It was asked to {intent}.",
            trace_id=occasion.place.turn,
            sources=tuple(sorted({occasion.place.message, *consulted_so_far()})),
        )
        loaded = await asyncio.to_thread(_file, workspace, request)
    except (Forbidden, Refused) as refusal:
        return Outcome(ToolStatus.NOT_RUN, str(refusal))
    id, verdict = loaded.action.request.id, loaded.action.request.verdict
    if verdict is Verdict.ALLOWED:
        await asyncio.to_thread(carry_out_action, workspace, id, making, assistant_in(workspace), now())
        ended = await asyncio.to_thread(load_action, workspace, id, assistant_in(workspace))
        status = ToolStatus.DONE if ended.action.succeeded else ToolStatus.FAILED
        return Outcome(status, ended.events[-1].label or "", action=id)
    if loaded.action.decision:
        return Outcome(ToolStatus.WAITING, f"It is approved, and about to {intent}.", action=id)
    if verdict in (Verdict.PENDING, Verdict.SUGGESTED):
        return Outcome(ToolStatus.WAITING, f"It waits for the owner's approval to {intent}.", action=id)
    grounds = msgspec.json.decode(loaded.events[0].label or "{}", type=Grounds)
    return Outcome(ToolStatus.NOT_RUN, " ".join((f"It was {verdict}.", *grounds.messages[:1])), action=id)


def _file(workspace: Workspace, request: Request) -> Loaded:
    """Equal requests take numbered keys in turn, so even two turns at once file only one that waits."""
    digest, at = digest_of(workspace.store.key, request.deed.arguments), now()
    keys = (f"{request.deed.action} {digest} {number}" for number in count())
    key = next(key for key in keys if _is_open(action_keyed(workspace, ASSISTANT.name, key), to_micros(at)))
    return request_action(workspace, replace(request, key=key), assistant_in(workspace), at)[0]


def _is_open(earlier: Loaded | None, at_us: int) -> bool:
    if earlier is None:
        return True
    action = earlier.action
    is_due = action.decision is not None and action.decision.approved and not action.used
    stands = action.asked_by == ASSISTANT.name and earlier.body is not None and not earlier.is_edited
    return stands and (action.waits(at_us) or is_due)
