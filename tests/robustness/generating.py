"""GraphQL operations whose arguments Schemathesis makes up, mixed with real values and awkward ones.

Schemathesis varies the arguments of root fields. So it is given a schema in which every field that has
arguments is a root field, and what it makes is put at the end of a path that leads to a real object.
"""

import copy
import json
from collections import defaultdict
from dataclasses import dataclass

import graphql as gql
import schemathesis
from hypothesis import strategies as st
from schemathesis.graphql import nodes

from mindscape.domain.talk.selection import key_of
from tests.robustness import samples
from tests.robustness.effort import LONG
from tests.robustness.mutating import FRACTIONS, NUMBERS, TEXTS, TIMES, mutated, reworded
from tests.robustness.places import FIXED
from tests.robustness.walking import SCHEMA, is_leaf, nested, reachable, required

_AWKWARD = {
    "Int": [*NUMBERS[:7], 1, 2, 3, 60, 100_000],
    "BigInt": [*NUMBERS[:11], 1, 2, 3, "7"],
    "Float": [0, 1, *FRACTIONS],
    "Decimal": ["0", "-1", "0.5", "1e29", "1e-29", "9" * 29, "0." + "1" * 58, "-0", 3],
    "DateTime": TIMES,
    "Date": ["0001-01-01", "9999-12-31", "2028-02-29", "20260302", 5],
    "Time": ["00:00", "23:59:59.999999", "07:00+05:00", 5],
}
_WORDS = {
    "timeZone": ["UTC", "Europe/Berlin", "Pacific/Kiritimati", "Etc/GMT+12"],
    "hour": ["07:30", "24:00", "off"],
    "topics": ["span.observed", "card.added"],
    "projection": ["traces"],
    "screen": ["reef"],
    "text": samples.PROSE.splitlines(),
    "query": samples.PROSE.splitlines(),
}
_ALSO_CALLED = {"organism": "name", "runId": "id", "into": "id", "left": "id", "right": "id", "thread": "id"}
_ALSO_CALLED |= {
    "ids": "id",
    "keys": "key",
    "entity": "id",
    "spanIds": "id",
    "spanId": "id",
    "after": "cursor",
}


@dataclass
class Target:
    """A field with arguments, or a root field."""

    operation: str
    path: tuple
    name: str
    field: gql.GraphQLField


def targets(walk):
    parents = [("query", kind, walk.paths[kind.name]) for kind in reachable() if kind.name in walk.paths]
    parents += [("subscription", SCHEMA.subscription_type, ()), ("mutation", SCHEMA.mutation_type, ())]
    return {
        f"{kind.name}_{name}": Target(operation, path, name, field)
        for operation, kind, path in parents
        for name, field in kind.fields.items()
        if field.args or (len(path) < 2 and (not path or kind.name == "Mind"))
    }


def flattened(found):
    """The schema for Schemathesis."""
    for name, values in _AWKWARD.items():
        if name not in ("Int", "Float"):
            schemathesis.graphql.scalar(name, st.sampled_from(values).map(str).map(nodes.String))
    moments = st.datetimes(timezones=st.timezones()).map(lambda it: it.isoformat())
    schemathesis.graphql.scalar("DateTime", moments.map(nodes.String))
    schemathesis.graphql.scalar("JSON", st.text().map(nodes.String) | st.integers().map(nodes.Int))
    fields = {name: gql.GraphQLField(gql.GraphQLBoolean, it.field.args) for name, it in found.items()}
    flat = gql.GraphQLSchema(gql.GraphQLObjectType("Query", fields))
    return schemathesis.graphql.from_dict(gql.introspection_from_schema(flat, descriptions=False))


def arguments_in(case):
    [field] = gql.parse(case.body).definitions[0].selection_set.selections[:1]
    return {it.name.value: gql.value_from_ast_untyped(it.value) for it in field.arguments or ()}


def selection_of(field, random, depth=2):
    """Every plain field, and a few of the objects."""
    if is_leaf(field):
        return ""
    fields = {name: it for name, it in gql.get_named_type(field.type).fields.items() if not required(it)}
    objects = [name for name, it in fields.items() if not is_leaf(it)] if depth else []
    chosen = [name for name, it in fields.items() if is_leaf(it)] + random.sample(
        objects, min(len(objects), 2)
    )
    chosen += {"errors", "nodes"} & set(objects) - set(chosen)
    parts = (name + "(first: 3)" * ("first" in fields[name].args) for name in chosen)
    inner = (selection_of(fields[name], random, depth - 1) for name in chosen)
    return f"{{ __typename {' '.join(map(str.__add__, parts, inner))} }}"


class Mixer:
    def __init__(self, walk, places, random):
        self._walk, self._places, self._random = walk, places, random
        self._known = defaultdict(list, copy.deepcopy(_WORDS))
        for row in (row for rows in walk.rows.values() for row in rows[:8]):
            for name, value in row.items():
                if isinstance(value, str | int) and name not in _WORDS and len(str(value)) < 300:
                    self._known[name].append(value)
        self._known["before"] = self._known["cursor"]
        kinds = ("Organism", "Trace", "Run", "Portal", "Action")
        self._known["about"] = [
            key_of(kind.lower(), it["id"]) for kind in kinds for it in walk.rows[kind][:3]
        ]
        self._known["about"] += ["period:0:1", f"period:0:{'9' * 14}", "event:5", f"event:{'9' * 18}"]

    def request(self, target, made_up, valid):
        """The operation's text and variables."""
        random, takes = self._random, target.field.args
        self._row = random.choice(self._walk.subject_of(target.name, target.field)[:20])
        # One wrong argument is enough to be refused, so most requests have few.
        self._wildness = random.choice([0.05, 0.15, 0.4])
        given = self._fields(made_up, takes) if valid else made_up
        self._confine(target.name, given)
        given = {name: value for name, value in given.items() if name in takes}
        declared = ", ".join(f"${name}: {takes[name].type}" for name in given)
        passed = ", ".join(f"{name}: ${name}" for name in given)
        field = f"{target.name}{passed and f'({passed})'} {selection_of(target.field, random)}"
        path = target.path
        if path[:1] == (("mind", "mind"),) and random.random() < 0.2:
            when = random.choice([f'at: "{random.choice(TIMES)}"', f"position: {random.randrange(500)}"])
            path = (("mind", f"mind({when})"), *path[1:])
        return f"{target.operation}{declared and f'({declared})'} {{ {nested(path, field)} }}", given

    def _fields(self, made_up, fields):
        random, mixed = self._random, {}
        for name, field in fields.items():
            needed = gql.is_non_null_type(field.type) and field.default_value is gql.Undefined
            if needed or random.random() < 0.15 + self._wildness or name == "id":
                mixed[name] = self._value(name, field.type, made_up.get(name))
        return mixed

    def _value(self, name, kind, made_up):
        random, kind = self._random, gql.get_nullable_type(kind)
        if gql.is_list_type(kind):
            items = made_up if isinstance(made_up, list) and made_up else [None]
            return [self._value(name, kind.of_type, it) for it in items[:4]] * random.choice(
                [0, 1, 1, 1, 1, 2]
            )
        if gql.is_input_object_type(kind):
            return self._fields(made_up if isinstance(made_up, dict) else {}, kind.fields)
        if gql.is_enum_type(kind):
            return random.choice(list(kind.values))
        if kind.name == "Boolean":
            return random.random() < 0.5
        if kind.name == "JSON":
            return mutated({"to": "ana", "amount": [1, 0.5]}, random, made_up)
        is_text, real = kind.name in ("String", "ID"), self._real(name, kind.name)
        if random.random() >= self._wildness and (real is not None or is_text):
            return "Plain words" if real is None else real
        if made_up is not None and random.random() < 0.4:
            return made_up
        if is_text and real is not None and random.random() < 0.5:
            return reworded(real, random)
        return random.choice(TEXTS if is_text else _AWKWARD[kind.name])

    def _real(self, name, kind):
        other = _ALSO_CALLED.get(name, name)
        own = [self._row[it] for it in (name, other) if self._row.get(it) is not None and name not in _WORDS]
        known = self._known[name] or self._known[other]
        found = own[0] if own else self._random.choice(known) if known else None
        if kind in ("String", "ID"):
            return None if found is None else str(found)
        return found if kind in ("Int", "BigInt") and type(found) is int else None

    def _confine(self, name, arguments):
        """Last of all: whatever was made up, a place is one of ours, and no wait is long."""
        random, given = self._random, arguments.get("input")
        if "wait" in arguments:
            arguments["wait"] = random.choice([0, 0.01, -1, -1e308, 5e-324, "soon"])
        for each in (arguments, given):
            # A position that has not come yet is waited for.
            if isinstance(each, dict) and "position" in each and not (LONG and random.random() < 0.03):
                each["position"] = random.choice([0, -1, -(2**63), 2**63, random.randrange(500)])
        if name in FIXED and not isinstance(given, dict):
            arguments["input"] = None
        elif name == "connectChannel":
            given |= self._places.of_channel(json.dumps(given.get("kind")).strip('"'), random)
        elif name in FIXED:
            given["path"] = self._places.path(random)
        elif name in ("applyPolicy", "testPolicy") and isinstance(given, dict) and random.random() < 0.8:
            given["text"] = random.choice([samples.POLICY, reworded(samples.POLICY, random)])
