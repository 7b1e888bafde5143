"""Recording the results of checks."""

from dataclasses import replace
from datetime import datetime
from uuid import uuid4

from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.control.results import Result
from mindscape.domain.events import Cause


def report_result(workspace: Workspace, result: Result, sender: Principal, now: datetime) -> tuple[int, bool]:
    """A position that knows it, and whether it was new."""
    if sender.agent is not None:
        sender.require_to_be(result.agent or sender.agent)
        result = replace(result, agent=sender.agent)
    appended = workspace.observe([result.event(workspace.store.key, uuid4(), Cause(sender.actor, now))])
    return appended.position, bool(appended.added)
