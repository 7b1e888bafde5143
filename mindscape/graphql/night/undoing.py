"""Taking back what a night did."""

from typing import Annotated

import strawberry

from mindscape.application.night.undoing import undo_deed
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.memory.curating import snapshot_at_head
from mindscape.graphql.receipts import Receipt, user_error
from mindscape.graphql.scalars import BigInt


@input_type
class UndoDeedInput:
    """A merge or a promotion, as an item of a dream gives it."""

    deed: BigInt = described("The item's `deed`.")
    entity: strawberry.ID = described("Its `entityId`.")
    other: strawberry.ID | None = described("Its `otherId`, if it has one.", default=None)


@object_type
class UndoMutations:
    @resolver
    async def undo_deed(
        self, info: strawberry.Info, input: Annotated[UndoDeedInput, argument("What to undo.")]
    ) -> Receipt:
        """Undo a night's merge or promotion, which no later night does again. It is a correction, so
        `undoCorrection` takes it back. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace, snapshot = (
            caller.services.workspaces.get(owner.workspace),
            await snapshot_at_head(caller, owner),
        )
        try:
            position = await undo_deed(
                workspace, snapshot, input.deed, input.entity, input.other, cause_of(owner)
            )
        except Refused as refusal:
            return Receipt(position=None, errors=[user_error(refusal)])
        return Receipt(position=BigInt(position), errors=[])
