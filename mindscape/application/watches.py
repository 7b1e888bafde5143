"""Choosing the folders that the server follows."""

from mindscape.application.workspaces import Workspace
from mindscape.domain.events import Cause
from mindscape.domain.watches import Watch


def watch_folder(workspace: Workspace, watch: Watch, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.watches().watch(watch, workspace.store.key, cause))


def unwatch_folder(workspace: Workspace, path: str, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.watches().unwatch(path, workspace.store.key, cause))
