"""The rungs that a lesson climbs, and what each does."""

import difflib
import json

from mindscape.domain.errors import Refused
from mindscape.domain.meditation.findings import GateDraft, Suggestion, Teaching
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.kinds import ChangeKind, Rung
from mindscape.domain.meditation.phrases import quoted

RECURRENCE = Gauge(Measure.RECURRENCE)

_HEADING = "## Lessons"
_WORDS = {
    Rung.NOTE: (
        "Remember, and tell each new run: {rule}",
        "Every rule lengthens the brief, and an agent may still ignore it.",
    ),
    Rung.PAGE: (
        "Write a page of the vault for {rule}",
        "A page is for people and for agents that search. It stops nothing.",
    ),
    Rung.SOFT_GATE: (
        "Warn the agent whenever it runs {command}.",
        "A gate holds in all of the agent's projects, and sees only the command.",
    ),
    Rung.HARD_GATE: (
        "Deny {command}.",
        "A gate holds in all of the agent's projects, and no approval overrides a hard one.",
    ),
    Rung.INVARIANT: (
        "Offer a patch for CLAUDE.md or AGENTS.md with {rule}",
        "Every run and every colleague pays for that line, long after the mistake is gone.",
    ),
}


def next_rung(held: Rung | None, gateable: bool) -> Rung | None:
    return next((it for it in Rung if it > (held or 0) and (gateable or not it.is_gate)), None)


def suggestion_for(teaching: Teaching, rung: Rung, rule: str) -> Suggestion:
    what, against = _WORDS[rung]
    gate = teaching.gate if rung.is_gate else None
    return Suggestion(
        kind=ChangeKind.LESSON,
        matter="lesson",
        what=what.format(command=quoted(gate.runs if gate else None), rule=quoted(rule)),
        against=against,
        gauge=RECURRENCE,
        value=rule,
        gate=gate,
        replay=teaching.replay if gate else None,
    )


def policy_name(proposal: int) -> str:
    return f"meditation-{proposal}"


def gate_policy(name: str, gate: GateDraft, strength: str, rule: str) -> str:
    """JSON is YAML, and in it no text can pass for a key."""
    own = {"id": name, "agent": gate.agent, "tool": gate.tool, "description": rule}
    gates = {strength: [own | {"arguments": {"command": {"runs": gate.runs}}}]}
    return json.dumps({"name": name, "gates": gates}, indent=2, ensure_ascii=False)


def skill_policy(name: str, skill: str, action: str) -> str:
    """Puts a coding agent's use of the skill under trust."""
    return json.dumps(
        {"name": name, "classes": {action: {"tool": "Skill", "arguments": {"skill": skill}}}}, indent=2
    )


def difference(before: str, after: str, name: str, *, exists: bool = True) -> str:
    """As `git apply` reads it."""
    old, new = (text.split("\n") for text in (before, after))
    old, new = ([f"{line}\n" for line in lines[:-1]] + lines[-1:] * bool(lines[-1]) for lines in (old, new))
    lines = difflib.unified_diff(old, new, f"a/{name}" if exists else "/dev/null", f"b/{name}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def checked_file(name: str) -> str:
    if not name.strip() or not name.isprintable() or name.startswith("/"):
        raise Refused("Give a path within the repository, such as CLAUDE.md.", field="file")
    return name


def invariant_patch(rule: str, name: str, current: str | None) -> str:
    """Empty if the file has the rule already. `current` is None for a file that does not exist."""
    text, line = current or "", f"- {' '.join(rule.split())}"
    end = "\r\n" if "\r\n" in text else "\n"
    lines = text.removesuffix(end).split(end) if text else []
    if line in lines:
        return ""
    if _HEADING not in lines:
        lines += [*[""] * bool(lines), _HEADING, ""]
    place = lines.index(_HEADING) + 1
    place += lines[place : place + 1] == [""]
    return difference(
        text, end.join([*lines[:place], line, *lines[place:], ""]), name, exists=current is not None
    )
