"""Why a restored or imported workspace may not answer quite as its original did."""

from collections.abc import Iterator

from sqlalchemy import func, select

from mindscape.application.memory.searching import EXACT_UP_TO
from mindscape.application.workspaces import Workspace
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
