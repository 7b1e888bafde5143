"""Reading the library, changing it, and reviewing its uses."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from mindscape.application.services import Services
from mindscape.application.talk.occasion import parlour_of
from mindscape.application.talk.patterns.shipped import starters
from mindscape.domain.access import Principal
from mindscape.domain.events import Cause, Event
from mindscape.domain.talk.patterns.library import Library
from mindscape.domain.talk.patterns.reviews import no_such_use, review, use_named
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.talk.patterns.library import as_changes, select_changes
from mindscape.projections.talk.patterns.uses import is_use


async def library_at(snapshot: Snapshot, secret: bytes) -> Library:
    return Library(secret, starters(), as_changes(await snapshot.rows(select_changes(snapshot))))


def change_library(
    services: Services, owner: Principal, decision: Callable[[Library], Sequence[Event[Any]]]
) -> int:
    """It blocks."""
    workspace, changes = (
        services.workspaces.get(owner.workspace),
        select_changes(services.reader.whole_log(owner)),
    )
    position = workspace.decide_all(
        lambda: decision(Library(workspace.store.key, starters(), as_changes(workspace.store.rows(changes))))
    )
    parlour_of(services).patterns.tidy(workspace.name)
    return position


async def review_use(services: Services, owner: Principal, id: str, confirmed: bool, cause: Cause) -> int:
    use, workspace = use_named(id), services.workspaces.get(owner.workspace)
    if not await is_use(services.reader.whole_log(owner), use):
        raise no_such_use()
    return await asyncio.to_thread(
        workspace.decide, lambda: review(use, workspace.last_event(use.stream), confirmed, cause)
    )
