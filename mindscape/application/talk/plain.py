"""The answer that needs no model."""

from mindscape.application.talk.question import Question
from mindscape.application.talk.reminding import remembrances
from mindscape.application.talk.toolbox import Toolbox
from mindscape.domain.talk.replies import Part


async def answer_plainly(question: Question, toolbox: Toolbox | None) -> list[Part]:
    """Without a toolbox, it carries out no command."""
    found = await remembrances(question.occasion)
    return [Part(f"{each.remembrance.text}\n") for each in found] or [Part("I remember nothing about that.")]
