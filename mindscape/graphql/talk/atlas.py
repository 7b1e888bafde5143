"""Searching the part of the live schema that a model may query."""

import math
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from graphql import (
    GraphQLArgument,
    GraphQLEnumType,
    GraphQLField,
    GraphQLInputField,
    GraphQLInputObjectType,
    GraphQLNamedType,
    GraphQLObjectType,
    GraphQLSchema,
    get_named_type,
    is_required_argument,
)

from mindscape.domain.memory.recall.terms import terms_of
from mindscape.domain.talk.cuts import left_out
from mindscape.graphql.talk.fence import ROOTS, WRITING_ARGUMENTS

_MOST = 10
_ROOM = 6500
"""Characters, so that an answer has whole entries, and is not cut within them."""
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PAGING = ("after", "before", "last")


@dataclass(frozen=True)
class _Entry:
    name: str
    title: frozenset[str]
    owner: frozenset[str]
    about: frozenset[str]
    depth: int
    told: dict[str, Any]


def _terms(*texts: str | None) -> frozenset[str]:
    return frozenset(terms_of(_HUMP.sub(" ", " ".join(filter(None, texts)))))


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


class Atlas:
    def __init__(self, schema: GraphQLSchema) -> None:
        assert schema.query_type is not None
        self._root = schema.query_type
        self.paths = self._walk(by_lists=False)
        """For each type in reach, the shortest way to it."""
        self._listings = self._walk(by_lists=True)
        self._entries = [entry for kind in self.paths for entry in self._entries_of(kind)]
        self._entries += map(self._of_choices, self._choices())
        self._spread = Counter(term for it in self._entries for term in it.title | it.about)

    def search(self, words: str) -> dict[str, Any]:
        wanted, names = _terms(words[:500]), set(re.findall(r"[\w.]+", words[:500]))
        scored = [(score, it) for it in self._entries if (score := self._score(it, wanted, names))]
        matches: list[dict[str, Any]] = []
        for _, entry in sorted(scored, key=lambda pair: -pair[0])[:_MOST]:
            if not matches or len(str([*matches, entry.told])) <= _ROOM:
                matches.append(entry.told)
        if not matches:
            return {"matches": [], "hint": "Try other words. `Mind` lists where all queries begin."}
        more = len(scored) - len(matches)
        return {"matches": matches} | ({"more": left_out(more, "matches")} if more else {})

    def _score(self, entry: _Entry, wanted: frozenset[str], names: set[str]) -> float:
        score = 0.0
        for term in wanted:
            told = (term in entry.about) * (2 if entry.name.startswith("Mind.") else 1)
            weight = max(told, 3 / math.sqrt(len(entry.title)) if term in entry.title else 0)
            rarity = math.log(1 + len(self._entries) / (1 + self._spread[term]))
            score += rarity * (weight + (term in entry.owner))
        # What lies near the root is what a query begins with.
        return score / (1 + entry.depth / 5) + 100 * (entry.name in names)

    def _fields(self, kind: GraphQLObjectType) -> dict[str, GraphQLField]:
        return {
            name: field
            for name, field in kind.fields.items()
            if (kind is not self._root or name in ROOTS) and not field.deprecation_reason
        }

    def _walk(self, *, by_lists: bool) -> dict[GraphQLObjectType, tuple[str, ...]]:
        """A way `by_lists` needs no id, which the model may have yet to learn."""
        paths: dict[GraphQLObjectType, tuple[str, ...]] = {self._root: ()}
        queue = deque(paths)
        while queue:
            kind = queue.popleft()
            # Of two ways of one length, that through the field which is named as the type is the usual one.
            for name, field in sorted(self._fields(kind).items(), key=lambda it: not _is_namesake(*it)):
                inner, step = get_named_type(field.type), _step(name, field)
                is_open = not by_lists or kind is self._root or (step == name and _is_list(field))
                if isinstance(inner, GraphQLObjectType) and inner not in paths and is_open:
                    paths[inner] = (*paths[kind], step)
                    queue.append(inner)
        return paths

    def _ways(self, kind: GraphQLObjectType, *last: str) -> list[str]:
        ways = (paths[kind] for paths in (self.paths, self._listings) if kind in paths)
        return list(dict.fromkeys(".".join((*way, *last)) for way in ways))

    def _entries_of(self, kind: GraphQLObjectType) -> Iterator[_Entry]:
        fields, depth, owner = self._fields(kind), len(self.paths[kind]), _terms(kind.name)
        if kind.name.endswith(("Connection", "Edge", "PageInfo")):
            return
        if kind is not self._root:
            told = {"type": kind.name, "about": _line(kind.description), "paths": self._ways(kind)}
            listed = [f"{_step(name, field)}: {field.type}" for name, field in fields.items()]
            about = _terms(kind.description)
            yield _Entry(kind.name, owner, frozenset(), about, depth, told | {"fields": listed})
        for name, field in fields.items():
            told = {"field": f"{kind.name}.{name}: {field.type}", "about": _line(field.description)}
            told["paths"] = self._ways(kind, _step(name, field))
            closed = (*WRITING_ARGUMENTS.get((kind.name, name), ()), *_PAGING[1:])
            arguments = {each: it for each, it in field.args.items() if each not in closed}
            if arguments:
                told["arguments"] = [_argument(each, it) for each, it in arguments.items()]
            if selectable := _selectable(get_named_type(field.type)):
                told["select"] = selectable
            about = _terms(
                field.description,
                *(
                    f"{each} {it.description}"
                    for each, it in arguments.items()
                    if each not in ("first", *_PAGING)
                ),
            )
            yield _Entry(f"{kind.name}.{name}", _terms(name), owner, about, depth + 1, told)

    def _choices(self) -> list[GraphQLNamedType]:
        """The enums and the inputs that fields in reach take or give."""
        fields = [field for kind in self.paths for field in self._fields(kind).values()]
        queue = deque(get_named_type(field.type) for field in fields)
        queue.extend(get_named_type(it.type) for field in fields for it in field.args.values())
        found: dict[GraphQLNamedType, None] = {}
        while queue:
            kind = queue.popleft()
            if kind not in found and isinstance(kind, GraphQLEnumType | GraphQLInputObjectType):
                found[kind] = None
                queue.extend(get_named_type(it.type) for it in getattr(kind, "fields", {}).values())
        return list(found)

    def _of_choices(self, kind: GraphQLNamedType) -> _Entry:
        told: dict[str, Any] = {"type": kind.name, "about": _line(kind.description)}
        if isinstance(kind, GraphQLEnumType):
            names = list(kind.values)
            told["values"] = [f"{name}: {_line(it.description)}" for name, it in kind.values.items()]
        else:
            assert isinstance(kind, GraphQLInputObjectType)
            names = list(kind.fields)
            told["takes"] = [_argument(name, it) for name, it in kind.fields.items()]
        return _Entry(kind.name, _terms(kind.name), frozenset(), _terms(kind.description, *names), 3, told)


def _is_namesake(name: str, field: GraphQLField) -> bool:
    return (
        get_named_type(field.type).name.lower().removesuffix("connection") == name.removesuffix("s").lower()
    )


def _is_list(field: GraphQLField) -> bool:
    return "[" in str(field.type) or get_named_type(field.type).name.endswith("Connection")


def _step(name: str, field: GraphQLField) -> str:
    needed = [f"{each}:" for each, argument in field.args.items() if is_required_argument(argument)]
    return f"{name}({' '.join(needed)})" if needed else name


def _argument(name: str, argument: GraphQLArgument | GraphQLInputField) -> str:
    kind = get_named_type(argument.type)
    inner = kind.values if isinstance(kind, GraphQLEnumType) else getattr(kind, "fields", ())
    within = f" {{{' '.join(inner)}}}" if inner else ""
    return f"{name}: {argument.type}{within}. {_line(argument.description)}"


def _selectable(kind: GraphQLNamedType) -> str | None:
    """Enough to write a query without a second search."""
    if not isinstance(kind, GraphQLObjectType):
        return None
    if kind.name.endswith("Connection"):
        return f"totalCount nodes {{ {_selectable(get_named_type(kind.fields['nodes'].type))} }}"
    return " ".join(
        _step(name, field) + ("{…}" if isinstance(get_named_type(field.type), GraphQLObjectType) else "")
        for name, field in kind.fields.items()
    )
