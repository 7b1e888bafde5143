"""What an agent reads of the changes that concern it, and its use of a skill."""

import asyncio
from dataclasses import replace
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.meditation.skills import Use, ask_for_skill, use_skill
from mindscape.application.meditation.words import guidance_for
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Right
from mindscape.domain.control.own_organisms import is_own
from mindscape.domain.errors import Forbidden
from mindscape.domain.meditation.skills import description_in
from mindscape.graphql.caller import caller_of
from mindscape.graphql.control.acting import ActionReceipt, action_command
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver

_PROJECT = "The path of the project in which it works. A token that is bound to a scope has that one."


@object_type
class GuidanceSetting:
    """A value for the agent's program to go by."""

    name: str = described("Such as `model`, `prompt_cache`, `timeout.STEP`, `cache.TOOL` or `route.TOOL`.")
    value: str = described("A name, or a number of seconds.")
    proposal_id: strawberry.ID = described("The change that set it.")


@object_type
class GuidanceRule:
    """A rule or a lesson that the owner has approved."""

    text: str = described("Its words.")
    proposal_id: strawberry.ID = described("The change that made it.")


@object_type
class GuidanceSkill:
    """A skill that the agent may ask to use."""

    name: str = described("For `useSkill`.")
    description: str = described("When it applies.")
    proposal_id: strawberry.ID = described("The change that made it.")


@object_type
class Guidance:
    """All the changes that stand for one agent."""

    version: int = described("It rises with each change to the agent, and with each that is reverted.")
    settings: list[GuidanceSetting] = described("One for each name.")
    rules: list[GuidanceRule] = described("The latest twenty that hold in the project.")
    skills: list[GuidanceSkill] = described("Those of the project.")
    text: str = described("The rules and the skills, ready for a prompt. Empty if there are none.")


@input_type
class UseSkillInput:
    """A skill that an agent wants to follow."""

    agent: str = described("Who wants to.")
    name: str = described("The skill.")
    project: str | None = described(_PROJECT, default=None)
    key: str | None = described("Send the same again, once a use that had to wait is approved.", default=None)
    reason: str | None = described("Why, for the owner.", default=None)
    expires_in_seconds: int | None = described(
        "If it is to wait less long than the policy says.", default=None
    )
    run_id: strawberry.ID | None = described("The run that it is for.", default=None)
    trace_id: strawberry.ID | None = described("The trace in which its step is to show.", default=None)
    parent_id: strawberry.ID | None = described("The span beneath which it is to show.", default=None)


@object_type
class SkillReceipt(ActionReceipt):
    """The verdict on the use of a skill."""

    markdown: str | None = described("The SKILL.md. Null unless its use is allowed.")


def _project(who: Principal, asked: str | None) -> str | None:
    return who.scope_for(asked) if who.scope or asked else None


@object_type
class GuidanceQueries:
    @resolver
    async def guidance(
        self,
        info: strawberry.Info,
        agent: Annotated[str, argument("Its name.")],
        project: Annotated[str | None, argument(_PROJECT)] = None,
    ) -> Guidance:
        """The settings, rules and skills that stand for an agent now. An agent's token may read its own."""
        caller = caller_of(info)
        who = await caller.identify(Right.RECALL)
        who.require_to_be(agent)
        if is_own(agent) and not (who.may(Right.READ) and who.clearance.is_full):
            raise Forbidden("This token may not read the guidance of Mindscape's own organisms.")
        # A rule may quote its finding, which no ceiling lets through. The agent was meant to read it.
        if not (who.may(Right.ACT) or who.clearance.is_full):
            raise Forbidden("A token with a ceiling reads guidance only if it is an agent's.")
        workspace = caller.services.workspaces.get(who.workspace)
        it = await asyncio.to_thread(guidance_for, workspace, agent, _project(who, project))
        return Guidance(
            version=it.version,
            settings=[
                GuidanceSetting(name=name, value=value, proposal_id=strawberry.ID(str(number)))
                for number, name, value in it.settings
            ],
            rules=[
                GuidanceRule(text=value, proposal_id=strawberry.ID(str(number)))
                for number, _, value in it.rules
            ],
            skills=[
                GuidanceSkill(
                    name=name, description=description_in(value), proposal_id=strawberry.ID(str(number))
                )
                for number, name, value in it.skills
            ],
            text=it.text,
        )


@object_type
class SkillMutations:
    @resolver
    async def use_skill(
        self, info: strawberry.Info, input: Annotated[UseSkillInput, argument("The skill.")]
    ) -> SkillReceipt:
        """Ask for the action `skill.NAME`. If it is allowed, the use is traced, and its SKILL.md is given."""
        id, markdown = "", None

        def run(workspace: Workspace, who: Principal, now: datetime) -> int:
            nonlocal id, markdown
            use = replace(Use(**vars(input)), project=_project(who, input.project))
            asked = ask_for_skill(workspace, use, who, now)
            id = asked.loaded.action.request.id
            markdown, position = use_skill(workspace, asked, who, now)
            return position

        receipt = await action_command(info, Right.ACT, lambda: id, run)
        return SkillReceipt(
            action=receipt.action, position=receipt.position, errors=receipt.errors, markdown=markdown
        )
