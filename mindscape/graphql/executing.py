"""Most fields of an answer are plain attributes. The stock executor takes five times as long over each."""

from collections.abc import Callable
from functools import cache
from typing import Any

from graphql import GraphQLLeafType, GraphQLObjectType, get_nullable_type
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter


@cache
def _plain_fields(parent: GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any], bool]]:
    """Scalars and enums without a resolver: the attribute, its writer, and whether it may be null."""
    found = {}
    for name, field in parent.fields.items():
        own, kind = (
            field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF),
            get_nullable_type(field.type),
        )
        if own is not None and own.is_basic_field and isinstance(kind, GraphQLLeafType):
            found[name] = (own.python_name, kind.coerce_output_value, kind is field.type)
    return found


class Executor(StrawberryGraphQLCoreExecutionContext):
    """An extension's `resolve` is not called for plain fields."""

    def execute_field(self, parent: GraphQLObjectType, source: Any, details: Any, *place: Any) -> Any:
        if plain := _plain_fields(parent).get(details[0].node.name.value):
            attribute, write, is_nullable = plain
            try:
                if (value := getattr(source, attribute)) is not None:
                    return write(value)
                if is_nullable:
                    return None
            except Exception:
                pass  # The stock way meets it again, and reports it with its place.
        return super().execute_field(parent, source, details, *place)
