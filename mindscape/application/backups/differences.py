"""Why a restored or imported workspace may not answer quite as its original did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import func, select

from mindscape.application.memory.searching import EXACT_UP_TO
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import TokenRevoked
from mindscape.domain.events import Event
from mindscape.domain.vault.nightly import NightlyVaultSet
from mindscape.domain.watches import FolderUnwatched
from mindscape.domain.wording import counted
from mindscape.projections.log import levels
from mindscape.projections.memory import jobs, posts
from mindscape.settings import Settings


def differences(workspace: Workspace, settings: Settings) -> Iterator[str]:
    name, rows = workspace.name, workspace.store.rows
    hearing = posts.hearing_posts(workspace.keeping(), settings.remember_runs)
    [(owed,)], [(unheard,)] = rows(jobs.select_owed(name)), rows(posts.select_unheard(name, hearing))
    if owed or (unheard and hearing):
        yield (
            f"{name}: the worker has {counted(owed + unheard, 'event')} left to read. "
            "Answers may change until `status { backlog }` is 0."
        )
    large = select(levels.c.scope).where(levels.c.workspace == name).group_by(levels.c.scope)
    if rows(large.having(func.count() > EXACT_UP_TO)):
        yield (
            f"{name}: a scope of over {EXACT_UP_TO:,} messages is searched through an approximate index. "
            "It was built anew from the same vectors, so recall there may rank some results differently."
        )
    for policy in workspace.policies().standing.values():
        if policy.text is None:
            yield f"{name}: the policy {policy.name} stands, but its text was erased. Apply or withdraw it."


def inheritance(workspace: Workspace, settling: Sequence[Event[Any]]) -> Iterator[str]:
    """What an imported log had put in force: first what was undone on its arrival, then what holds here."""
    undone = Counter(type(event.payload) for event in settling)
    if tokens := undone[TokenRevoked]:
        yield f"Revoked the {counted(tokens, 'token')} that it came with. Make new ones."
    if folders := undone[FolderUnwatched]:
        yield f"Stopped watching {counted(folders, 'folder')}. Run `mindscape connect` again."
    if undone[NightlyVaultSet]:
        yield "Stopped writing its vault each night. Export it with --nightly again."
    keeping = workspace.keeping()
    if days := keeping.retention_days:
        yield f"Its retention holds here too: spans lose their bodies after {counted(days, 'day')}."
    for what, names in (
        ("Policies that stand here too", workspace.policies().standing),
        ("Services that are remembered here too", keeping.services),
        ("Organisms that stay paused", workspace.steering().paused),
    ):
        if names:
            yield f"{what}: {', '.join(sorted(names))}."
