"""Applying and withdrawing policies."""

import asyncio
from typing import Annotated

import strawberry

from mindscape.application.control.policy import apply_policy, withdraw_policy
from mindscape.domain.access import Right
from mindscape.domain.control.policy.document import read_document
from mindscape.domain.control.policy.policies import name_for
from mindscape.domain.control.policy.source import Mistake
from mindscape.domain.errors import Refused
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for, user_error
from mindscape.graphql.scalars import BigInt


@input_type
class ApplyPolicyInput:
    """A policy."""

    text: str = described("The YAML of .control/policy.yaml.")
    name: str | None = described("Default: the `name` in the text, or else `default`.", default=None)


@input_type
class WithdrawPolicyInput:
    """A standing policy."""

    name: str = described("As `mind.policies` gives it.")


@object_type
class PolicyReceipt(Receipt):
    """The outcome of applying a policy."""

    name: str | None = described("What it stands under; null if it was refused.", default=None)
    changed: bool = described("False if it was refused, or the same text stood already.", default=False)
    line: int | None = described("Of the mistake in the text, if there is one.", default=None)


@object_type
class PolicyMutations:
    @resolver
    async def apply_policy(
        self, info: strawberry.Info, input: Annotated[ApplyPolicyInput, argument("The policy.")]
    ) -> PolicyReceipt:
        """Put a policy in the place of any of its name. After a mistake, the old one stays. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        workspace = caller.services.workspaces.get(owner.workspace)
        try:
            position, changed = await asyncio.to_thread(
                apply_policy, workspace, input.text, input.name, cause_of(owner)
            )
        except Refused as refusal:
            line = refusal.line if isinstance(refusal, Mistake) else None
            return PolicyReceipt(position=None, errors=[user_error(refusal)], line=line)
        name = name_for(read_document(input.text), input.name)
        return PolicyReceipt(position=BigInt(position), errors=[], name=name, changed=changed)

    @resolver
    async def withdraw_policy(
        self, info: strawberry.Info, input: Annotated[WithdrawPolicyInput, argument("The policy.")]
    ) -> Receipt:
        """End a policy. The others stay. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: withdraw_policy(workspace, input.name, cause_of(owner)))
