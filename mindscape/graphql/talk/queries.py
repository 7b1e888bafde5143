"""The schema, as the assistant reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import MindscapeError, Refused
from mindscape.domain.memory.sensitivity import Clearance
from mindscape.graphql.caller import Caller


@dataclass(frozen=True)
class _Guarded(Caller):
    clearance: Clearance

    async def identify(self, right: Right | None = None) -> Principal:
        return replace(await super().identify(right), clearance=self.clearance)


class SchemaQueries:
    def __init__(self, caller: Caller, reader: Principal) -> None:
        self._caller = _Guarded(caller.services, caller.credentials, reader.clearance)

    async def ask(self, query: str, variables: Mapping[str, Any] | None = None) -> Any:
        from mindscape.graphql.schema import schema

        result = await schema.execute(query, dict(variables or {}), context_value={"caller": self._caller})
        for error in result.errors or ():
            cause = error.original_error
            raise cause if isinstance(cause, MindscapeError) else Refused(error.message)
        return result.data
