"""The events beside a change, by which it reaches policy, trust, memory and Soul.md, or leaves them."""

from typing import Any

from mindscape.application.control.trust import load_trust
from mindscape.application.meditation.words import enacted_words
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.tiers import Tier
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.meditation.changes import Proposal
from mindscape.domain.meditation.kinds import ChangeKind, Rung
from mindscape.domain.meditation.lessons.ladder import gate_policy, policy_name, skill_policy
from mindscape.domain.meditation.report import Told
from mindscape.domain.meditation.skills import action_of_skill
from mindscape.domain.memory.messages import (
    DEFAULT_SCOPE,
    Author,
    Message,
    message_stream,
    offer_messages,
    withdraw,
)
from mindscape.domain.talk.persona import PERSONA_ID, persona_after, set_persona

_STRENGTHS = {Rung.SOFT_GATE: "soft", Rung.HARD_GATE: "hard", None: "ask"}
_LONGEST_NOTE = 10_000


def enacting(
    workspace: Workspace, shown: Told, value: str, cause: Cause, *, is_first: bool
) -> list[Event[Any]]:
    """`is_first` says that a lesson has no note yet."""
    made, it, name = shown.proposal.made, shown.suggestion, policy_name(shown.proposal.number)
    assert it is not None
    events: list[Event[Any] | None] = []
    if it.gate:
        events.append(
            workspace.policies().apply(gate_policy(name, it.gate, _STRENGTHS[made.rung], value), name, cause)
        )
    if made.kind is ChangeKind.SKILL and it.name:
        events.append(
            workspace.policies().apply(skill_policy(name, it.name, action_of_skill(it.name)), name, cause)
        )
    if made.kind is ChangeKind.SOUL:
        events.append(_soul(workspace, it.before, value, cause))
    if made.tier is not None:
        trust = load_trust(workspace, made.agent, made.gauge.keys[0])
        events += trust.decide_promotion(made.tier, True, f"Proposal {made.number}", cause)
    if is_first and shown.finding and (teaching := shown.finding.teaching):
        note = Message(
            text=value,
            key=f"lesson {made.lesson}, proposal {made.number}",
            speaker="lesson",
            author=Author.SYSTEM,
        )
        for scope in teaching.paths or [DEFAULT_SCOPE]:
            [offer] = offer_messages(
                scope, "lessons", [note], cause, workspace.store.key, bulk=False, most_bytes=_LONGEST_NOTE
            )
            events.append(offer.event)
    return list(filter(None, events))


def undoing(workspace: Workspace, proposal: Proposal, cause: Cause) -> list[Event[Any]]:
    made, name, policies = proposal.made, policy_name(proposal.number), workspace.policies()
    events: list[Event[Any] | None] = [policies.withdraw(name, cause)] if name in policies.standing else []
    if made.kind is ChangeKind.SOUL and (words := enacted_words(workspace, [proposal]).get(made.number)):
        events.append(_soul(workspace, words.value, words.before or "", cause))
    if (
        made.tier is not None
        and (trust := load_trust(workspace, made.agent, made.gauge.keys[0])).tier >= made.tier
    ):
        events += trust.set_tier(Tier(made.tier - 1), f"Proposal {made.number} was reverted", cause)
    for scope, key in proposal.notes:
        events += withdraw(
            scope, list(workspace.store.positions_of([message_stream(scope, key)]).values()), cause
        )
    return list(filter(None, events))


def _soul(workspace: Workspace, expected: str | None, soul: str, cause: Cause) -> Event[Any] | None:
    last = workspace.last_event(PERSONA_ID)
    if persona_after(last).soul != expected:
        raise Refused("Soul.md has been changed since. Edit it with `mindscape soul`.", field="id")
    return set_persona(last, None, soul, None, cause)
