"""The sample's first meditation. It is a real one, on the days that were filled in."""

from mindscape.application.clock import now
from mindscape.application.control.overrides import is_paused
from mindscape.application.meditation.deciding import request_meditation
from mindscape.application.workspaces import Workspace
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.meditation.cast import MEDITATION


def ask_for_meditation(workspace: Workspace) -> None:
    """Once for a sample. The worker holds it, so the start does not wait."""
    if workspace.practice().version == 0 and not is_paused(workspace, MEDITATION.name):
        request_meditation(workspace, Cause(SYSTEM, now()))
