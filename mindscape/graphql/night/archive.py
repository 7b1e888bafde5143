"""A scope's archive, and bringing messages back from it."""

from collections.abc import Sequence
from typing import Annotated

import strawberry

from mindscape.application.night.reactivating import reactivate
from mindscape.domain.access import Right
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.memory.graph_view import graph_of
from mindscape.graphql.memory.view import MemoryView, Scope
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.graphql.scalars import BigInt
from mindscape.projections.memory.graph.sight import Sight
from mindscape.projections.night.archive.entities import archived_ids
from mindscape.projections.night.archive.messages import archive_count

Archived = Annotated[bool | None, argument("Only those in the archive, or only those that are not.")]


async def sifted(sight: Sight, ids: Sequence[str], archived: bool | None) -> Sequence[str]:
    """Entities, as the argument `archived` narrows them."""
    if archived is None:
        return ids
    in_archive = await archived_ids(sight)
    return [id for id in ids if (id in in_archive) == archived]


@object_type
class Archive:
    """What has faded in a scope. `episodes` and `entities` list it, with `archived: true`."""

    sight: strawberry.Private[Sight]

    @resolver
    async def messages(self) -> BigInt:
        """How many messages it holds."""
        return BigInt(await archive_count(self.sight))

    @resolver
    async def entities(self) -> int:
        """How many entities it holds."""
        return len(await archived_ids(self.sight))


@object_type
class ArchiveReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def archive(self, scope: Scope = None) -> Archive:
        """How much of a scope is archived. `strata` counts that too."""
        return Archive(sight=(await graph_of(self.memory, self.memory.scope_id(scope))).sight)


@input_type
class ReactivateInput:
    """Messages that matter again."""

    scope: str | None = described("Default: `default`.", default=None)
    keys: list[strawberry.ID] = described("Their keys. If one is unknown, none is reactivated.")


@object_type
class ArchiveMutations:
    @resolver
    async def reactivate(
        self, info: strawberry.Info, input: Annotated[ReactivateInput, argument("The messages.")]
    ) -> Receipt:
        """Give messages, and the entities that they mention, their full salience again. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(
            lambda: reactivate(workspace, owner.scope_for(input.scope), input.keys, cause_of(owner))
        )
