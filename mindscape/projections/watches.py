"""Which workspaces have watched folders."""

from sqlalchemy import Connection, func, select

from mindscape.domain.watches import WATCHES_ID
from mindscape.projections.log import events, workspaces


def watch_changes(connection: Connection) -> dict[str, int]:
    """For each workspace that ever had one, how often its choice of folders has changed."""
    e = events.c
    last = select(func.max(e.stream_version)).where(
        e.workspace == workspaces.c.workspace, e.stream_id == WATCHES_ID
    )
    rows = connection.execute(select(workspaces.c.workspace, last.scalar_subquery()))
    return {workspace: version for workspace, version in rows if version}
