"""Who writes a reply: the model if it can, and else the rules. A crisis is met with care either way."""

import logging
from collections.abc import Sequence

from mindscape.application.talk.citing import checked_parts, unrun_calls
from mindscape.application.talk.conversing import Conversation
from mindscape.application.talk.drafts import Writing
from mindscape.application.talk.plain import answer_plainly
from mindscape.application.talk.question import Question
from mindscape.application.talk.recording import Record
from mindscape.application.talk.toolbox import Toolbox
from mindscape.application.talk.tools.table import TOOLS
from mindscape.domain.errors import MindscapeError
from mindscape.domain.masking import mask
from mindscape.domain.meditation.tuning import Dial
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.crisis import CrisisLevel, caring_words
from mindscape.domain.talk.replies import Ending, Part, Reply, ToolStatus, ToolUse
from mindscape.domain.talk.turns import TurnAnswered
from mindscape.domain.text import storable

NO_MODEL = "No language model wrote this."

_FORBIDDEN = "What you said is classed as forbidden, so no model is shown it."
_UNDONE = {
    ToolStatus.NOT_RUN: "did not run",
    ToolStatus.WAITING: "has not run yet",
    ToolStatus.FAILED: "failed",
}

logger = logging.getLogger(__name__)


async def answer(question: Question, record: Record, writing: Writing) -> tuple[TurnAnswered, Reply]:
    occasion = question.occasion
    place, drafts, crisis = occasion.place, occasion.parlour.drafts, occasion.crisis
    toolbox = Toolbox(question, TOOLS, record, lambda uses: drafts.show(writing, tools=uses))
    before = [Part(f"{caring_words(crisis)}\n\n")] if crisis.level is CrisisLevel.HIGH else []
    after = [Part(f"\n\n{caring_words(crisis)}")] if crisis.level is CrisisLevel.LOW else []

    def hear(text: str) -> None:
        drafts.show(writing, text="".join(part.text for part in before) + storable(text))
        question.speaking.set()

    if before:
        hear("")
    is_thrifty = any(it.name == Dial.TALK_MODEL for it in question.guidance.settings)
    model, notices = occasion.parlour.cheap if is_thrifty else occasion.parlour.strong, list[str]()
    if model and occasion.level is Sensitivity.FORBIDDEN:
        notices.append(_FORBIDDEN)
    elif model:
        talk = Conversation(question, model, toolbox, hear)
        await talk.hold(writing.stop)
        if talk.text.strip() or talk.ending is Ending.INTERRUPTED:
            parts, doubts = await checked_parts(question, mask(storable(talk.text.strip())), talk.given)
            doubts += unrun_calls(talk.text, [it.name for it in TOOLS], [it.name for it in toolbox.uses])
            used = tuple(entry.slip.position for entry in occasion.context.usable)
            notes = (*talk.notices, *doubts, *_undone(toolbox.uses))
            answered = TurnAnswered(place.thread, place.turn, talk.ending, model.name, used)
            return answered, Reply((*before, *parts, *after), notes, tuple(toolbox.uses))
        notices += talk.notices or ["The language model gave no answer."]
    # A command is not taken up a second time, after a model has begun on it.
    computed = [] if before else await _computed(question, None if toolbox.uses else toolbox, notices)
    reply = Reply((*before, *computed, *after), (*notices, NO_MODEL), tuple(toolbox.uses))
    return TurnAnswered(place.thread, place.turn), reply


async def _computed(question: Question, toolbox: Toolbox | None, notices: list[str]) -> list[Part]:
    await question.stored()
    try:
        return await answer_plainly(question, toolbox)
    except MindscapeError as error:
        notices.append(f"No answer could be computed. {error}")
    except Exception:
        logger.exception("No answer could be computed for a turn.")
        notices.append("No answer could be computed. The server's log has the details.")
    return []


def _undone(uses: Sequence[ToolUse]) -> list[str]:
    """Whatever the model makes of it. A failure that a later call of the same tool made good is no news."""
    return [
        f"The call to {use.name} {_UNDONE[use.status]}. {use.summary}"
        for place, use in enumerate(uses)
        if use.status in _UNDONE
        and (
            use.action or not any(it.name == use.name and it.status is ToolStatus.DONE for it in uses[place:])
        )
    ]
