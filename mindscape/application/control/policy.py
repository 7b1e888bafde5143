"""The policies that stand, as commands change and consult them."""

from datetime import datetime
from typing import Any

from mindscape.application.workspaces import Workspace
from mindscape.domain.control.rulings import Deed, Ruling, Terms
from mindscape.domain.events import Cause


def apply_policy(workspace: Workspace, text: str, name: str | None, cause: Cause) -> tuple[int, bool]:
    """The position, and whether anything changed."""
    event = None

    def decision() -> Any:
        nonlocal event
        return (event := workspace.policies().apply(text, name, cause))

    return workspace.decide(decision), event is not None


def withdraw_policy(workspace: Workspace, name: str, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.policies().withdraw(name, cause))


def class_of(workspace: Workspace, agent: str, tool: str, arguments: Any) -> str | None:
    """The class of action of a coding agent's tool call. One without has `action_of_tool(tool)`."""
    return workspace.policies().rulebook.class_of(agent, tool, arguments)


def terms_for(workspace: Workspace, agent: str, action: str) -> Terms:
    return workspace.policies().rulebook.terms(agent, action)


def ruling_for(workspace: Workspace, deed: Deed, at: datetime) -> Ruling:
    """Its terms may be stricter than those of `terms_for`: a tool call can be of several classes at once."""
    return workspace.policies().rulebook.find(deed).ruling()
