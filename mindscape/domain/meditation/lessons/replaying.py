"""A gate that is proposed, tried on the history by the policy's own rules."""

import re

from msgspec.structs import replace

from mindscape.domain.control.policy.document import read_document
from mindscape.domain.control.policy.rulebook import Rulebook, action_of_tool
from mindscape.domain.control.policy.source import Mistake
from mindscape.domain.control.rulings import Deed
from mindscape.domain.meditation.findings import Finding, GateDraft, Suggestion
from mindscape.domain.meditation.history import History
from mindscape.domain.meditation.lessons.ladder import gate_policy
from mindscape.domain.meditation.phrases import in_runs, quoted, where
from mindscape.domain.wording import counted

_HOOKED = "Bash"
"""Only Claude Code's calls pass a gate."""


def _replay(history: History, gate: GateDraft | None) -> tuple[str | None, tuple[int, ...]]:
    """With the events that it quotes. None if there can be no such gate."""
    if gate is None or gate.tool != _HOOKED or not gate.runs:
        return None, ()
    try:
        rulebook = Rulebook([read_document(gate_policy("draft", gate, "hard", "A draft."))])
    except Mistake:
        return None, ()
    calls = [it for it in history.tools if (it.agent, it.tool) == (gate.agent, gate.tool) and it.command]
    action = action_of_tool(_HOOKED)
    # Parsing is slow, and a line runs a program only if it names that, or expands something.
    suspect = re.compile(rf"{re.escape(gate.runs.split()[0])}|[$`]", re.IGNORECASE)
    caught = [
        it
        for it in calls
        if suspect.search(it.command)
        and rulebook.find(Deed(it.agent, action, {"command": it.command}, tool=it.tool)).hits
    ]
    if not caught:
        return None, ()
    return (
        f"The gate would have caught {len(caught):,} of {counted(len(calls), 'command')}, {in_runs(caught)}"
        f"{where(history, (it.project for it in caught))}. {sum(not it.failed for it in caught):,} of them "
        f"succeeded. The last was {quoted(caught[-1].command, 80)}."
    ), caught[-1].parts


def _ungated(it: Suggestion) -> Suggestion:
    what, against = (
        f"Tell each run: {quoted(it.value)}",
        "An agent may ignore it, and no gate holds this one.",
    )
    return replace(it, gate=None, what=what, against=against)


def with_replay(history: History, finding: Finding) -> Finding:
    """No gate is proposed without one."""
    if (teaching := finding.teaching) and teaching.gate:
        replay, quotes = _replay(history, teaching.gate)
        teaching = replace(teaching, replay=replay, gate=teaching.gate if replay else None)
        return replace(finding, teaching=teaching, quotes=finding.quotes + quotes)
    if (it := finding.suggestion) and it.gate:
        replay, quotes = _replay(history, it.gate)
        # Where no gate can be had, as for an agent without hooks, the rule can still be told.
        it = replace(it, replay=replay) if replay else _ungated(it)
        return replace(finding, suggestion=it, quotes=finding.quotes + quotes)
    return finding
