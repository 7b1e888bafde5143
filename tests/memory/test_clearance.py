"""A ceiling holds on every path to content."""

import json

import pytest

from tests.support.memory import drained
from tests.support.otlp import span

EVERYTHING = """{ mind {
    episodes { totalCount nodes { text } }
    events(first: 500) { nodes { label body } }
    traces(filter: {service: "mindscape"}) { nodes { name spans { nodes { name input output attributes } } } }
    organisms { label metric reasoning }
} }"""


@pytest.fixture
def told(tenant):
    texts = {"a": "Plain words", "b": "Ottilie moved to Marrowgate"}
    tenant.command("remember", messages=[{"text": text, "key": key} for key, text in texts.items()])
    drained(tenant)
    assert tenant.command("reclassify", key="b", sensitivity="SENSITIVE")["errors"] == []
    return tenant


def test_a_token_reads_nothing_above_its_ceiling_now_or_in_the_past(told):
    low, high = (
        told.token("VIEWER", "low", ceiling="PRIVATE"),
        told.token("VIEWER", "high", ceiling="SENSITIVE"),
    )
    seen = told.ask(EVERYTHING, token=low)
    assert seen["mind"]["episodes"] == {"totalCount": 1, "nodes": [{"text": "Plain words"}]}
    assert "marrowgate" not in json.dumps(seen).lower()
    assert "Marrowgate" in json.dumps(told.ask(EVERYTHING, token=high))
    position = told.mind("episodes { nodes { position } }")["episodes"]["nodes"][0]["position"]
    past = f"{{ mind(position: {position}) {{ episode(position: {position}) {{ text }} }} }}"
    assert told.ask(past, token=low) == {"mind": {"episode": None}}
    with told.socket(low) as socket:
        socket.subscribe(f"subscription {{ events(after: {position - 1}) {{ label body }} }}")
        assert socket.next() == {"label": None, "body": None}

    told.command("reclassify", key="b", sensitivity="OPEN")
    assert told.ask(past, token=low)["mind"]["episode"] == {"text": "Ottilie moved to Marrowgate"}


def test_span_content_has_no_level_so_a_ceiling_hides_it_from_reading_and_searching(tenant):
    tenant.send(span(1, name="Marrowgate"))
    query = """{ mind { traces { nodes { name } } found: traces(filter: {text: "marrow"}) { totalCount }
        organisms { metric reasoning } } }"""
    assert tenant.ask(query)["mind"]["found"] == {"totalCount": 1}
    seen = tenant.ask(query, token=tenant.token("VIEWER", ceiling="FORBIDDEN"))
    assert (len(seen["mind"]["traces"]["nodes"]), seen["mind"]["found"]) == (1, {"totalCount": 0})
    assert "Marrowgate" not in json.dumps(seen)


def test_an_agent_bound_to_a_scope_reaches_no_other(told):
    token = told.token("AGENT", scope="mine")
    remember = (
        'mutation($s: String) { remember(input: {scope: $s, messages: [{text: "Mine"}]}) { position } }'
    )
    told.ask(remember, token=token)
    theirs = told.mind("episodes { nodes { position } }")["episodes"]["nodes"][-1]["position"]
    other = f"episode(position: {theirs}) {{ text }}"
    query = f"{{ mind {{ scopes {{ name }} episodes {{ nodes {{ text }} }} {other} }} }}"
    told.settle()
    assert told.ask(query, token=token)["mind"] == {
        "scopes": [{"name": "mine"}],
        "episodes": {"nodes": [{"text": "Mine"}]},
        "episode": None,
    }
    for refused in (remember, "query($s: String) { mind { episodes(scope: $s) { totalCount } } }"):
        assert "only the scope 'mine'" in told.error(refused, token=token, s="default")["message"]


@pytest.mark.parametrize(
    "field", ["usage { spans }", "organisms { name }", 'trace(id: "1") { id }', "events { totalCount }"]
)
def test_an_agent_reads_nothing_of_a_mind_but_memory(tenant, field):
    error = tenant.error(f"{{ mind {{ {field} }} }}", token=tenant.token("AGENT"))
    assert error["extensions"]["code"] == "FORBIDDEN"


def test_only_an_agent_is_bound_to_a_scope_and_an_owner_has_no_ceiling(tenant):
    for field, input in {
        "scope": {"role": "VIEWER", "scope": "s"},
        "ceiling": {"role": "OWNER", "ceiling": "OPEN"},
    }.items():
        assert tenant.command("createToken", name="t", **input)["errors"][0]["field"] == field
    assert tenant.command("reclassify", key="none", sensitivity="OPEN")["errors"][0]["field"] == "key"
