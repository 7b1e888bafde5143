"""Asking to act, and all that follows. Each command decides on the log, never on a projection."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from mindscape.application.control.covering import Loaded
from mindscape.application.control.policy import charge_for
from mindscape.application.control.rulings import (
    pass_gates,
    ruling_at_use,
    ruling_on,
    unsure_gates,
    without_gates,
)
from mindscape.application.control.trust import load_trust
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.actions import Action, ActionEnded, action_id, action_of
from mindscape.domain.control.own_organisms import is_own
from mindscape.domain.control.requests import (
    LONGEST_REASON,
    ActionRequested,
    Request,
    checked_reason,
    digest_of,
    kept,
)
from mindscape.domain.control.rulings import Ground
from mindscape.domain.control.trust import Trust, not_before
from mindscape.domain.control.verdicts import Verdict, judge
from mindscape.domain.errors import LimitExceeded, NotFound, Refused
from mindscape.domain.events import Cause, Event, stream_id
from mindscape.domain.instants import to_micros
from mindscape.domain.masking import mask
from mindscape.domain.text import storable_value
from mindscape.domain.workspaces import keyed_id

MOST_REVIEWED = 500


@dataclass(frozen=True)
class Made:
    events: Sequence[Event[Any]]
    detail: str
    """For the outcome, which no erasure of the request's sources reaches: so it quotes nobody."""


Making = Callable[[Cause], Made]


def request_action(
    workspace: Workspace,
    request: Request,
    sender: Principal,
    now: datetime,
    beside: Callable[[ActionRequested], Sequence[Event[Any]]] = lambda _: (),
) -> tuple[Loaded, int]:
    """Returns the action, which a key may have made earlier, and a position that knows it.

    What `beside` makes of the request is saved with it.
    """
    request = request.checked()
    deed, key = request.deed, workspace.store.key
    sender.require_to_be(deed.agent)
    if is_own(deed.agent) and not is_own(sender.actor):
        raise Refused("That name is reserved for Mindscape's own organisms.", field="agent")
    digest = digest_of(key, deed.arguments)
    id = id_for_key(workspace, deed.agent, request.key) if request.key else uuid4()
    outcomes: list[Loaded] = []

    def decision() -> list[Event[Any]]:
        if request.key and (earlier := _load(workspace, str(id))):
            asked = earlier.action.request
            is_same = (asked.action, asked.digest) == (deed.action, digest)
            if not is_same or (deed.cost or 0) > (asked.cost or 0) or not concerns(earlier.action, sender):
                raise Refused("That key belongs to another request.", field="key")
            outcomes.append(earlier)
            return []
        charge = charge_for(workspace, str(id), deed, Cause(sender.actor, now))
        ruling = ruling_on(workspace, deed, now)
        trust = load_trust(workspace, deed.agent, deed.action, ruling.terms)
        cause = not_before(Cause(sender.actor, now), trust.last_us)
        event = request.event(id, digest, judge(trust, ruling), ruling.terms.expires_in_seconds, cause)
        outcomes.append(Loaded(Action(event.payload, sender.actor, 1, to_micros(cause.at)), [event]))
        return [
            *trust.start(str(id), cause),
            event,
            *(charge if event.payload.verdict is Verdict.ALLOWED else ()),
            *beside(event.payload),
        ]

    position = workspace.decide_all(decision)
    return outcomes[-1], position


def decide_action(
    workspace: Workspace,
    id: str,
    approve: bool,
    edits: Any,
    reason: str | None,
    sender: Principal,
    now: datetime,
) -> int:
    """`edits` are all the arguments as they should be; None leaves them as they are."""
    reason, key, edits = checked_reason(reason), workspace.store.key, storable_value(edits)
    if edits is not None and not approve:
        raise Refused("Edits go with an approval.", field="arguments")
    charge: list[Event[Any]] = []

    def turn(loaded: Loaded, _: Trust, cause: Cause) -> Event[Any]:
        deed, digest = loaded.deed, None if edits is None else digest_of(key, edits)
        if digest in (None, loaded.action.digest, digest_of(key, deed.arguments)):
            event = loaded.action.decide(approve, None, None, reason, cause)
        elif mask(edits) != edits:
            raise Refused("The edit holds a secret, which cannot be stored for the agent.", field="arguments")
        else:
            event = loaded.action.decide(approve, digest, kept(edits), reason, cause)
            # An edit may keep what the request quotes.
            event = replace(event, sources=loaded.events[0].sources if loaded.body else ())
        if approve:
            if edits is None and loaded.body is None:
                raise Refused("Its arguments are erased, so nobody can tell what would be allowed.", "id")
            unsure = unsure_gates(workspace, loaded, now)
            deed = replace(deed, cost=loaded.action.request.cost)
            deed = deed if edits is None else replace(deed, arguments=edits)
            charge[:] = charge_for(workspace, loaded.action.request.id, deed, Cause(sender.actor, now))
            ruling = without_gates(ruling_on(workspace, deed, now), unsure)
            pass_gates(ruling, "id" if edits is None else "arguments")
            if charge:
                pass_gates(ruling, "id", Ground.BUDGET)
        return event

    return _take_turn(workspace, id, sender, now, turn, charge)


def begin_action(
    workspace: Workspace, id: str, arguments: Any, sender: Principal, now: datetime, requested: Any = None
) -> int:
    """`arguments`, if given, must be those that the permission covers, and `requested` the request's."""
    return _take_turn(workspace, id, sender, now, _beginning(workspace, arguments, requested, now))


def carry_out_action(workspace: Workspace, id: str, making: Making, sender: Principal, now: datetime) -> int:
    """For work within the log. Its beginning, its events and its end commit together, and so exactly once."""
    begin, ahead = _beginning(workspace, None, None, now), list[Event[Any]]()

    def turn(loaded: Loaded, trust: Trust, cause: Cause) -> Event[Any] | None:
        ahead.clear()
        if loaded.action.used:
            return None
        try:
            begun, made = begin(loaded, trust, cause), making(cause)
        except Refused as refusal:
            return loaded.action.end(False, checked_reason(str(refusal)[:LONGEST_REASON]), cause)
        ahead.extend((begun, *made.events))
        return loaded.action.after(begun.payload, to_micros(cause.at)).end(True, made.detail, cause)

    return _take_turn(workspace, id, sender, now, turn, ahead=ahead)


def _beginning(
    workspace: Workspace, arguments: Any, requested: Any, now: datetime
) -> Callable[[Loaded, Trust, Cause], Event[Any]]:
    key = workspace.store.key
    digest = None if arguments is None else digest_of(key, arguments)

    def turn(loaded: Loaded, trust: Trust, cause: Cause) -> Event[Any]:
        event = loaded.action.begin(digest, cause)
        ruling = ruling_at_use(workspace, loaded, loaded.real_arguments(key, arguments, requested), now)
        pass_gates(ruling, "id")
        if loaded.action.decision is None:
            # A permission that a tier gave must not be hoarded past a demotion or a pause.
            reasons = tuple(reason for reason in ruling.reasons if reason.ground is not Ground.BUDGET)
            judged = judge(trust, replace(ruling, reasons=reasons))
            if judged.verdict is not Verdict.ALLOWED:
                raise Refused(f"It is no longer allowed. {judged.reasons[0].message} Ask again.", field="id")
        return event

    return turn


def report_outcome(
    workspace: Workspace, id: str, succeeded: bool, detail: str | None, sender: Principal, now: datetime
) -> int:
    detail = checked_reason(detail, "detail")
    return _take_turn(
        workspace, id, sender, now, lambda it, _, cause: it.action.end(succeeded, detail, cause)
    )


def withdraw_action(workspace: Workspace, id: str, sender: Principal, now: datetime) -> int:
    return _take_turn(workspace, id, sender, now, lambda it, _, cause: it.action.withdraw(cause))


def review_actions(
    workspace: Workspace,
    ids: Sequence[str],
    endorse: bool,
    note: str | None,
    sender: Principal,
    now: datetime,
) -> tuple[int, list[Refused]]:
    """A bad id costs only itself: its refusal has a field such as `ids.3`."""
    if len(ids) > MOST_REVIEWED:
        raise LimitExceeded(f"Review at most {MOST_REVIEWED} actions at once.", field="ids")
    note, position, refusals = checked_reason(note, "note"), workspace.store.max_notification_id() or 0, []
    for place, id in enumerate(ids):
        try:
            position = _take_turn(
                workspace, id, sender, now, lambda it, _, cause: it.action.review(endorse, note, cause)
            )
        except Refused as refusal:
            refusals.append(type(refusal)(str(refusal), f"ids.{place}"))
    return position, refusals


def id_for_key(workspace: Workspace, agent: str, key: str) -> UUID:
    return stream_id("action", keyed_id(workspace.store.key, agent, key))


def action_keyed(workspace: Workspace, agent: str, key: str) -> Loaded | None:
    return _load(workspace, str(id_for_key(workspace, agent, key)))


def concerns(action: Action, who: Principal) -> bool:
    """An agent's token knows the actions of the agent it is bound to, or else those that it asked for."""
    if who.role is not Role.AGENT:
        return True
    is_bound = who.agent is not None and not who.names_itself
    return who.agent == action.request.agent if is_bound else who.actor == action.asked_by


def load_action(workspace: Workspace, id: str, who: Principal) -> Loaded:
    loaded = _load(workspace, id)
    if loaded is None or not concerns(loaded.action, who):
        raise NotFound("No action has that id.", field="id")
    return loaded


def _load(workspace: Workspace, id: str) -> Loaded | None:
    # An id from outside may name any stream, and one of another kind may be long.
    if (stream := action_id(id)) is None or action_of(_events(workspace, stream, 1)) is None:
        return None
    events = _events(workspace, stream)
    action = action_of(events)
    return None if action is None else Loaded(action, events)


def _events(workspace: Workspace, stream: UUID, limit: int | None = None) -> list[Event[Any]]:
    return [event for event in workspace.events.get(stream, limit=limit) if isinstance(event, Event)]


def _take_turn(
    workspace: Workspace,
    id: str,
    sender: Principal,
    now: datetime,
    turn: Callable[[Loaded, Trust, Cause], Event[Any] | None],
    beside: Sequence[Event[Any]] = (),
    ahead: Sequence[Event[Any]] = (),
) -> int:
    """Saves an action's next event, what that does to trust, and what the turn put `ahead` or `beside` it."""

    def decision() -> list[Event[Any]]:
        loaded = load_action(workspace, id, sender)
        before, request = loaded.action, loaded.action.request
        trust = load_trust(workspace, request.agent, request.action)
        cause = not_before(Cause(sender.actor, now), before.last_us, trust.last_us)
        if (event := turn(loaded, trust, cause)) is None:
            return []
        said = before.after(event.payload, to_micros(cause.at)).said
        failed = isinstance(event.payload, ActionEnded) and not event.payload.succeeded
        if said is not None and said != before.said:
            return [event, *trust.weigh(request.id, said.word, before.said, failed, cause)]
        # Once the owner has to decide, a permission from before that cannot end it.
        may_recover = before.decision is not None or trust.standing.failures <= trust.terms.retries
        if isinstance(event.payload, ActionEnded) and not failed and may_recover:
            return [event, *trust.recover(request.id, cause)]
        return [event]

    def together() -> list[Event[Any]]:
        own = decision()
        return [*ahead, *own, *beside]

    return workspace.decide_all(together)
