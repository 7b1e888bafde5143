"""A briefing as one reader sees it, and as it may leave the machine."""

from copy import copy
from dataclasses import replace
from datetime import UTC, datetime

from mindscape.application.morning.sections import PARTS, Morning
from mindscape.application.morning.zones import zone_at
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.alerts import Alert
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import from_micros
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.memory.sensitivity import Clearance, Sensitivity
from mindscape.domain.morning.briefing import Line, Section
from mindscape.domain.morning.mornings import BriefingAssembled
from mindscape.projections.events import last_of
from mindscape.projections.snapshot import Snapshot

_CEILING = Sensitivity.PRIVATE
_FIRST, _LAST = datetime(2, 1, 1, tzinfo=UTC), datetime(9998, 1, 1, tzinfo=UTC)


def set_briefing_hour(workspace: Workspace, hour: str, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.mornings().set_hour(hour, cause))


async def morning_of(snapshot: Snapshot) -> Morning:
    if not _FIRST < (instant := from_micros(snapshot.now)) < _LAST:
        raise Refused("That instant is too near the end of the calendar for a briefing.", field="at")
    zone = await zone_at(snapshot)
    morning = Morning(snapshot, instant.astimezone(zone).date(), zone)
    snapshot.expire_by(morning.midnight(1))
    return morning


async def sections_of(morning: Morning) -> list[Section]:
    return [section for part in PARTS if (section := await part.section(morning)).lines]


async def briefing_alerts(snapshot: Snapshot, seen: int) -> list[Alert]:
    """Today's, if it was assembled after that position. What is sensitive is only counted."""
    last = await last_of(snapshot, BriefingAssembled)
    if last is None or last.position <= seen or not any(last.payload.lines.values()):
        return []
    if (morning := await morning_of(snapshot)).day != last.payload.day:
        return []
    outside = copy(snapshot)
    outside.clearance = Clearance(ceiling=_CEILING)
    free = {line for each in await sections_of(replace(morning, snapshot=outside)) for line in each.lines}
    told: list[str] = []
    for section in await sections_of(morning):
        shown = [text for line in section.lines if line in free and (text := _if_free(line))]
        rest = section.total - len(shown)
        told += [f"{section.title}:", *(f"• {text}" for text in shown)]
        told += [f"• {rest:,} {'more ' * bool(shown)}on the page"] * bool(rest)
    return [Alert(str(last.position), line) for line in told]


def _if_free(line: Line) -> str | None:
    """A card's title, for one, has no level of its own."""
    text = f"{line.text} ({line.note})" if line.note else line.text
    return text if line.may_leave and classify_text(text).level.rank <= _CEILING.rank else None
