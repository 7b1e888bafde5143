"""Sending an override, and an organism's two replies. All is decided on the log, never on a projection."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Any

from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Right
from mindscape.domain.control.overrides import (
    Answer,
    Order,
    Override,
    OverrideStatus,
    read_remarks,
    read_values,
)
from mindscape.domain.control.own_organisms import OWN_OVERRIDES, is_own
from mindscape.domain.control.steering import STEERING_ID, Unanswered
from mindscape.domain.errors import Forbidden, NotFound, Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.text import checked_name, storable
from mindscape.domain.workspaces import keyed_id

_ERASED = "Its target or value was erased before it was taken."


def is_paused(workspace: Workspace, organism: str) -> bool:
    """One look into an index, for what is newer than the cached aggregate."""
    return organism in workspace.steering().paused


def send_override(
    workspace: Workspace, order: Order, registered: Collection[str] | None, sender: Principal, now: datetime
) -> tuple[int, int]:
    """Returns its id and a position. `registered` is None for an organism that nothing has shown."""
    sender.require(order.kind.right)
    name = checked_name(order.organism, "organism")
    if is_own(name):
        if name not in OWN_OVERRIDES:
            others = ", ".join(OWN_OVERRIDES)
            raise Refused(f"{name!r} takes no overrides. Of Mindscape's own, these do: {others}.", "organism")
        registered = OWN_OVERRIDES[name]
    elif registered is None and not _is_expected(workspace, name):
        raise NotFound(f"No organism named {name!r} has been seen, and no token is bound to it.", "organism")
    id = 0

    def decision() -> list[Event[Any]]:
        nonlocal id
        cause = Cause(sender.actor, now)
        events = workspace.steering().send(replace(order, organism=name), registered or (), cause)
        id = events[0].originator_version
        return events

    position = workspace.decide_all(decision)
    return id, position


def _is_expected(workspace: Workspace, name: str) -> bool:
    bound = (token.agent for token in workspace.keyring().tokens.values())
    return name in bound or is_paused(workspace, name)


def addressee(listener: Principal, organism: str | None) -> str:
    """Whose overrides a token may hear and answer."""
    listener.require(Right.RECORD)
    if (named := organism or listener.agent) is None:
        raise Refused("Name the organism, since this token is bound to none.", field="organism")
    name = checked_name(named, "organism")
    if listener.agent not in (None, name):
        raise Forbidden(f"This token hears only the overrides of {listener.agent!r}.")
    if is_own(name):
        raise Forbidden("Mindscape's own organisms answer for themselves.")
    return name


def acknowledge_override(workspace: Workspace, organism: str, id: int, key: str | None, cause: Cause) -> int:
    claim = keyed_id(workspace.store.key, "claim", storable(key)) if key else None
    is_erased = False

    def decision() -> list[Event[Any]]:
        nonlocal is_erased
        steering = workspace.steering()
        events = steering.acknowledge(organism, id, claim, cause)
        is_erased = bool(events) and _has_lost_its_meaning(opened(workspace, steering.unanswered[id]))
        return steering.call_off(organism, id, _ERASED, cause.at) if is_erased else events

    position = workspace.decide_all(decision)
    if is_erased:
        raise Refused(f"{_ERASED} Do not carry it out.", field="id")
    return position


def _has_lost_its_meaning(override: Override) -> bool:
    return override.sent.specific and override.remarks.target is None and override.values.value is None


def answer_override(workspace: Workspace, organism: str, id: int, answer: Answer, cause: Cause) -> int:
    return workspace.decide_all(lambda: workspace.steering().answer(organism, id, answer, cause))


def opened(workspace: Workspace, owed: Unanswered) -> Override:
    """Its words are read each time, so that no cache keeps what was erased."""
    [record] = workspace.store.select_events(STEERING_ID, gt=owed.sent.id - 1, lte=owed.sent.id)
    event = workspace.mapper.to_domain_event(record)
    assert isinstance(event, Event)
    return Override(
        owed.sent,
        to_micros(event.occurred_at),
        event.actor,
        read_remarks(event.label),
        read_values(event.body),
        OverrideStatus.ACKNOWLEDGED if owed.acknowledged else OverrideStatus.SENT,
        owed.acknowledged_at,
    )
