"""The policies that stand, as they were read."""

from datetime import datetime
from functools import partial

import strawberry

from mindscape.domain.control.policy import policies as domain
from mindscape.domain.control.policy.document import Document
from mindscape.domain.control.rulings import Effect
from mindscape.domain.control.tiers import Tier
from mindscape.graphql.control import enums  # noqa: F401
from mindscape.graphql.control.budgets import Budget, budget_type
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.view import View
from mindscape.projections.control.policy import policies_at

_LINE = "Where it begins in the text."
_CONDITIONS = "What it asks of the agent, the action, the tool and each argument. All must hold."
_UNSET = "Null if this rule does not say."


@object_type
class Gate:
    """A rule on single actions and tool calls."""

    id: str = described("Unique in its policy. A verdict's reasons name it as their `rule`.")
    line: int = described(_LINE)
    effect: Effect = described("`BLOCK` for a hard gate, `WARN` for a soft one, `ASK` or `ALLOW`.")
    description: str | None = described("What the agent is told.")
    conditions: list[str] = described(f"{_CONDITIONS} A gate with none is in words alone, and stops nothing.")


@object_type
class ToolClass:
    """Which of a coding agent's tool calls belong to a class of action."""

    action: str = described("The class.")
    line: int = described(_LINE)
    conditions: list[str] = described(_CONDITIONS)


@object_type
class TierRule:
    """Terms for some agents and classes of action. Of several that apply, the strictest wins."""

    line: int = described(_LINE)
    agent: str = described("Names and globs, such as `*` or `not ada, bo`.")
    action: str = described("Likewise.")
    start: Tier | None = described(f"Where a new pair begins. {_UNSET}")
    ceiling: Tier | None = described(f"The highest tier that counts. {_UNSET}")
    retry_budget: int | None = described(f"Retries after a failure, before the owner is asked. {_UNSET}")
    expires_in_seconds: int | None = described(f"How long a request waits. {_UNSET}")


@object_type
class Policy:
    """One applied .control/policy.yaml."""

    name: str = described("Applying another of this name replaces it.")
    text: str | None = described(
        "The YAML. Null, and the lists empty, if it was erased or the token has a ceiling."
    )
    description: str | None = described("The file's own.")
    applied_at: datetime = described("When it was applied.")
    applied_by: str = described("The actor who applied it.")
    gates: list[Gate] = described("In the order of the file.")
    gate_sequence: list[str] = described("The checks that the file asks agents to run, in order.")
    classes: list[ToolClass] = described("In the order of the file.")
    tiers: list[TierRule] = described("With the file's general terms first, if it has any.")
    budgets: list[Budget] = described("In the order of the file.")


def policy_type(view: View, policy: domain.Policy) -> Policy:
    document = policy.document or Document()
    return Policy(
        name=policy.name,
        text=policy.text,
        description=document.description,
        applied_at=policy.applied_at,
        applied_by=policy.applied_by,
        gates=[
            Gate(
                id=gate.id,
                line=gate.line,
                effect=gate.effect,
                description=gate.description,
                conditions=list(gate.match.wording) if gate.match else [],
            )
            for gate in sorted(document.gates, key=lambda gate: gate.line)
        ],
        gate_sequence=list(document.gate_sequence),
        classes=[
            ToolClass(action=each.action, line=each.line, conditions=list(each.match.wording))
            for each in document.classes
        ],
        tiers=[
            TierRule(
                line=rule.line,
                agent=str(rule.agent),
                action=str(rule.action),
                start=rule.start,
                ceiling=rule.ceiling,
                retry_budget=rule.retries,
                expires_in_seconds=rule.expires_in_seconds,
            )
            for rule in document.tiers
        ],
        budgets=[budget_type(view, budget) for budget in document.budgets],
    )


@object_type
class PolicyReads:
    view: strawberry.Private[View]

    @resolver
    async def policies(self) -> list[Policy]:
        """The policies that stand, by name. All apply together."""
        policies = await self.view.once("policies", partial(policies_at, self.view.snapshot))
        return [policy_type(self.view, policy) for policy in policies.standing.values()]
