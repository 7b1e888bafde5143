"""Refusing an operation that is too long, too deep or too costly before any of it runs."""

from collections.abc import Iterator
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLNamedType,
    GraphQLObjectType,
    GraphQLSchema,
    GraphQLSyntaxError,
    InlineFragmentNode,
    Lexer,
    OperationDefinitionNode,
    SelectionSetNode,
    Source,
    TokenKind,
    get_named_type,
    get_operation_ast,
    value_from_ast_untyped,
)
from strawberry.extensions import SchemaExtension

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.text import storable
from mindscape.graphql.connections import DEFAULT_PAGE
from mindscape.settings import Settings

_OPENING = (TokenKind.BRACE_L, TokenKind.BRACKET_L)
_CLOSING = (TokenKind.BRACE_R, TokenKind.BRACKET_R)

# Fields that run a search or a total of their own, where most only read what is at hand.
_COSTS = {
    **dict.fromkeys(("mind", "traces", "runs", "usageBy", "organisms", "currents"), 100),
    **dict.fromkeys(("organism", "narration", "statistics", "health", "healthHistory"), 100),
    **dict.fromkeys(("groups", "unpriced", "portals", "portal", "calls", "timeline", "entry"), 100),
    **dict.fromkeys(("overrides", "override"), 100),
    **dict.fromkeys(("boards", "board"), 100),
    "results": 100,
    **dict.fromkeys(("promises", "habits", "nudges"), 300),
    **dict.fromkeys(("dreams", "items"), 100),
    "archive": 200,
    **dict.fromkeys(("threads", "thread", "turns", "sharedContext", "persona"), 100),
    **dict.fromkeys(("say", "submitTurn", "contextBundle"), 10_000),
    **dict.fromkeys(("patterns", "pattern", "patternUses"), 100),
    **dict.fromkeys(("meditations", "meditation", "proposals", "proposal", "lessons", "lesson"), 200),
    **dict.fromkeys(("climbs", "guidance"), 100),
    "briefing": 1000,
    "dream": 100,
    "setpoints": 1000,
    "series": 1000,
    **dict.fromkeys(("actions", "trust", "trusts", "history"), 100),
    **dict.fromkeys(("policies", "spending"), 100),
    "linkedNotes": 500,
    "testPolicy": 2000,
    **dict.fromkeys(("dimension", "curve"), 100),
    "dimensions": 1200,
    "communities": 100,
    **dict.fromkeys(("mentions", "facts", "related"), 100),
    **dict.fromkeys(("scopes", "episodes", "entities", "entity", "strata"), 100),
    **dict.fromkeys(("recall", "memoryGraph"), 500),
    **dict.fromkeys(("recall", "conversation", "why", "outline"), 500),
    **dict.fromkeys(("cost", "compareRuns", "erasurePreview"), 2000),
}
_AT_HAND = {
    ("Strata", "entities"),
    ("Episode", "entities"),
    ("RelatedEntity", "entity"),
    ("TrackResult", "patterns"),
}
"""They only share a name with one of those, as does any field that is a plain value."""


class Limits(SchemaExtension):
    @property
    def _settings(self) -> Settings:
        settings: Settings = self.execution_context.context["caller"].services.settings
        return settings

    def on_parse(self) -> Iterator[None]:
        context = self.execution_context
        if context.graphql_document is None:
            check_text(context.query or "", self._settings)
        context.variables = _cleaned(context.variables, self._settings.max_nesting)
        yield

    def on_execute(self) -> Iterator[None]:
        context, settings = self.execution_context, self._settings
        assert context.graphql_document is not None
        if operation := get_operation_ast(context.graphql_document, context.operation_name):
            measure = _Measure(context.graphql_document, operation, context.variables, settings.max_page_size)
            depth, cost = measure.of_operation(context.schema._schema)
            if depth > settings.max_query_depth:
                raise LimitExceeded(
                    f"The query is {depth} fields deep; the limit is {settings.max_query_depth} "
                    "(MINDSCAPE_MAX_QUERY_DEPTH)."
                )
            if cost > settings.max_query_cost:
                raise LimitExceeded(
                    f"The query costs {cost}, counting each field for each entry of the pages above it; "
                    f"the limit is {settings.max_query_cost} (MINDSCAPE_MAX_QUERY_COST). Use smaller pages."
                )
        yield


def check_text(query: str, settings: Settings) -> None:
    """The parser recurses, so nesting is measured before it runs."""
    lexer, depth = Lexer(Source(query)), 0
    try:
        for _ in range(settings.max_query_tokens + 1):
            token = lexer.advance()
            depth += (token.kind in _OPENING) - (token.kind in _CLOSING)
            if token.kind is TokenKind.EOF:
                return
            if depth > settings.max_nesting:
                raise LimitExceeded(
                    f"The query nests more than {settings.max_nesting} deep (MINDSCAPE_MAX_NESTING)."
                )
            if token.value and token.value != storable(token.value):
                raise Refused(
                    "A string in the query holds NUL or half a surrogate pair. Pass it as a variable."
                )
    except GraphQLSyntaxError:
        return  # The parser reports it.
    raise LimitExceeded(
        f"The query has more than {settings.max_query_tokens} tokens (MINDSCAPE_MAX_QUERY_TOKENS)."
    )


def _cleaned(value: Any, nesting: int, depth: int = 0) -> Any:
    """Variables, with text changed as it is on its way into the log."""
    if isinstance(value, str):
        return storable(value)
    if not isinstance(value, dict | list):
        return value
    if depth > nesting:
        raise LimitExceeded(f"A variable is nested more than {nesting} deep (MINDSCAPE_MAX_NESTING).")
    if isinstance(value, list):
        return [_cleaned(item, nesting, depth + 1) for item in value]
    return {storable(key): _cleaned(item, nesting, depth + 1) for key, item in value.items()}


class _Measure:
    """The depth and cost of a valid operation. Each fragment is measured once, however often it is spread."""

    def __init__(
        self,
        document: DocumentNode,
        operation: OperationDefinitionNode,
        variables: dict[str, Any] | None,
        largest_page: int,
    ) -> None:
        self._operation = operation
        self._fragments = {
            d.name.value: d for d in document.definitions if isinstance(d, FragmentDefinitionNode)
        }
        self._measured: dict[str, tuple[int, int]] = {}
        self._largest_page = largest_page
        self._variables = {
            definition.variable.name.value: value_from_ast_untyped(definition.default_value)
            for definition in operation.variable_definitions or ()
            if definition.default_value is not None
        } | (variables or {})

    def of_operation(self, schema: GraphQLSchema) -> tuple[int, int]:
        return self._of(self._operation.selection_set, schema.get_root_type(self._operation.operation))

    def _of(self, selections: SelectionSetNode | None, parent: GraphQLNamedType | None) -> tuple[int, int]:
        parts = [self._part(node, parent) for node in selections.selections] if selections else []
        return max((depth for depth, _ in parts), default=0), sum(cost for _, cost in parts)

    def _part(self, node: object, parent: GraphQLNamedType | None) -> tuple[int, int]:
        if isinstance(node, InlineFragmentNode):
            return self._of(node.selection_set, parent)
        if isinstance(node, FragmentSpreadNode):
            name = node.name.value
            if name not in self._measured:
                self._measured[name] = self._of(self._fragments[name].selection_set, parent)
            return self._measured[name]
        assert isinstance(node, FieldNode)
        name = node.name.value
        field = parent.fields.get(name) if isinstance(parent, GraphQLObjectType) else None
        depth, cost = self._of(node.selection_set, None if field is None else get_named_type(field.type))
        if field is None:
            return 1, 1 + cost  # Introspection, whose depth graphql-core bounds.
        if "first" in field.args:
            cost *= self._page_size(node)
        elif "spanIds" in field.args:
            cost *= self._largest_page
        at_hand = node.selection_set is None or (parent and parent.name, name) in _AT_HAND
        return 1 + depth, cost + (1 if at_hand else _COSTS.get(name, 1))

    def _page_size(self, node: FieldNode) -> int:
        given = (
            value_from_ast_untyped(each.value, self._variables)
            for each in node.arguments or ()
            if each.name.value in ("first", "last")
        )
        size = max(
            (int(each) for each in given if isinstance(each, int | float) and 0 <= each < 2**31),
            default=DEFAULT_PAGE,
        )
        # A larger page is refused by its field, which names that limit.
        return max(1, min(size, self._largest_page))
