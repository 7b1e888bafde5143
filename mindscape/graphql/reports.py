import asyncio
from functools import partial
from typing import Annotated, Any

import strawberry

from mindscape.application.reports import Report, record_report, register_organism
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.domain.reports import Registration, State
from mindscape.domain.spans import Tokens
from mindscape.domain.steps import Rejected, Step, StepRef
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for, user_error
from mindscape.graphql.report_inputs import RegisterOrganismInput, ReportInput, StepInput
from mindscape.graphql.scalars import BigInt


@object_type
class ReportMutations:
    @resolver
    async def register_organism(
        self, info: strawberry.Info, input: Annotated[RegisterOrganismInput, argument("Who it is.")]
    ) -> Receipt:
        """Introduce a process as an organism. It needs the right to record."""
        caller = caller_of(info)
        sender = await caller.identify(Right.RECORD)
        workspace, now = caller.services.workspaces.get(sender.workspace), cause_of(sender).at
        return await receipt_for(
            partial(register_organism, workspace, Registration(**vars(input)), sender, now)
        )

    @resolver
    async def report(
        self, info: strawberry.Info, input: Annotated[ReportInput, argument("What it has to say.")]
    ) -> Receipt:
        """
        Record an organism's states and steps. It needs the right to record. A bad item costs only itself:
        the rest is committed, `position` is set, and `errors` names the item, such as `steps.3.id`.
        """
        caller = caller_of(info)
        sender, services = await caller.identify(Right.RECORD), caller.services
        workspace, now = services.workspaces.get(sender.workspace), cause_of(sender).at
        report = Report(
            organism=input.organism,
            states=[State(**vars(state)) for state in input.states or ()],
            steps=[_step(step) for step in input.steps or ()],
            heartbeat_at=input.heartbeat_at,
            dropped=input.dropped,
            key=input.key,
        )
        try:
            reported = await asyncio.to_thread(
                record_report, workspace, services.rates, report, sender, now, services.settings.max_nesting
            )
        except Refused as refusal:
            return Receipt(position=None, errors=[user_error(refusal)])
        return Receipt(position=BigInt(reported.position), errors=list(map(user_error, reported.refusals)))


def _step(step: StepInput) -> Step:
    nested: dict[str, Any] = {
        "rejected": [Rejected(each.option, each.why) for each in step.rejected or ()],
        "caused_by": step.caused_by and StepRef(step.caused_by.trace_id, step.caused_by.id),
        "tokens": step.tokens and Tokens(**{name: count or 0 for name, count in vars(step.tokens).items()}),
    }
    return Step(**vars(step) | nested)
