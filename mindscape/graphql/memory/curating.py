"""The owner's corrections of the graph."""

from collections.abc import Awaitable, Callable
from typing import Annotated

import strawberry

from mindscape.application.memory.curating import Curator
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Refused
from mindscape.domain.memory.messages import scope_id
from mindscape.graphql.caller import Caller, caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.memory.enums import EntityKind
from mindscape.graphql.receipts import Receipt, user_error
from mindscape.graphql.scalars import BigInt
from mindscape.projections.memory.graph.sight import sight_of
from mindscape.projections.snapshot import Snapshot

_WHAT = argument("What to change.")


@input_type
class InScope:
    scope: str | None = described("Default: `default`.", default=None)


@input_type
class OfEntity(InScope):
    id: strawberry.ID = described("The entity.")


@input_type
class RenameEntityInput(OfEntity):
    """A new name. The old ones stay as aliases."""

    name: str = described("Mentions of it join this entity, unless another has that name already.")


@input_type
class AliasEntityInput(OfEntity):
    """A further name."""

    alias: str = described("Mentions of it that are of the same kind join this entity.")


@input_type
class MergeEntitiesInput(OfEntity):
    """Two entities that are one."""

    into: strawberry.ID = described("The entity that stays, with its name and kind.")


@input_type
class UnmergeEntityInput(OfEntity):
    """A merge to undo, be it the owner's, the builder's or a night's."""

    part: strawberry.ID = described("From the entity's `merges`. It is the id of what comes out.")


@input_type
class SplitEntityInput(OfEntity):
    """Mentions that mean someone or something else of the same name."""

    mentions: list[strawberry.ID] | None = described("Those that leave, by their ids.", default=None)
    messages: list[BigInt] | None = described("Or by the positions of their episodes.", default=None)
    name: str | None = described("For the new entity. Default: what its mentions call it.", default=None)


@input_type
class PinEntityInput(OfEntity):
    """An entity to keep as evergreen, or no longer."""

    pinned: bool = described("False unpins it.", default=True)


@input_type
class CorrectEntityInput(OfEntity):
    """Give one of `kind` and `wrong`."""

    kind: EntityKind | None = described("What it really is.", default=None)
    wrong: bool = described("It is no entity: hide it with its facts, and skip new mentions.", default=False)


@input_type
class CorrectFactInput(InScope):
    """Retract a fact, or replace its relation or object. This binds all that was said until now."""

    id: strawberry.ID = described("The fact.")
    retract: bool = described("It never held.", default=False)
    relation: str | None = described("The right relation, such as `works_at`.", default=None)
    object: strawberry.ID | None = described("The right object: an entity of the scope.", default=None)


@input_type
class UndoCorrectionInput(InScope):
    """A correction to take back."""

    correction: BigInt = described("The position of its receipt, which an entity's `history` has too.")


@input_type
class ReprocessInput(InScope):
    """Messages to read again, with today's extractor and corrections."""

    entity: strawberry.ID | None = described("Only those that mention it. Default: all.", default=None)


@object_type
class SplitReceipt(Receipt):
    """The outcome of a split."""

    entity: strawberry.ID | None = described("The new entity.")


async def snapshot_at_head(caller: Caller, owner: Principal) -> Snapshot:
    """So that a correction is decided on every one before it."""
    reader = caller.services.reader
    return await reader.snapshot(owner, None, (await reader.progress(owner.workspace)).head)


async def _curate(
    info: strawberry.Info, input: InScope, command: Callable[[Curator], Awaitable[int]]
) -> Receipt:
    caller = caller_of(info)
    owner, services = await caller.identify(Right.CURATE), caller.services
    workspace = services.workspaces.get(owner.workspace)
    snapshot = await snapshot_at_head(caller, owner)
    try:
        scope = owner.scope_for(input.scope)
        sight = await sight_of(snapshot, scope_id(workspace.store.key, scope))
        return Receipt(
            position=BigInt(await command(Curator(workspace, scope, sight, cause_of(owner)))), errors=[]
        )
    except Refused as refusal:
        return Receipt(position=None, errors=[user_error(refusal)])


@object_type
class CurateMutations:
    @resolver
    async def rename_entity(
        self, info: strawberry.Info, input: Annotated[RenameEntityInput, _WHAT]
    ) -> Receipt:
        """Rename an entity. Owners only."""
        return await _curate(info, input, lambda curator: curator.rename(input.id, input.name))

    @resolver
    async def alias_entity(self, info: strawberry.Info, input: Annotated[AliasEntityInput, _WHAT]) -> Receipt:
        """Give an entity a further name. Owners only."""
        return await _curate(info, input, lambda curator: curator.alias(input.id, input.alias))

    @resolver
    async def merge_entities(
        self, info: strawberry.Info, input: Annotated[MergeEntitiesInput, _WHAT]
    ) -> Receipt:
        """Merge one entity into another. Owners only."""
        return await _curate(info, input, lambda curator: curator.merge(input.id, input.into))

    @resolver
    async def unmerge_entity(
        self, info: strawberry.Info, input: Annotated[UnmergeEntityInput, _WHAT]
    ) -> Receipt:
        """Take a part out of an entity. The builder does not join it again. Owners only."""
        return await _curate(info, input, lambda curator: curator.unmerge(input.id, input.part))

    @resolver
    async def split_entity(
        self, info: strawberry.Info, input: Annotated[SplitEntityInput, _WHAT]
    ) -> SplitReceipt:
        """Move mentions, with their facts, to a new entity. Owners only."""
        half: str | None = None

        async def split(curator: Curator) -> int:
            nonlocal half
            position, half = await curator.split(
                input.id, input.messages or (), input.mentions or (), input.name
            )
            return position

        receipt = await _curate(info, input, split)
        entity = strawberry.ID(half) if half else None
        return SplitReceipt(position=receipt.position, errors=receipt.errors, entity=entity)

    @resolver
    async def pin_entity(self, info: strawberry.Info, input: Annotated[PinEntityInput, _WHAT]) -> Receipt:
        """Pin an entity as evergreen, which holds it in L1, or unpin it. Owners only."""
        return await _curate(info, input, lambda curator: curator.pin(input.id, input.pinned))

    @resolver
    async def correct_entity(
        self, info: strawberry.Info, input: Annotated[CorrectEntityInput, _WHAT]
    ) -> Receipt:
        """Correct an entity's kind, or mark it as wrong. Owners only."""
        return await _curate(info, input, lambda c: c.correct_entity(input.id, input.kind, input.wrong))

    @resolver
    async def correct_fact(self, info: strawberry.Info, input: Annotated[CorrectFactInput, _WHAT]) -> Receipt:
        """Retract or replace a fact. Owners only."""
        return await _curate(
            info, input, lambda c: c.correct_fact(input.id, input.retract, input.relation, input.object)
        )

    @resolver
    async def undo_correction(
        self, info: strawberry.Info, input: Annotated[UndoCorrectionInput, _WHAT]
    ) -> Receipt:
        """Take back any correction of the graph. Owners only."""
        return await _curate(info, input, lambda curator: curator.undo(input.correction))

    @resolver
    async def reprocess(self, info: strawberry.Info, input: Annotated[ReprocessInput, _WHAT]) -> Receipt:
        """Queue earlier messages to be read again; `status { backlog }` counts them. Owners only."""
        return await _curate(info, input, lambda curator: curator.reprocess(input.entity))
