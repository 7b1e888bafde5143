"""What a model may ask of the schema. All that is not named here is closed to it."""

from typing import Any

from graphql import (
    ArgumentNode,
    DocumentNode,
    FieldNode,
    GraphQLSchema,
    OperationDefinitionNode,
    OperationType,
    TypeInfo,
    TypeInfoVisitor,
    Visitor,
    visit,
)

from mindscape.domain.errors import Refused

ROOTS = ("mind", "status", "viewer", "talk", "garden", "keeping")

WRITING_ARGUMENTS = {("Mind", "recall"): ("agent", "traceId", "parentId", "runId")}
WRITING_FIELDS = {("Dream", "narrative")}
"""Its first reading asks a language model for it, but not for a reader that only looks, as a model does."""


def check_within_fence(schema: GraphQLSchema, document: DocumentNode) -> None:
    """By each field's own name and parent type, wherever it stands, so no alias or fragment hides one."""
    operations = [each for each in document.definitions if isinstance(each, OperationDefinitionNode)]
    if any(each.operation is not OperationType.QUERY for each in operations):
        raise Refused("Only a query can be run here: no mutation, and no subscription.")
    if len(operations) != 1:
        raise Refused("Send exactly one query.")
    place = TypeInfo(schema)
    visit(document, TypeInfoVisitor(place, _Fence(schema, place)))


class _Fence(Visitor):
    def __init__(self, schema: GraphQLSchema, place: TypeInfo) -> None:
        super().__init__()
        self._root, self._place = schema.query_type, place

    def enter_field(self, node: FieldNode, *_: Any) -> None:
        parent, name = self._place.get_parent_type(), node.name.value
        if parent is self._root and name not in (*ROOTS, "__typename"):
            raise Refused(
                f"`{name[:80]}` is not open here. Begin with one of {', '.join(ROOTS)}."
                " `search_schema` gives the path to a field."
            )
        given: list[ArgumentNode] = list(node.arguments or ())
        for argument in (each.name.value for each in given):
            if parent and argument in WRITING_ARGUMENTS.get((parent.name, name), ()):
                raise Refused(f"With `{argument}`, `{name}` would be recorded. Leave it out.")
