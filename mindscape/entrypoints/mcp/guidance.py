"""What the tools for guidance and skills answer."""

import secrets
from typing import Any

from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Refused
from mindscape.domain.memory.recalled import defused
from mindscape.domain.text import storable
from mindscape.entrypoints.mcp.caller import ModelCaller
from mindscape.entrypoints.mcp.guidance_tools import GuidanceCall, UseSkill
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.projections.traces.runs import run_under_way

_GUIDANCE = """query($agent: String!, $project: String) { guidance(agent: $agent, project: $project) {
    version settings { name value } rules { text } skills { name description } } }"""
_USE = """mutation($input: UseSkillInput!) { useSkill(input: $input) {
    markdown errors { message } action { id verdict reasons { message } decision { reason } } } }"""
_WAIT = "query($id: ID!, $wait: Float!) { action(id: $id, wait: $wait) { id } }"

_FOLLOW = "Follow the skill, and fit its arguments to the case."
_AGAIN = "Do not follow it yet. Call `use_skill` again with this `key`, and with `wait`."
_WITHOUT = "Do not follow it, nor a copy of it. Tell the user why."


async def answer_guidance(
    caller: ModelCaller, project: str | None, call: GuidanceCall, use: str | None
) -> dict[str, Any]:
    who = await caller.identify(Right.ACT if isinstance(call, UseSkill) else Right.RECALL)
    whose = {"agent": who.agent, "project": call.project or who.scope or project}
    if isinstance(call, UseSkill):
        return await _use(caller, whose | {"runId": await _run_of(caller, who, use)}, call)
    told = (await caller.ask(_GUIDANCE, **whose))["guidance"]
    return {
        "version": told["version"],
        "rules": [defused(it["text"]) for it in told["rules"]],
        "skills": {it["name"]: defused(it["description"]) for it in told["skills"]},
        "settings": {defused(it["name"]): defused(it["value"]) for it in told["settings"]},
    }


async def _run_of(caller: ModelCaller, who: Principal, use: str | None) -> str | None:
    """Known only if Claude Code's hooks have reported this call."""
    if not use:
        return None
    return await run_under_way(
        await caller.services.reader.snapshot(who, None, None), ids.tool_call(storable(use))
    )


async def _use(caller: ModelCaller, whose: dict[str, str | None], call: UseSkill) -> dict[str, Any]:
    key = call.key or secrets.token_hex(8)

    async def ask() -> Any:
        input = whose | {"name": call.name, "reason": call.reason, "key": key}
        receipt = (await caller.ask(_USE, input=input))["useSkill"]
        if receipt["errors"]:
            raise Refused(receipt["errors"][0]["message"])
        return receipt

    receipt = await ask()
    if receipt["markdown"] is None and receipt["action"]["verdict"] in ("PENDING", "ALLOWED"):
        await caller.ask(_WAIT, id=receipt["action"]["id"], wait=call.wait)
        receipt = await ask()
    action = receipt["action"]
    if receipt["markdown"] is not None:
        return {"verdict": "allowed", "skill": defused(receipt["markdown"]), "next": _FOLLOW}
    if action["verdict"] in ("PENDING", "ALLOWED"):
        # An approval that came a moment too late is found by the next call.
        return {"verdict": "pending", "key": key, "next": _AGAIN}
    told = {"verdict": action["verdict"].lower()}
    if action["decision"] is None:
        told["reasons"] = [reason["message"] for reason in action["reasons"]]
    elif action["decision"]["reason"]:
        told["owner_said"] = action["decision"]["reason"]
    return told | {"next": _WITHOUT}
