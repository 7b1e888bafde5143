"""Erasing content, with all that came from it."""

from collections.abc import Collection, Sequence
from uuid import uuid4

from mindscape.application.mapper import to_record
from mindscape.application.ports import Record
from mindscape.application.workspaces import Workspace
from mindscape.domain.erasure import erasures
from mindscape.domain.events import Cause


def erase_content(workspace: Workspace, positions: Collection[int], cause: Cause) -> int:
    """The text is gone when this returns. Nothing is appended if it was gone already."""

    def record(reached: Sequence[int]) -> list[Record]:
        return [to_record(event) for event in erasures(reached, cause, uuid4())]

    return workspace.store.erase(positions, record).position
