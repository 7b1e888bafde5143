"""Using a skill: an action at the trust gate, and a step in the agent's trace."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from mindscape.application.control.actions import begin_action, request_action
from mindscape.application.control.covering import Loaded
from mindscape.application.meditation.words import guidance_for
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.errors import NotFound
from mindscape.domain.instants import to_micros
from mindscape.domain.meditation.guidance import Entry
from mindscape.domain.meditation.skills import action_of_skill
from mindscape.domain.steps import Step, StepKind, glimpse_of
from mindscape.domain.testimony import observe


@dataclass(frozen=True, kw_only=True)
class Use:
    agent: str
    name: str
    project: str | None = None
    key: str | None = None
    reason: str | None = None
    expires_in_seconds: int | None = None
    run_id: str | None = None
    trace_id: str | None = None
    parent_id: str | None = None


class Asked(NamedTuple):
    loaded: Loaded
    position: int
    skill: Entry
    step: Step


def ask_for_skill(workspace: Workspace, use: Use, sender: Principal, now: datetime) -> Asked:
    sender.require_to_be(use.agent)
    skills = guidance_for(workspace, use.agent, use.project).skills
    if (skill := next((it for it in skills if it.name == use.name), None)) is None:
        where = "in that project" if use.project else "outside its projects. Give the project"
        raise NotFound(f"{use.agent[:80]!r} has no skill named {use.name[:80]!r} {where}.", field="name")
    step = Step(
        kind=StepKind.MICRO_STEP,
        name=f"Use the skill of proposal {skill.proposal}",
        trace_id=use.trace_id,
        parent_id=use.parent_id,
        run_id=use.run_id,
        ended_at=now,
    )
    glimpse_of(step, use.agent, now, "1" * 16)  # A bad id is refused before anything is asked.
    deed = Deed(use.agent, action_of_skill(skill.name), _arguments(skill), run_id=use.run_id)
    request = Request(deed, use.reason, use.key, use.expires_in_seconds, use.trace_id)
    return Asked(*request_action(workspace, request, sender, now), skill, step)


def use_skill(workspace: Workspace, asked: Asked, sender: Principal, now: datetime) -> tuple[str | None, int]:
    """The SKILL.md if its use is allowed, and a position. An approval with edits is not of this skill."""
    action = asked.loaded.action
    if action.verdict(to_micros(now)) is not Verdict.ALLOWED:
        return None, asked.position
    begin_action(workspace, action.request.id, _arguments(asked.skill), sender, now)
    glimpse = glimpse_of(asked.step, action.request.agent, now, UUID(action.request.id).hex[16:])
    seen = observe(glimpse, sender.actor, sender.agent, workspace.store.key, 8)
    return asked.skill.value, workspace.observe([seen]).position


def _arguments(skill: Entry) -> dict[str, str]:
    return {"skill": skill.name}
