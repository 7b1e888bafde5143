"""Choosing what a workspace keeps."""

from mindscape.application.workspaces import Workspace
from mindscape.domain.events import Cause


def switch_service(workspace: Workspace, service: str, on: bool, past: bool, cause: Cause) -> int:
    head = workspace.store.max_notification_id() or 0
    return workspace.decide(lambda: workspace.keeping().switch(service, on, past, head, cause))


def set_retention(workspace: Workspace, days: int | None, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.keeping().retain(days, cause))
