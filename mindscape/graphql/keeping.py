"""Whose conversations are remembered, and how long spans keep their bodies."""

import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.keeping import set_retention, switch_service
from mindscape.domain.access import Right
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for

_DAYS = "Spans and notes older than this lose their bodies, for good. Null keeps everything."
_PAST = "Whether spans recorded before it was switched on are read too."


@object_type
class RememberedService:
    """A service whose conversations over OTLP become messages, scoped by end user."""

    service: str = described("OTLP's service.name.")
    since: datetime = described("When it was switched on.")
    past: bool = described(_PAST)


@object_type
class Keeping:
    """What this workspace keeps."""

    remembers_runs: bool = described("Whether coding agents' runs are remembered: MINDSCAPE_REMEMBER_RUNS.")
    remembered_services: list[RememberedService] = described("Those that are switched on.")
    retention_days: int | None = described(_DAYS)


@input_type
class SwitchServiceInput:
    """Whether to remember a service's conversations."""

    service: str = described("OTLP's service.name. It need not have sent anything yet.")
    remember: bool = described("Switching off keeps what was remembered.")
    past: bool = described(_PAST, default=False)


@input_type
class SetRetentionInput:
    """A retention period."""

    days: int | None = described(_DAYS, default=None)


@object_type
class KeepingQueries:
    @resolver
    async def keeping(self, info: strawberry.Info) -> Keeping:
        """What this workspace remembers by itself, and for how long it keeps spans' bodies."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.READ)).workspace)
        keeping = await asyncio.to_thread(workspace.keeping)
        return Keeping(
            remembers_runs=caller.services.settings.remember_runs,
            remembered_services=[
                RememberedService(service=name, since=listening.since, past=not listening.after)
                for name, listening in sorted(keeping.services.items())
            ],
            retention_days=keeping.retention_days,
        )


@object_type
class KeepingMutations:
    @resolver
    async def switch_service(
        self, info: strawberry.Info, input: Annotated[SwitchServiceInput, argument("The switch.")]
    ) -> Receipt:
        """Start or stop remembering the conversations that a service sends over OTLP. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(
            lambda: switch_service(workspace, input.service, input.remember, input.past, cause_of(owner))
        )

    @resolver
    async def set_retention(
        self, info: strawberry.Info, input: Annotated[SetRetentionInput, argument("The period.")]
    ) -> Receipt:
        """Have the bodies of old spans dropped. Labels, totals and remembered messages stay. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: set_retention(workspace, input.days, cause_of(owner)))
