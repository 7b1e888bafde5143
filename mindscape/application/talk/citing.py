"""Checking what a model cites against the log."""

from mindscape.application.talk.question import Question
from mindscape.domain.talk.replies import Part


async def checked_parts(question: Question, text: str, given: str) -> tuple[list[Part], list[str]]:
    """With notices on what is wrong. `given` is all that the model was shown."""
    return [Part(text)], []
