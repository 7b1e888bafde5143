"""The owner's commands about tiers."""

from mindscape.application.control.policy import terms_for
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.requests import checked_class, checked_reason
from mindscape.domain.control.rulings import Terms
from mindscape.domain.control.tiers import Tier
from mindscape.domain.control.trust import Trust, trust_id
from mindscape.domain.events import Cause
from mindscape.domain.text import checked_name


def load_trust(workspace: Workspace, agent: str, action: str, terms: Terms | None = None) -> Trust:
    last = workspace.last_event(trust_id(agent, action))
    return Trust.after(last, agent, action, terms or terms_for(workspace, agent, action))


def decide_promotion(
    workspace: Workspace, agent: str, action: str, tier: Tier, grant: bool, reason: str | None, cause: Cause
) -> int:
    agent, action, reason = checked_name(agent, "agent"), checked_class(action), checked_reason(reason)
    return workspace.decide_all(
        lambda: load_trust(workspace, agent, action).decide_promotion(tier, grant, reason, cause)
    )


def set_tier(
    workspace: Workspace, agent: str, action: str, tier: Tier, reason: str | None, cause: Cause
) -> int:
    agent, action, reason = checked_name(agent, "agent"), checked_class(action), checked_reason(reason)
    return workspace.decide_all(lambda: load_trust(workspace, agent, action).set_tier(tier, reason, cause))
