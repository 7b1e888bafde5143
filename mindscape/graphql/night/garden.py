"""The Nightly Garden as it stands now, and what the owner asks of it."""

import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.clock import now
from mindscape.application.control.overrides import is_paused
from mindscape.application.night.commands import request_night, set_time_zone, zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Right
from mindscape.domain.night import cast
from mindscape.domain.night.garden import Ending
from mindscape.domain.night.schedule import NIGHT, next_instant
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for

_LABELS = {step.name: step.label or step.name for step in cast.STEPS}


@object_type
class Garden:
    """The Nightly Garden, read from the log itself."""

    time_zone: str = described("The workspace's: the owner's choice, or else the server's machine's.")
    time_zone_chosen: bool = described("Whether the owner chose it.")
    next_night_at: datetime | None = described("Null while it is paused, or MINDSCAPE_NIGHTLY is off.")
    paused: bool = described("Whether an override holds it.")
    requested: bool = described("A night is asked for, and waits for a worker or for unread messages.")
    running: bool = described("Whether a night has begun and not ended.")
    step: str | None = described("The label of the step that is at work.")
    failed: list[str] = described("The organisms whose steps failed in the last night that ended.")


@input_type
class SetTimeZoneInput:
    """A workspace's time zone."""

    time_zone: str | None = described("A name such as Europe/Lisbon. Null is the machine's.", default=None)


def _garden_type(workspace: Workspace, by_the_clock: bool) -> Garden:
    garden, zone, paused = workspace.garden(), zone_of(workspace), is_paused(workspace, cast.GARDEN.name)
    endings = garden.last.endings if garden.last else {}
    due = next_instant(now(), NIGHT, zone).astimezone(zone)
    return Garden(
        time_zone=zone.key,
        time_zone_chosen=garden.time_zone is not None,
        next_night_at=due if by_the_clock and not paused else None,
        paused=paused,
        requested=garden.requested or bool(garden.simulations),
        running=garden.running is not None,
        step=_LABELS.get(garden.running.step or "") if garden.running else None,
        failed=[organism for organism, ending in endings.items() if ending is Ending.FAILED],
    )


@object_type
class GardenQueries:
    @resolver
    async def garden(self, info: strawberry.Info) -> Garden:
        """When the next night is due, and how far one has come."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.READ)).workspace)
        return await asyncio.to_thread(_garden_type, workspace, caller.services.settings.nightly)


@object_type
class GardenMutations:
    @resolver
    async def dream(self, info: strawberry.Info) -> Receipt:
        """Ask for a night now. A worker runs it, and `garden` shows how far it is. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: request_night(workspace, cause_of(owner)))

    @resolver
    async def set_time_zone(
        self, info: strawberry.Info, input: Annotated[SetTimeZoneInput, argument("The zone.")]
    ) -> Receipt:
        """Choose by whose clock nights and mornings come. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: set_time_zone(workspace, input.time_zone, cause_of(owner)))
