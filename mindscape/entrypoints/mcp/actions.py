"""What the tools for asking to act answer."""

import json
from typing import Any

from mindscape.domain.access import Right
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.masking import MASK
from mindscape.entrypoints.mcp.action_tools import (
    ActionCall,
    BeginAction,
    CheckAction,
    ReportOutcome,
    RequestAction,
    WithdrawAction,
)
from mindscape.entrypoints.mcp.caller import ModelCaller

_FIELDS = "id agent verdict reasons { message } edited arguments usedAt decision { reason } outcome { at }"
_READ = f"query($id: ID!, $wait: Float!) {{ action(id: $id, wait: $wait) {{ {_FIELDS} }} }}"

_NEXT = {
    "ALLOWED": "Call `begin_action` with your arguments, and act only if that succeeds.",
    "PENDING": "Do not act yet. Call `check_action` to wait for the owner.",
    "SUGGESTED": "Do not act, and do not wait. The owner has it as a suggestion, and may approve it later.",
    "WITHHELD": "Do not act. What you would have done is noted.",
    "DENIED": "Do not act, and do not seek another way to the same end. Tell the user why.",
    "EXPIRED": "Do not act. If it is still needed, ask again with a new key.",
}
_EDITED = "The owner changed the arguments. Call `begin_action` with `edited_arguments`, and act on those."
_MASKED = (
    f" Give it each {MASK} as it is, and your own arguments as `requested`."
    " When you act, a mask stands for the secret that you had there."
)
_ERASED = "Do not act: the owner's edit has been erased. If it is still needed, ask again with a new key."
_BEGUN = "Act now, once, on these arguments. Then call `report_outcome`."
_USED = "The permission is used. If you acted, call `report_outcome`. To act again, ask again."
_ENDED = "Nothing: it is over."


async def answer_action(caller: ModelCaller, call: ActionCall) -> dict[str, Any]:
    agent = (await caller.identify(Right.ACT)).agent
    if isinstance(call, RequestAction):
        input = {
            "agent": agent,
            "action": call.action,
            "arguments": call.arguments,
            "reason": call.reason,
            "key": call.key,
            "costUsd": None if call.cost_usd is None else str(call.cost_usd),
            "expiresInSeconds": call.expires_in_seconds,
        }
        return _told(await _command(caller, "requestAction", input=("RequestActionInput!", input)))
    assert isinstance(call, CheckAction | BeginAction | ReportOutcome | WithdrawAction)
    action = (await caller.ask(_READ, id=call.id, wait=0))["action"]
    # An owner's token opens every agent's actions, but the model that holds it is one agent.
    if action is None or action["agent"] != agent:
        raise NotFound("No action of yours has that id.")
    id = ("ID!", call.id)
    match call:
        case CheckAction():
            return _told((await caller.ask(_READ, id=call.id, wait=call.wait))["action"])
        case BeginAction():
            given = {"arguments": ("JSON", call.arguments), "requested": ("JSON", call.requested)}
            try:
                begun = await _command(caller, "beginAction", id=id, **given)
            except Refused as refusal:
                hint = (
                    " The owner edited them: `check_action` gives the new ones." if _is_edit(action) else ""
                )
                raise Refused(f"Do not act. {refusal}{hint}") from None
            return {"id": begun["id"], "begun": True, "next": _BEGUN}
        case ReportOutcome():
            outcome = {"id": call.id, "succeeded": call.succeeded, "detail": call.detail}
            ended = await _command(caller, "reportOutcome", input=("ReportOutcomeInput!", outcome))
            return {"id": ended["id"], "succeeded": call.succeeded, "next": _ENDED}
        case WithdrawAction():
            return _told(await _command(caller, "withdrawAction", id=id))


async def _command(caller: ModelCaller, name: str, **arguments: tuple[str, Any]) -> Any:
    """Each argument is its type and its value."""
    declared = ", ".join(f"${each}: {kind}" for each, (kind, _) in arguments.items())
    passed = ", ".join(f"{each}: ${each}" for each in arguments)
    query = f"mutation({declared}) {{ {name}({passed}) {{ errors {{ message }} action {{ {_FIELDS} }} }} }}"
    receipt = (await caller.ask(query, **{each: value for each, (_, value) in arguments.items()}))[name]
    if receipt["errors"]:
        raise Refused(receipt["errors"][0]["message"])
    return receipt["action"]


def _told(action: dict[str, Any]) -> dict[str, Any]:
    told = {"id": action["id"], "verdict": action["verdict"].lower()}
    if action["decision"] is None:
        told["reasons"] = [reason["message"] for reason in action["reasons"]]
    elif action["decision"]["reason"]:
        told["owner_said"] = action["decision"]["reason"]
    if _is_edit(action) and action["arguments"] is None:
        return told | {"next": _ERASED}
    if _is_edit(action):
        masked = _MASKED if MASK in json.dumps(action["arguments"]) else ""
        return told | {"edited_arguments": action["arguments"], "next": _EDITED + masked}
    if action["usedAt"]:
        return told | {"next": _ENDED if action["outcome"] else _USED}
    return told | {"next": _NEXT[action["verdict"]]}


def _is_edit(action: dict[str, Any]) -> bool:
    """One that is yet to be acted on."""
    return bool(action["edited"] and not action["usedAt"])
