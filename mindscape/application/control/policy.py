"""The policies that stand, as commands change and consult them."""

from datetime import datetime
from typing import Any

from mindscape.application.workspaces import Workspace
from mindscape.domain.control.policy.charges import CHARGES_ID, CostCharged
from mindscape.domain.control.policy.rulebook import Rulebook
from mindscape.domain.control.rulings import Deed, Ruling, Terms
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import to_micros


def apply_policy(workspace: Workspace, text: str, name: str | None, cause: Cause) -> tuple[int, bool]:
    """The position, and whether anything changed."""
    event = None

    def decision() -> Any:
        nonlocal event
        return (event := workspace.policies().apply(text, name, cause))

    return workspace.decide(decision), event is not None


def withdraw_policy(workspace: Workspace, name: str, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.policies().withdraw(name, cause))


def terms_for(workspace: Workspace, agent: str, action: str) -> Terms:
    return workspace.policies().rulebook.terms(agent, action)


def ruling_for(workspace: Workspace, deed: Deed, at: datetime, rulebook: Rulebook | None = None) -> Ruling:
    """Its terms may be stricter than those of `terms_for`: a tool call can be of several classes at once."""
    finding = (rulebook or workspace.policies().rulebook).find(deed)
    return finding.ruling(workspace.meter.objections(finding.budgets, deed, to_micros(at)))


def charge_for(workspace: Workspace, id: str, deed: Deed, cause: Cause) -> list[Event[CostCharged]]:
    """What to save if the deed is allowed. Call it before `ruling_for`: a charge between them voids it."""
    if not deed.cost:
        return []
    last = workspace.last_event(CHARGES_ID)
    charged = CostCharged(id, deed.agent, deed.action, deed.cost, deed.run_id)
    return [Event(CHARGES_ID, last.originator_version + 1 if last else 1, charged, cause.at, cause.actor)]
