"""Clients send the same few queries again and again, and checking one takes longer than answering it."""

from collections import OrderedDict
from collections.abc import Iterator

from graphql import DocumentNode
from strawberry.extensions import SchemaExtension

_MOST = 200
_LONGEST = 8000
"""Strawberry's own caches would keep queries of any length, and the invalid ones too."""

_valid: OrderedDict[tuple[str, int, int], DocumentNode] = OrderedDict()


class KnownQueries(SchemaExtension):
    _known = False

    @property
    def _key(self) -> tuple[str, int, int]:
        """With the limits that its text was held to."""
        settings = self.execution_context.context["caller"].services.settings
        return self.execution_context.query or "", settings.max_query_tokens, settings.max_nesting

    def on_parse(self) -> Iterator[None]:
        if (document := _valid.get(self._key)) is not None:
            _valid.move_to_end(self._key)
            self.execution_context.graphql_document, self._known = document, True
        yield

    def on_validate(self) -> Iterator[None]:
        context = self.execution_context
        if self._known:
            context.pre_execution_errors = []
        yield
        document, short = context.graphql_document, len(self._key[0]) <= _LONGEST
        if document is not None and short and context.pre_execution_errors == []:
            _valid[self._key] = document
            if len(_valid) > _MOST:
                _valid.popitem(last=False)
