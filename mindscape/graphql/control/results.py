"""Reporting the results of checks, and listing them."""

import asyncio
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Annotated

import msgspec
import strawberry

from mindscape.application.control.results import report_result
from mindscape.domain.access import Right
from mindscape.domain.control.results import CheckKind, Result, ResultWords
from mindscape.domain.errors import Refused
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, describe_enum, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, user_error
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.control.actions import as_event
from mindscape.projections.control.results import result_count, result_page
from mindscape.projections.snapshot import AnyRow

describe_enum(
    CheckKind,
    "What sort of check a result is of. Some sensors read only one.",
    TEST="A run of tests.",
    CI="A CI job.",
    LINT="A linter, a formatter or a type checker.",
    REVIEW="A review of a change.",
    OTHER="Any other check, or a measurement.",
)


@input_type
class ReportResultInput:
    """One run of a check. It needs `passed`, a count or a `value`."""

    name: str = described("The check, such as `unit` or `coverage`. It can never be erased.")
    kind: CheckKind | None = described("Default: OTHER.", default=None)
    passed: bool | None = described("Default, with counts: whether nothing failed.", default=None)
    passes: int | None = described("How many of its tests passed.", default=None)
    failures: int | None = described("How many failed.", default=None)
    skips: int | None = described("How many were skipped. No sensor counts them.", default=None)
    value: Decimal | None = described("A number that it measured.", default=None)
    attempt: int | None = described("From 1. Without it, a result after a failure is a retry.", default=None)
    commit: str | None = described("The hash of what was checked.", default=None)
    project: str | None = described("Its name, or a path, which stands for its folder's name.", default=None)
    agent: str | None = described("Whose work was checked. Default: the token's agent.", default=None)
    run_id: strawberry.ID | None = described("The run that did the work.", default=None)
    detail: str | None = described("What failed, in up to 10,000 characters.", default=None)
    key: str | None = described("The same token, name and key again record nothing.", default=None)
    at: datetime | None = described("When it ended. Default, and at the latest: now.", default=None)


@object_type
class ResultReceipt(Receipt):
    """The outcome of reporting a result."""

    recorded: bool = described("False if it was refused, or its key was known.", default=False)


@object_type
class CheckResult:
    """A result, as it was reported."""

    position: BigInt = described("Of its event.")
    at: datetime = described("When the check ended.")
    reported_by: str = described("The token that reported it.")
    name: str = described("The check.")
    kind: CheckKind = described("Its sort.")
    passed: bool | None = described("Null if it is only a number, or if everything was skipped.")
    passes: int | None = described("Tests that passed; null without counts.")
    failures: int | None = described("Tests that failed; null without counts.")
    skips: int | None = described("Tests that were skipped; null without counts.")
    value: Decimal | None = described("The number that it measured.")
    attempt: int | None = described("If one was given.")
    commit: str | None = described("The hash of what was checked.")
    project: str | None = described("Its folder's name; null too once erased.")
    agent: str | None = described("Whose work was checked.")
    run_id: strawberry.ID | None = described("The run that did the work.")
    detail: str | None = described("What failed; null too once erased.")


def _result_type(row: AnyRow) -> CheckResult:
    event = as_event(row)
    words = msgspec.json.decode(event.label or "{}", type=ResultWords)
    said = msgspec.structs.asdict(event.payload) | msgspec.structs.asdict(words)
    del said["project_key"]
    return CheckResult(position=row.position, at=event.occurred_at, reported_by=event.actor, **said)


@object_type
class ResultReads:
    view: strawberry.Private[View]

    @resolver
    async def results(
        self,
        name: Annotated[str | None, argument("Only those of this check.")] = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[CheckResult]:
        """The results of checks, the one reported last first."""
        snapshot = self.view.snapshot
        page = await result_page(snapshot, name, window(self.view.settings, first, after, last, before))
        nodes = [_result_type(row) for _, row in page.entries]
        return connection(page, nodes, partial(result_count, snapshot, name))


@object_type
class ResultMutations:
    @resolver
    async def report_result(
        self, info: strawberry.Info, input: Annotated[ReportResultInput, argument("The result.")]
    ) -> ResultReceipt:
        """Record how a test, a CI job or another check went, for setpoints. It needs the right to record."""
        caller = caller_of(info)
        sender = await caller.identify(Right.RECORD)
        workspace = caller.services.workspaces.get(sender.workspace)
        try:
            position, recorded = await asyncio.to_thread(
                report_result, workspace, Result(**vars(input)), sender, cause_of(sender).at
            )
        except Refused as refusal:
            return ResultReceipt(position=None, errors=[user_error(refusal)])
        return ResultReceipt(position=BigInt(position), errors=[], recorded=recorded)
