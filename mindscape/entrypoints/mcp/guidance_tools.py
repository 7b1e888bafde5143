"""Guidance and skills as a model sees them. A class's docstring is the tool's description."""

from typing import Annotated

from msgspec import Meta, Struct

from mindscape.entrypoints.mcp.action_tools import LONGEST_CHECK

GUIDANCE_INSTRUCTIONS = "`guidance` gives the rules and skills that your user has approved for you."

Project = Annotated[str, Meta(description="The path of another project than your own. Rarely needed.")]


class GuidanceCall(Struct, kw_only=True, forbid_unknown_fields=True):
    project: Project | None = None


class ReadGuidance(GuidanceCall, kw_only=True):
    """Read what holds for your work here, as learnt from your earlier runs: rules that your user has
    approved, skills that you may ask for with `use_skill`, and settings. Read it before you begin a task.
    """


class UseSkill(GuidanceCall, kw_only=True):
    """Ask to follow a skill that `guidance` lists. If that is allowed, you get its SKILL.md. The owner may
    have to approve first. The answer's `next` says what to do.
    """

    name: Annotated[str, Meta(min_length=1, description="The skill's name.")]
    reason: Annotated[str, Meta(description="Why, in a sentence for the owner.")] | None = None
    key: Annotated[str, Meta(description="That of a pending answer, to come back to it.")] | None = None
    wait: Annotated[
        int, Meta(ge=0, le=LONGEST_CHECK, description="The most seconds to wait while it is pending.")
    ] = 0
