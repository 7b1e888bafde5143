"""What the notifier looks for. Another kind is one function and one line of `ALARMS`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from mindscape.application.morning.briefing import briefing_alerts
from mindscape.application.morning.sending import nudge_alerts
from mindscape.application.senses.acoustic.alerts import emergency_alerts
from mindscape.domain.control.alerts import MOST_LINES, Alert, AlertKind
from mindscape.domain.control.drift import SetpointStatus
from mindscape.domain.control.verdicts import Verdict
from mindscape.projections.checkpoints import Progress
from mindscape.projections.control.actions import ActionCriteria, action_page
from mindscape.projections.control.policy import policies_at
from mindscape.projections.control.setpoints import setpoints_at
from mindscape.projections.control.spending import present_spending
from mindscape.projections.organisms.queries import organisms
from mindscape.projections.paging import Window
from mindscape.projections.prices import price_book
from mindscape.projections.snapshot import Snapshot

_MOST_APPROVALS = 10_000


@dataclass(frozen=True)
class Look:
    snapshot: Snapshot
    progress: Progress
    seen: int
    """The position up to which the owner has been told."""


@dataclass(frozen=True)
class Alarm:
    kind: AlertKind
    title: str
    view: str
    """The page that its link opens."""
    seconds: float
    find: Callable[[Look], Awaitable[list[Alert]]]
    lasting: bool = True
    """It finds all that holds now, which time alone may change. Otherwise only what came after `seen`."""
    most_lines: int = MOST_LINES


async def _approvals(look: Look) -> list[Alert]:
    newer = Window(_MOST_APPROVALS, before=(look.seen, ""))
    page = await action_page(look.snapshot, ActionCriteria(verdicts=[Verdict.PENDING]), newer)
    return [Alert(row.id, f"{row.agent} asks for {row.action}.") for _, row in reversed(page.entries)]


async def _briefing(look: Look) -> list[Alert]:
    return await briefing_alerts(look.snapshot, look.seen)


async def _setpoints(look: Look) -> list[Alert]:
    missed = (each for each in await setpoints_at(look.snapshot) if each.status is SetpointStatus.MISSED)
    return [Alert(f"{each.policy} {each.setpoint.id}", each.summary) for each in missed]


async def _spending(look: Look) -> list[Alert]:
    snapshot, alerts = look.snapshot, []
    for policy in (await policies_at(snapshot)).standing.values():
        for budget in policy.document.budgets if policy.document else ():
            for run, spent in await present_spending(snapshot, await price_book(snapshot), budget):
                if spent.usd and (reason := budget.objection(spent.usd, None)):
                    subject = f"{policy.name} {budget.id} {run or budget.period_at(snapshot.now)[0]}"
                    alerts.append(Alert(subject, f"{reason.message} Run {run}." if run else reason.message))
    return alerts


async def _silence(look: Look) -> list[Alert]:
    silent = (each.name for each in await organisms(look.snapshot) if each.condition.silent and not each.own)
    return [Alert(name, f"{name} has stopped reporting.") for name in silent]


async def _projections(look: Look) -> list[Alert]:
    halts = ((name, checkpoint.halted_at) for name, checkpoint in look.progress.checkpoints.items())
    return [
        Alert(f"{name} {at}", f"The {name} projection is halted at event {at}. See `mindscape status`.")
        for name, at in halts
        if at
    ]


async def _nudges(look: Look) -> list[Alert]:
    return await nudge_alerts(look.snapshot, look.seen)


async def _emergencies(look: Look) -> list[Alert]:
    return await emergency_alerts(look.snapshot, look.seen)


ALARMS = (
    Alarm(AlertKind.EMERGENCIES, "This may be an emergency", "reef", 0, _emergencies, lasting=False),
    Alarm(AlertKind.APPROVALS, "Waiting for your approval", "inbox", 0, _approvals, lasting=False),
    Alarm(AlertKind.BRIEFING, "Your morning briefing", "morning", 2, _briefing, lasting=False, most_lines=80),
    Alarm(AlertKind.SETPOINTS, "A setpoint is missed", "policy", 60, _setpoints),
    Alarm(AlertKind.SPENDING, "A budget is spent", "policy", 15, _spending),
    Alarm(AlertKind.SILENCE, "An agent is silent", "reef", 15, _silence),
    Alarm(AlertKind.PROJECTIONS, "A projection is halted", "audit", 15, _projections),
    Alarm(AlertKind.NUDGES, "A nudge", "morning", 0, _nudges, lasting=False),
)
