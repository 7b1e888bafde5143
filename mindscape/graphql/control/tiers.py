"""The owner's commands about tiers."""

from typing import Annotated

import strawberry

from mindscape.application.control.trust import decide_promotion, set_tier
from mindscape.domain.access import Right
from mindscape.domain.control.tiers import Tier
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.control import enums  # noqa: F401
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for


@input_type
class SetTierInput:
    """A tier for one agent and one class of action."""

    agent: str = described("Who.")
    action: str = described("The class of action.")
    tier: Tier = described("The tier.")
    reason: str | None = described("Why.", default=None)


@input_type
class DecidePromotionInput(SetTierInput):
    """The answer to a proposed promotion, whose tier it names."""

    grant: bool = described("False declines it until there is new good evidence.", default=True)


@object_type
class TierMutations:
    @resolver
    async def decide_promotion(
        self, info: strawberry.Info, input: Annotated[DecidePromotionInput, argument("The answer.")]
    ) -> Receipt:
        """Grant or decline a promotion that the score has earned. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        workspace, pair = caller.services.workspaces.get(owner.workspace), (input.agent, input.action)
        return await receipt_for(
            lambda: decide_promotion(workspace, *pair, input.tier, input.grant, input.reason, cause_of(owner))
        )

    @resolver
    async def set_tier(
        self, info: strawberry.Info, input: Annotated[SetTierInput, argument("The tier.")]
    ) -> Receipt:
        """Set a tier up to the ceiling, whatever the score. It also ends an escalation. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.GOVERN)
        workspace, pair = caller.services.workspaces.get(owner.workspace), (input.agent, input.action)
        return await receipt_for(
            lambda: set_tier(workspace, *pair, input.tier, input.reason, cause_of(owner))
        )
