"""The policy that stands, as commands consult it."""

from datetime import datetime

from mindscape.application.workspaces import Workspace
from mindscape.domain.control.rulings import Deed, Ruling, Terms


def terms_for(workspace: Workspace, agent: str, action: str) -> Terms:
    return Terms()


def ruling_for(workspace: Workspace, deed: Deed, at: datetime) -> Ruling:
    return Ruling(terms_for(workspace, deed.agent, deed.action))
