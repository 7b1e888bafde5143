"""The Observable contract: an organism registers, and reports."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from mindscape.application.prices import RateCopier
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.reports import Registration, State, Voice
from mindscape.domain.steps import Step, glimpse_of
from mindscape.domain.testimony import observe
from mindscape.domain.text import checked_name


@dataclass(frozen=True, kw_only=True)
class Report:
    organism: str
    states: Sequence[State] = ()
    steps: Sequence[Step] = ()
    heartbeat_at: datetime | None = None
    dropped: int | None = None
    key: str | None = None


@dataclass(frozen=True)
class Reported:
    position: int
    refusals: list[Refused]
    """One for each bad item, with a field such as `steps.3.id`."""


def register_organism(
    workspace: Workspace, registration: Registration, sender: Principal, now: datetime, *, own: bool = False
) -> int:
    """`now` is the default of every time, and no state is later. `own` is for Mindscape's processes."""
    voice = voice_of(workspace, registration.name, "name", sender, now, own=own)
    return workspace.observe([voice.register(registration)]).position


def record_report(
    workspace: Workspace,
    rates: RateCopier,
    report: Report,
    sender: Principal,
    now: datetime,
    nesting: int,
    *,
    own: bool = False,
) -> Reported:
    """Returns once all is committed. A bad item costs only itself."""
    voice = voice_of(workspace, report.organism, "organism", sender, now, own=own)
    items: list[tuple[str, Callable[[], Event[Any]]]] = [
        *(
            (f"steps.{n}", partial(_step, voice, step, sender, nesting))
            for n, step in enumerate(report.steps)
        ),
        *((f"states.{n}", partial(voice.state, state, n)) for n, state in enumerate(report.states)),
    ]
    if report.heartbeat_at is not None:
        items.append(("", partial(voice.heartbeat, report.heartbeat_at)))
    if report.dropped:
        items.append(("", partial(voice.dropped, report.dropped, report.key)))
    events, refusals = [], []
    for path, make in items:
        try:
            events.append(make())
        except Refused as refusal:
            refusals.append(Refused(str(refusal), ".".join(filter(None, (path, refusal.field)))))
    rates.copy_for(workspace, (event.payload for event in events))
    return Reported(workspace.observe(events).position, refusals)


def voice_of(
    workspace: Workspace, name: str, field: str, sender: Principal, now: datetime, *, own: bool = False
) -> Voice:
    name = checked_name(name, field)
    sender.require_to_be(name, field)
    return Voice(name, Cause(sender.actor, now), workspace.store.key, own)


def _step(voice: Voice, step: Step, sender: Principal, nesting: int) -> Event[Any]:
    glimpse = glimpse_of(step, voice.organism, voice.cause.at, secrets.token_hex(8), own=voice.own)
    try:
        return observe(glimpse, sender.actor, sender.agent, voice.workspace_key, nesting)
    except Refused as refusal:
        raise Refused(f"The step was refused: {refusal}.") from None
