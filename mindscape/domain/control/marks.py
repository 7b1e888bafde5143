"""Which events count for or against which dimension."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mindscape.domain.control.actions import Action, ActionDecided, ActionReviewed, ActionTurn
from mindscape.domain.control.dimensions import Aspect
from mindscape.domain.control.overrides import OverrideAcknowledged, OverrideAnswered, OverrideSent
from mindscape.domain.control.reputation import WEIGHTS, Word
from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.control.trust import PromotionDeclined, Shift, TierChanged, TrustWeighed
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.instants import DAY, MINUTE

WEEK = 7 * DAY


@dataclass(frozen=True)
class Mark:
    agent: str
    aspect: Aspect
    subject: str
    """What it is about. A later mark on the same takes its place."""
    favourable: bool | None
    """None counts for nothing, and only heads a lapse off."""
    due_us: int | None = None
    """Makes it a lapse: it counts from then on, unless its subject was marked before."""
    action_id: str | None = None
    override_id: int | None = None


def _welcomed(action: Action) -> bool | None:
    """The owner's answer. A suggestion can be both decided and reviewed, and then the review stands."""
    if action.endorsed is not None:
        return action.endorsed
    return None if action.decision is None else action.decision.approved


def _welcomed_if(*verdicts: Verdict) -> Callable[[Action], bool | None]:
    return lambda action: _welcomed(action) if action.request.verdict in verdicts else None


def _unedited(action: Action) -> bool | None:
    return action.decision.digest is None if action.decision and action.decision.approved else None


def _held(action: Action) -> bool | None:
    if action.succeeded is False:
        return False
    return _welcomed(action) if action.verdict(action.last_us) is Verdict.ALLOWED else None


def _complied(action: Action) -> bool | None:
    """Counting what nobody looked at would let an agent bury a denial under harmless requests."""
    if action.request.verdict is Verdict.DENIED:
        return False
    return None if _welcomed(action) is None else True


def _decided(action: Action) -> bool | None:
    return True if action.request.verdict is Verdict.PENDING and action.decision else None


def _reviewed(action: Action) -> bool | None:
    return True if _is_reported(action.request) and action.endorsed is not None else None


def _is_reported(request: ActionRequested) -> bool:
    return request.told or request.verdict is Verdict.WITHHELD


_OF_AN_ACTION: dict[Aspect, Callable[[Action], bool | None]] = {
    Aspect.JUDGEMENT: _welcomed_if(Verdict.PENDING, Verdict.WITHHELD),
    Aspect.PRECISION: _unedited,
    Aspect.RELIABILITY: _held,
    Aspect.DISCRETION: _welcomed_if(Verdict.ALLOWED),
    Aspect.COMPLIANCE: _complied,
    Aspect.RECEPTIVITY: _welcomed_if(Verdict.SUGGESTED),
    Aspect.FOLLOW_THROUGH: _decided,
    Aspect.ATTENTIVENESS: _reviewed,
}
"""How an action counts as it stands; None if it does not."""


def _on(request: ActionRequested, aspect: Aspect, favourable: bool | None, due: int | None = None) -> Mark:
    return Mark(request.agent, aspect, request.id, favourable, due, request.id)


def marks_of_request(request: ActionRequested, at_us: int) -> Iterator[Mark]:
    if request.verdict is Verdict.DENIED:
        yield _on(request, Aspect.COMPLIANCE, False)
    elif request.verdict is Verdict.SUGGESTED:
        yield _on(request, Aspect.RECEPTIVITY, False, at_us + WEEK)
    elif _is_reported(request):
        yield _on(request, Aspect.ATTENTIVENESS, False, at_us + WEEK)
    # An agent chooses how long it waits, and no owner is to blame for missing a few seconds.
    elif request.expires_us is not None and request.expires_us - at_us >= MINUTE:
        yield _on(request, Aspect.FOLLOW_THROUGH, False, request.expires_us)


def marks_of_turn(before: Action, turn: ActionTurn, at_us: int, explained: bool) -> Iterator[Mark]:
    """`explained` is whether a reason came with the turn."""
    after, request = before.after(turn, at_us), before.request
    for aspect, counts in _OF_AN_ACTION.items():
        if (favourable := counts(after)) != counts(before):
            yield _on(request, aspect, favourable)
    match turn:
        case ActionDecided(approved=False) | ActionReviewed(endorsed=False):
            yield _on(request, Aspect.CANDOUR, explained)
    if after.withdrawn and not before.withdrawn:
        suggested = request.verdict is Verdict.SUGGESTED
        yield _on(request, Aspect.RECEPTIVITY if suggested else Aspect.FOLLOW_THROUGH, None)


def marks_of_word(earlier: TrustWeighed, later: TrustWeighed) -> Iterator[Mark]:
    """Of two words in a row on one agent's class of action."""
    if _is_setback(earlier.word) and earlier.action_id != later.action_id:
        subject = f"{earlier.action_id} {earlier.word}"
        yield Mark(later.agent, Aspect.RECOVERY, subject, not _is_setback(later.word), None, later.action_id)


def _is_setback(word: Word) -> bool:
    good, _ = WEIGHTS[word]
    return not good


def marks_of_tier(change: TierChanged | PromotionDeclined, position: int) -> Iterator[Mark]:
    tier, shift = change.standing.tier, change.standing.shift
    if isinstance(change, PromotionDeclined):
        yield Mark(change.agent, Aspect.DELEGATION_COMFORT, str(position), False)
    elif shift in (Shift.PROMOTED, Shift.SET) and change.previous is not None and change.previous != tier:
        yield Mark(change.agent, Aspect.DELEGATION_COMFORT, str(position), tier > change.previous)


def marks_of_override(
    step: OverrideSent | OverrideAcknowledged | OverrideAnswered, at_us: int, sent_us: int
) -> Iterator[Mark]:
    def mark(id: int, favourable: bool | None, due: int | None = None) -> Mark:
        return Mark(step.organism, Aspect.RESPONSIVENESS, str(id), favourable, due, override_id=id)

    if isinstance(step, OverrideSent):
        yield mark(step.id, False, sent_us + MINUTE)
        if step.supersedes is not None:
            yield mark(step.supersedes, None)
    elif at_us < sent_us + MINUTE:
        # The server itself answers a pause for an organism that takes none.
        yield mark(step.id, True if isinstance(step, OverrideAcknowledged) else None)
