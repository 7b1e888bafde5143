"""Point and command, without a model. What is said of a command is what its tool has reported."""

from typing import Any

from mindscape.application.talk.question import Question
from mindscape.application.talk.toolbox import Outcome, Toolbox
from mindscape.domain.talk.commands import Command, command_in, is_assent
from mindscape.domain.talk.phrasing import Words, closed, joined
from mindscape.domain.talk.replies import Part, ToolStatus
from mindscape.domain.talk.selection import Kind, key_of

_OFFER = "Shall I reprocess its messages, so that they are read with that name?"
_LEADS = {
    ToolStatus.WAITING: "Not yet.",
    ToolStatus.NOT_RUN: "I did not do that.",
    ToolStatus.FAILED: "That failed.",
}


def command_for(question: Question) -> Command | None:
    occasion = question.occasion
    if is_assent(occasion.text) and any((it.answered or "").endswith(_OFFER) for it in occasion.history[-1:]):
        return Command("reprocess", {})
    return command_in(occasion.text)


async def obey(question: Question, toolbox: Toolbox, command: Command) -> Words:
    if command.tool == "add_alias":
        return await _alias(question, toolbox, command.arguments)
    if command.tool == "reprocess":
        if not question.selection:
            return "Select what to reprocess: an entity, a message, a step, a trace or a run."
        told = [_told(await toolbox.call("reprocess", {"about": it.key})) for it in question.selection]
        return joined(told, "\n")
    arguments: dict[str, Any] = dict(command.arguments)
    if command.tool == "add_card" and question.selection:
        about = f"About {', '.join(it.key for it in question.selection)}"
        arguments["body"] = "\n\n".join(filter(None, (arguments.get("body"), about)))
    return _told(await toolbox.call(command.tool, arguments))


async def _alias(question: Question, toolbox: Toolbox, arguments: dict[str, str]) -> Words:
    entities = [it.key for it in question.selection if it.kind is Kind.ENTITY]
    if "entity" not in arguments and len(entities) != 1:
        return f"For whom? Select one entity, or say “add {arguments['alias']} as an alias for” and its name."
    is_selected = "entity" not in arguments
    outcome = await toolbox.call(
        "add_alias", {"entity": entities[0], **arguments} if is_selected else arguments
    )
    if outcome.action is None or outcome.status not in (ToolStatus.DONE, ToolStatus.WAITING):
        return _told(outcome)
    is_done, is_alone = outcome.status is ToolStatus.DONE, is_selected and len(question.selection) == 1
    if is_done and is_alone:
        return joined([_told(outcome), _OFFER])
    steps = f"{'' if is_alone else 'select the entity and '}say “reprocess this”"
    when = "If you wish" if is_done else "Once it is approved"
    return joined([_told(outcome), f"{when}, {steps} to have its messages read with that name."])


def _told(outcome: Outcome) -> Words:
    about = key_of(Kind.ACTION, outcome.action) if outcome.action else None
    return joined([_LEADS.get(outcome.status, ""), Part(closed(outcome.summary), about)])
