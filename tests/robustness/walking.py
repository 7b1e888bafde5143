"""Asking for every field of every type that a query can reach, by paths that lead to real objects."""

import json
from collections import defaultdict, deque

from graphql import get_named_type, is_enum_type, is_object_type, is_required_argument

from mindscape.graphql.schema import schema

SCHEMA = schema._schema

# What an argument is about, where neither its field's type nor its field's name says so.
_SUBJECTS = {
    "why": "Span",
    "briefs": "Span",
    "span": "Span",
    "linkedNotes": "NotePlace",
    "speakers": "Recording",
    "nameSpeaker": "Speaker",
    "guidance": "Proposal",
    "useSkill": "Proposal",
    "dimensions": "Trust",
    "dimension": "Trust",
    "reportOutcome": "Action",
    "setTier": "Trust",
    "decidePromotion": "Trust",
    "reclassify": "Episode",
    "reactivate": "Episode",
    "erase": "Episode",
    "reprocess": "Entity",
    "mergeEntities": "Entity",
    "undoDeed": "Entity",
    "say": "Thread",
    "interrupt": "Thread",
    "sendOverride": "Organism",
    "compareRuns": "Run",
}
_EITHER = [
    ({"id", "name"}, {"id"}),
    ({"id", "about"}, {"id"}),
    ({"left", "right"}, {"left", "right"}),
    ({"event", "spanId"}, {"traceId", "spanId"}),
]
_KNOWN = {
    ("why", "traceId"): f'"{31:032x}"',
    ("why", "spanId"): f'"{2:016x}"',
    ("erasurePreview", "input"): '{text: "the"}',
    ("testPolicy", "input"): '{text: "{classes: {c: {tool: Bash}}, gates: {hard: [{id: a, tool: Bash}]}}"}',
    ("sharedContext", "thread"): '"porch"',
    ("recall", "query"): '"Who keeps bees?"',
    ("linkedNotes", "note"): '"Garden"',
    ("speakers", "conversation"): '"porch"',
    ("patch", "file"): '"AGENTS.md"',
}


def reachable():
    """The object types below `Query`, itself first."""
    found = [SCHEMA.query_type]
    for kind in found:
        inner = (get_named_type(field.type) for field in kind.fields.values())
        found += [each for each in dict.fromkeys(inner) if is_object_type(each) and each not in found]
    return found


def nested(path, selection):
    for _, text in reversed(path):
        selection = f"{text} {{ {selection} }}"
    return selection


def required(field):
    """Some fields need one or another of their optional arguments."""
    needed = next((it for within, it in _EITHER if field.args.keys() >= within), ())
    return [name for name, argument in field.args.items() if is_required_argument(argument) or name in needed]


def is_leaf(field):
    return not is_object_type(get_named_type(field.type))


def has_resolver(kind, name):
    return SCHEMA.type_map[kind].fields[name].extensions["strawberry-definition"].base_resolver is not None


def _flat(values):
    for value in values:
        if isinstance(value, list):
            yield from _flat(value)
        elif value is not None:
            yield value


class Walk:
    """`ask` takes a query and returns its data, or None if it was refused."""

    def __init__(self, ask, left_out):
        self.paths = {"Query": ()}
        """To an object of each type that was met. A step is a field's name, and its text with arguments."""
        self.rows = defaultdict(list)
        """The plain values of the objects met, by type."""
        self.answered = set()
        self._ask, self._left_out = ask, left_out
        self._now, self._later = deque([(SCHEMA.query_type, ())]), deque()
        self._edges = set()
        while self._now or self._later:
            if self._now:
                self._visit(*self._now.popleft())
            else:
                self._visit_with_arguments(*self._later.popleft())

    def subject_of(self, name, field):
        """The rows from which this field's arguments most likely come."""
        named = [kind for kind in self.rows if kind.lower() in name.lower()]
        kind = _SUBJECTS.get(name) or max(named, key=len, default=get_named_type(field.type).name)
        return self.rows.get(kind) or [{}]

    def _is_wanted(self, kind, name):
        """Until it has answered, and its type has been met."""
        field = kind.fields[name]
        is_met = is_leaf(field) or get_named_type(field.type).name in self.paths
        return (kind.name, name) not in self._left_out and not (is_met and (kind.name, name) in self.answered)

    def _visit(self, kind, path):
        wanted = {name: field for name, field in kind.fields.items() if self._is_wanted(kind, name)}
        self._later += [(kind, path, name) for name, field in wanted.items() if required(field)]
        # Pages within pages multiply.
        page = f"(first: {(60, 8, 2)[min(2, sum('first' in text for _, text in path))]})"
        if plain := {name: field for name, field in wanted.items() if not required(field)}:
            self._select(kind, path, {name: name + page * ("first" in it.args) for name, it in plain.items()})

    def _visit_with_arguments(self, kind, path, name):
        field = kind.fields[name]
        texts = (
            ", ".join(f"{it}: {self._literal(name, field, it, row)}" for it in required(field))
            for row in self.subject_of(name, field)[:4]
        )
        for given in dict.fromkeys(texts):
            if not self._is_wanted(kind, name) or self._select(kind, path, {name: f"{name}({given})"}):
                return

    def _literal(self, name, field, argument, row):
        kind = get_named_type(field.args[argument].type)
        if is_enum_type(kind):
            return next(iter(kind.values))
        return _KNOWN.get((name, argument)) or json.dumps(row.get(argument, row.get("id", "1")))

    def _select(self, kind, path, texts):
        """Returns whether any of the fields had a value."""
        leaves = [name for name in texts if is_leaf(kind.fields[name])]
        asked = " ".join(
            text if name in leaves else f"{text} {{ __typename }}" for name, text in texts.items()
        )
        objects = list(_flat([self._ask(f"{{ {nested(path, asked)} }}")]))
        if not objects and len(texts) > 1:
            # One field's refusal must not hide the others.
            return sum(self._select(kind, path, {name: text}) for name, text in texts.items()) > 0
        for name, _ in path:
            objects = list(_flat(each[name] for each in objects))
        self.rows[kind.name] += [{name: each[name] for name in leaves} for each in objects if leaves]
        self.answered |= {(kind.name, name) for name in texts if objects}
        filled = [name for name in texts if any(True for _ in _flat(each[name] for each in objects))]
        for name in (name for name in filled if name not in leaves):
            inner, onward = get_named_type(kind.fields[name].type), (*path, (name, texts[name]))
            is_new = self.paths.setdefault(inner.name, onward) is onward
            if (edge := (kind.name, name)) not in self._edges and (is_new or len(onward) < 6):
                self._edges.add(edge)
                self._now.append((inner, onward))
        return bool(filled)
