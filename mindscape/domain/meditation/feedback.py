"""The owner's explicit word on an agent's work."""

from uuid import UUID

from mindscape.domain.control.requests import checked_reason
from mindscape.domain.events import OBSERVED, Cause, Event, Payload
from mindscape.domain.text import checked_name


class FeedbackGiven(Payload, frozen=True):
    """Its label is what was said."""

    topic = "feedback.given"

    agent: str
    helpful: bool
    run_id: str | None = None


def give_feedback(
    id: UUID, agent: str, helpful: bool, text: str | None, run_id: str | None, cause: Cause
) -> Event[FeedbackGiven]:
    given = FeedbackGiven(checked_name(agent, "agent"), helpful, run_id and checked_name(run_id, "run_id"))
    return Event(id, OBSERVED, given, cause.at, cause.actor, label=checked_reason(text, "text"))
