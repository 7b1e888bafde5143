"""A token in the hands of a model."""

from dataclasses import dataclass, replace
from typing import Any

from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Refused
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.graphql.caller import Caller
from mindscape.graphql.schema import schema


@dataclass(frozen=True)
class ModelCaller(Caller):
    agent: str | None = None
    """What it calls itself. Only a token that could record under that name is believed."""

    async def identify(self, right: Right | None = None) -> Principal:
        """Always an agent, and one that reads no forbidden message merely for want of a ceiling."""
        principal = await super().identify(right)
        named = self.agent if principal.may(Right.RECORD) else None
        own = "mcp" if principal.owns_installation else principal.actor.removeprefix("token:")
        ceiling = principal.clearance.ceiling or Sensitivity.SENSITIVE
        clearance = replace(principal.clearance, actor=principal.actor, ceiling=ceiling)
        agent = principal.agent or named or own
        return replace(principal, agent=agent, clearance=clearance, names_itself=principal.agent is None)

    async def ask(self, query: str, **variables: Any) -> Any:
        result = await schema.execute(query, variables, context_value={"caller": self})
        if result.errors:
            raise Refused(result.errors[0].message)
        return result.data
