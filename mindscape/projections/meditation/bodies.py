"""Bodies under no ceiling. What the owner has approved for an agent is that agent's to read."""

from collections.abc import Collection

from sqlalchemy import Select, and_, select

from mindscape.domain.meditation.changes import CHANGES_ID
from mindscape.projections.log import among, content, events

_c, _e = content.c, events.c


def select_bodies(workspace: str, positions: Collection[int]) -> Select[int, str]:
    return select(_c.position, _c.body).where(_c.workspace == workspace, among(_c.position, positions))


def select_enacted(workspace: str, versions: Collection[int]) -> Select[int, int, str]:
    both = events.join(content, and_(_c.workspace == workspace, _c.position == _e.position))
    own = _e.workspace == workspace, _e.stream_id == CHANGES_ID, among(_e.stream_version, versions)
    return select(_e.stream_version, _e.position, _c.body).select_from(both).where(*own)
