"""The server's side of an export. The API asks it for the CLI, and the worker for the night."""

import asyncio
from collections import defaultdict
from zoneinfo import ZoneInfo

from mindscape.application.night.commands import zone_of
from mindscape.application.vault.communities import community_drafts
from mindscape.application.vault.dreams import dream_drafts
from mindscape.application.vault.entities import entity_drafts
from mindscape.application.vault.lens import Lens
from mindscape.application.vault.lessons import lesson_drafts
from mindscape.application.vault.runs import run_drafts
from mindscape.application.vault.staleness import every_key, stale_keys
from mindscape.application.workspaces import Workspace
from mindscape.domain.erasure import ContentErased
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.memory.sensitivity import MessageReclassified
from mindscape.domain.night.schedule import checked_time_zone
from mindscape.domain.prices import RateSet
from mindscape.domain.vault.drafts import (
    EDITION,
    MOST_RUNS,
    Changes,
    ChangesWanted,
    Cursor,
    Draft,
    DraftsWanted,
    Kind,
    ids_in,
)
from mindscape.domain.workspaces import keyed_id
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.vault.exported import happened_after, hash_at

_WITHDRAWALS = (ContentErased.topic, MessageReclassified.topic)
"""After one of these every note is drafted again: no reasoning about what it reached can then be wrong."""


async def changes(workspace: Workspace, snapshot: Snapshot, wanted: ChangesWanted) -> Changes:
    lens, since = Lens(snapshot, wanted.terms, await asyncio.to_thread(zone_of, workspace)), wanted.since
    hash = await hash_at(snapshot, snapshot.position)
    cursor = Cursor(snapshot.position, hash, lens.terms, lens.zone.key, EDITION)
    origin = keyed_id(workspace.store.key, "vault", workspace.name)[:8]
    if since and since.hash != await hash_at(snapshot, since.position):
        since = None
    if since and since.position > snapshot.position:
        # Whatever they have yet to reach would seem to be gone.
        raise Unavailable(
            "Projections are behind this vault. Export when `mindscape status` has them up to date."
        )
    if (
        since is None
        or since.terms.within(lens.terms) != since.terms
        or await happened_after(snapshot, since.position, _WITHDRAWALS)
    ):
        return Changes(origin, cursor, sorted(await every_key(lens)), whole=True, withdrawn=True)
    alike = (since.terms, since.zone, since.edition) == (cursor.terms, cursor.zone, cursor.edition)
    if not alike or await happened_after(snapshot, since.position, [RateSet.topic]):
        return Changes(origin, cursor, sorted(await every_key(lens)), whole=True)
    return Changes(origin, cursor, sorted(await stale_keys(lens, since.position)))


async def drafts(snapshot: Snapshot, wanted: DraftsWanted) -> list[Draft]:
    """A key that has no note, or none any longer, gets no draft."""
    lens = Lens(snapshot, wanted.cursor.terms, ZoneInfo(checked_time_zone(wanted.cursor.zone)))
    runs = [ids[0] for ids in ids_in(wanted.keys, Kind.RUN) if len(ids) == 1]
    if len(runs) > MOST_RUNS:
        raise Refused(f"Ask for at most {MOST_RUNS} runs at a time.", field="keys")
    found = await run_drafts(lens, runs)
    for kind, draft in ((Kind.ENTITY, entity_drafts), (Kind.COMMUNITY, community_drafts)):
        scopes: dict[str, list[str]] = defaultdict(list)
        for scope, id in (ids for ids in ids_in(wanted.keys, kind) if len(ids) == 2):
            scopes[scope].append(id)
        for scope, ids in scopes.items():
            found += await draft(lens, scope, ids)
    found += await lesson_drafts(lens, [ids[0] for ids in ids_in(wanted.keys, Kind.LESSON)])
    return found + await dream_drafts(lens, [ids[0] for ids in ids_in(wanted.keys, Kind.DREAM)])
