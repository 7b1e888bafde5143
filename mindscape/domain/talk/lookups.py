"""The two reading tools as a model sees them, be it the assistant's or an MCP client's."""

from typing import Annotated, Any

from msgspec import Meta, Struct

SEARCHING = (
    "Search the GraphQL schema of all that Mindscape has recorded: traces, runs, cost, memory, actions, "
    "boards and more. Gives the matching fields and types, each with the path from the root that reaches it. "
    "Search before you write a query, and again for a type's name to see its fields."
)
QUERYING = (
    "Run one read-only GraphQL query. Nearly all is under `mind`, as in "
    "{ mind { traces(first: 3) { nodes { id name } } } }, and `mind(at:)` shows the past. "
    '{ mind { recall(query: "…") { text } } } searches memory. Ask for few fields and small pages: what is '
    "too long is cut, and marked [CUT: …]. If it fails, correct it by the error."
)


class SearchSchema(Struct, forbid_unknown_fields=True):
    words: Annotated[str, Meta(min_length=1, description="A few keywords, or the name of a type or field.")]


class RunQuery(Struct, forbid_unknown_fields=True):
    query: Annotated[str, Meta(min_length=1, description="One query operation, with any fragments.")]
    variables: Annotated[dict[str, Any], Meta(description="The values of its variables.")] | None = None
