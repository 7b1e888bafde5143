"""The schema, as the assistant and MCP clients read it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from graphql import GraphQLError, GraphQLSyntaxError, parse
from strawberry import Schema
from strawberry.types.graphql import OperationType

from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import MindscapeError, Refused
from mindscape.domain.memory.sensitivity import Clearance
from mindscape.domain.talk.cuts import cut, left_out
from mindscape.domain.text import storable
from mindscape.graphql.caller import Caller
from mindscape.graphql.limits import check_text
from mindscape.graphql.talk.atlas import Atlas
from mindscape.graphql.talk.fence import check_within_fence

_MOST_ERRORS = 5


@dataclass(frozen=True)
class _Guarded(Caller):
    clearance: Clearance

    async def identify(self, right: Right | None = None) -> Principal:
        return replace(await super().identify(right), clearance=self.clearance, only_looks=True)


def _schema() -> Schema:
    from mindscape.graphql.schema import schema

    return schema


@cache
def atlas() -> Atlas:
    return Atlas(_schema()._schema)


class SchemaQueries:
    def __init__(self, caller: Caller, reader: Principal) -> None:
        self._caller = _Guarded(caller.services, caller.credentials, reader.clearance)

    async def ask(self, query: str, variables: Mapping[str, Any] | None = None) -> Any:
        context = {"caller": self._caller}
        result = await _schema().execute(query, dict(variables or {}), context_value=context)
        for error in result.errors or ():
            cause = error.original_error
            raise cause if isinstance(cause, MindscapeError) else Refused(error.message)
        return result.data

    def search(self, words: str) -> dict[str, Any]:
        return atlas().search(words)

    async def run(self, query: str, variables: Mapping[str, Any] | None = None) -> dict[str, Any]:
        query, schema = storable(query), _schema()
        check_text(query, self._caller.services.settings)
        try:
            check_within_fence(schema._schema, parse(query))
        except GraphQLSyntaxError as error:
            raise Refused(_told(error)) from None
        # The thread's own turns are in its history, which leaves out a forbidden one before the lane can.
        clearance = replace(self._caller.clearance, for_model=True, conversation=None)
        result = await schema.execute(
            query,
            dict(variables or {}),
            context_value={"caller": replace(self._caller, clearance=clearance)},
            allowed_operation_types=[OperationType.QUERY],
        )
        errors = list(dict.fromkeys(map(_told, result.errors or ())))
        if more := errors[_MOST_ERRORS:]:
            errors[_MOST_ERRORS:] = [left_out(len(more), "errors")]
        if result.data is None:
            raise Refused(" ".join(errors))
        return ({"errors": errors} if errors else {}) | {"data": result.data}


def _told(error: GraphQLError) -> str:
    path = ".".join(step for step in error.path or () if isinstance(step, str))
    where = path or next((f"{at.line}:{at.column}" for at in error.locations or ()), None)
    return cut(error.message, 500) + (f" (At {where}.)" if where else "")
