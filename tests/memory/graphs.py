"""Asking for a graph in few words."""

import json

FACT = "id subject { name } relation object { name } current since until sourceCount"


def entity(memory, name, fields="id", arguments="", **when):
    return memory.mind(f"entity(name: {json.dumps(name)} {arguments}) {{ {fields} }}", **when)["entity"]


def id_of(memory, name):
    return entity(memory, name)["id"]


def listed(memory, fields="name", arguments="", **when):
    query = f"entities(first: 100 {arguments}) {{ nodes {{ {fields} }} }}"
    return memory.mind(query, **when)["entities"]["nodes"]


def names(memory, arguments="", **when):
    return sorted(each["name"] for each in listed(memory, "name", arguments, **when))


def facts(memory, name, fields=FACT, arguments="", **when):
    return entity(memory, name, f"facts {{ nodes {{ {fields} }} }}", arguments, **when)["facts"]["nodes"]


def holding(memory, name, arguments="", **when):
    """The current facts, as sentences."""
    found = facts(memory, name, FACT, arguments, **when)
    return sorted(
        f"{f['subject']['name']} {f['relation']} {f['object']['name']}" for f in found if f["current"]
    )


def tell(memory, *messages, **options):
    memory.remember(*messages, **options)
    memory.work()
