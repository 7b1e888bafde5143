"""Nudges as notifications, which leave the machine."""

from mindscape.application.morning.zones import zone_at
from mindscape.domain.control.alerts import Alert
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.morning.nudges import Nudge, NudgeState
from mindscape.projections.events import last_of
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.morning.nudges import nudges_at
from mindscape.projections.snapshot import Snapshot


async def nudge_alerts(snapshot: Snapshot, seen: int) -> list[Alert]:
    """Those raised after that position, and still unanswered."""
    if (latest := await last_of(snapshot, Nudge)) is None or latest.position <= seen:
        return []
    noted = reversed(await nudges_at(snapshot, await zone_at(snapshot)))
    raised = [it for it in noted if it.position > seen and it.nudge.state is NudgeState.RAISED]
    sources, alerts = await episodes_at(snapshot, [it.subject.message for it in raised]), []
    for it, source in zip(raised, sources, strict=True):
        if source and it.matter:
            name = it.subject.name if source.level is Sensitivity.OPEN else "something private"
            alerts.append(Alert(it.nudge.id, f"{name[:1].upper()}{name[1:]}. {it.matter.why}"))
    return alerts
