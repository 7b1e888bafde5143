"""A skill: a SKILL.md, and the class of action under which its use is gated."""

import json
import re
from collections.abc import Sequence

from mindscape.domain.vault.markup import code

_DESCRIPTION = re.compile(r"^description: *(.*)$", re.MULTILINE)


def action_of_skill(name: str) -> str:
    return f"skill.{name}"


def skill_file(name: str, task: str, commands: Sequence[str]) -> str:
    description = json.dumps(f"Use when the user asks for something like: {task}", ensure_ascii=False)
    steps = [f"{number}. Run:\n\n" + "\n".join(code(command)) for number, command in enumerate(commands, 1)]
    lead = "These commands did the task before. Fit their arguments to the case, and stop if one fails."
    return "\n\n".join([f"---\nname: {name}\ndescription: {description}\n---", lead, *steps]) + "\n"


def description_in(file: str) -> str:
    found = _DESCRIPTION.search(file)
    try:
        return str(json.loads(found[1])) if found else ""
    except ValueError:
        return found[1] if found else ""
