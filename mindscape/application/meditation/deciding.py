"""What the owner asks of meditation, and says to its proposals. A change commits with all that it does."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import uuid4

from mindscape.application.control.overrides import is_paused
from mindscape.application.meditation.effects import enacting, undoing
from mindscape.application.meditation.words import enacted_at, enacted_words, findings_in
from mindscape.application.memory.journal import Journal
from mindscape.application.night.commands import zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.masking import mask
from mindscape.domain.meditation.cast import MEDITATION
from mindscape.domain.meditation.changes import Deciding, Enacted, Status
from mindscape.domain.meditation.feedback import give_feedback
from mindscape.domain.meditation.gauges import Reading
from mindscape.domain.meditation.kinds import RULES, ChangeKind, Rung
from mindscape.domain.meditation.proposing import climbing, matter_of
from mindscape.domain.meditation.report import Told, told
from mindscape.domain.steps import Step, StepKind, StepRef
from mindscape.domain.text import storable

LONGEST_RULE, LONGEST_SKILL = 500, 20_000

_ERASED = "Its evidence is erased, so nobody can tell what would change."


def request_meditation(workspace: Workspace, cause: Cause) -> int:
    if is_paused(workspace, MEDITATION.name):
        raise Refused(f"Meditation is paused. Run `mindscape override {MEDITATION.name} resume`.")
    return workspace.decide(lambda: workspace.practice().request(cause, zone_of(workspace)))


def record_feedback(
    workspace: Workspace, agent: str, helpful: bool, text: str | None, run_id: str | None, cause: Cause
) -> int:
    return workspace.observe([give_feedback(uuid4(), agent, helpful, text, run_id, cause)]).position


def approve(workspace: Workspace, number: int, wording: str | None, consent: str | None, cause: Cause) -> int:
    """`consent` is the digest of the diff that the owner was shown."""
    workspace.decide_all(
        lambda: _approving(workspace, Deciding(workspace.changes()), number, wording, consent, cause)
    )
    return announce(workspace, number, cause.at)


def raise_lesson(workspace: Workspace, number: int, rung: Rung, wording: str | None, cause: Cause) -> int:
    """To any higher rung. An open proposal for the lesson gives way."""
    raised: list[int] = []

    def decision() -> list[Event[Any]]:
        deciding = Deciding(workspace.changes())
        lesson, held = deciding.changes.lesson(number), deciding.changes.rung(number)
        if held and rung <= held:
            raise Refused(f"It is {held.title} already. Revert that to bring it down.", field="rung")
        if rung.is_gate and not lesson.noted.gateable:
            raise Refused(
                "No one command is to blame, so no gate is known for it. Write one in your policy.", "rung"
            )
        related = deciding.changes.related(lesson.noted.agent, matter_of(number))
        waiting = next((it for it in related if it.status is Status.OPEN), None)
        if waiting is None or waiting.made.rung is not rung:
            deciding.take(deciding.changes.lapse(waiting.number, cause) if waiting else None)
            harm = related[-1].made.harm if related else Reading()
            made = climbing(lesson, rung, lesson.noted.finding, lesson.noted.meditation, harm)
            deciding.take(event := deciding.changes.propose(made, cause))
            waiting = deciding.changes.proposal(event.payload.number)
        raised[:] = [waiting.number]
        return _approving(workspace, deciding, waiting.number, wording, None, cause)

    workspace.decide_all(decision)
    return announce(workspace, raised[0], cause.at)


def _approving(
    workspace: Workspace,
    deciding: Deciding,
    number: int,
    wording: str | None,
    consent: str | None,
    cause: Cause,
) -> list[Event[Any]]:
    changes = deciding.changes
    made = (proposal := changes.proposal(number)).made
    lower = enacted_words(workspace, changes.climbed(made.lesson) if made.lesson else ())
    shown = told(changes, proposal, findings_in(workspace, [made.finding]), lower, to_micros(cause.at))
    if (it := shown.suggestion) is None:
        raise Refused(_ERASED, field="id")
    is_own = wording is not None or any(each.edited and each.value == it.value for each in lower.values())
    value = it.value if wording is None else _checked(shown, wording)
    is_first = not made.lesson or not changes.climbed(made.lesson)
    beside: Sequence[Event[Any]] = (
        enacting(workspace, shown, value or "", cause, is_first=is_first)
        if proposal.status is Status.OPEN
        else ()
    )
    copied = enacted_at(workspace, (changes.proposal(rung) for rung in lower if lower[rung].value == value))
    applied = changes.apply(number, Enacted(it.name, value, it.before, is_own), cause, beside, copied)
    if shown.digest not in (None, consent):
        raise Refused(
            "Soul.md changes only with your consent to its diff. Read that, and send its digest.", "consent"
        )
    return [*deciding.events, applied, *beside]


def _checked(shown: Told, wording: str) -> str:
    kind, text = shown.proposal.made.kind, storable(wording).strip()
    if kind not in (*RULES, ChangeKind.SKILL):
        raise Refused("Only a rule, a lesson or a skill can be reworded.", field="wording")
    longest = LONGEST_SKILL if kind is ChangeKind.SKILL else LONGEST_RULE
    if not 0 < len(text) <= longest:
        raise LimitExceeded(f"Give 1 to {longest:,} characters.", field="wording")
    if mask(text) != text:
        raise Refused("That seems to hold a secret. Take it out.", field="wording")
    return f"{text}\n" if kind is ChangeKind.SKILL else " ".join(text.split())


def decline(workspace: Workspace, number: int, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.changes().decline(number, cause))


def revert(workspace: Workspace, number: int, cause: Cause) -> int:
    def decision() -> list[Event[Any]]:
        changes = workspace.changes()
        return [changes.revert(number, cause), *undoing(workspace, changes.proposal(number), cause)]

    workspace.decide_all(decision)
    return announce(workspace, number, cause.at)


def announce(workspace: Workspace, number: int, at: datetime) -> int:
    """A trace of its own, by which the change shows in the reef and the navigator."""
    proposal, journal = workspace.changes().proposal(number), Journal(workspace, bulk=False, now=lambda: at)
    made, kind = proposal.made, proposal.made.kind.replace("_", " ")
    step = Step(
        kind=StepKind.CHANGE,
        name=f"Self-modification {proposal.status}: {kind} of {made.agent}",
        reason=f"Proposal {number}.",
        detail={"proposal": number, "organism": made.agent, "kind": made.kind},
        caused_by=StepRef(made.meditation, made.meditation[:16]),
    )
    journal.add(MEDITATION.name, step)
    return journal.close().position
