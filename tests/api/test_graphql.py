import json
import logging
from pathlib import Path
from unittest.mock import patch

import pytest
from graphql import build_schema, find_breaking_changes, get_introspection_query, is_introspection_type
from sqlalchemy import event

from mindscape.application import reading
from mindscape.graphql.schema import schema
from tests.support.memory import drained
from tests.support.otlp import agent, chat, conversation, export, span, tool
from tests.support.processes import eventually
from tests.support.scratch import CHECKOUT

# The others need more than spans and a message. The sample's tests run them all.
EXAMPLES = [
    path
    for path in sorted((CHECKOUT / "graphql/examples").glob("*.graphql"))
    if not path.stem.endswith(("board", "trust", "policy", "setpoints"))
]


def test_the_committed_schema_is_not_stale():
    assert (CHECKOUT / "graphql/schema.graphql").read_text() == f"{schema.as_str()}\n", "Run `make schema`."


def test_every_part_of_the_schema_is_described():
    parts = {}
    for name, kind in build_schema(schema.as_str()).type_map.items():
        if not is_introspection_type(kind):
            parts[name] = kind
            for member, field in (getattr(kind, "fields", None) or getattr(kind, "values", {})).items():
                parts[f"{name}.{member}"] = field
                parts |= {
                    f"{name}.{member}({each})": value for each, value in getattr(field, "args", {}).items()
                }
    assert len(parts) > 300
    assert [name for name, part in parts.items() if not part.description] == []


def test_the_names_that_clients_rely_on_are_kept():
    promised = build_schema(Path(__file__).with_name("promised.graphql").read_text())
    assert find_breaking_changes(promised, build_schema(schema.as_str())) == []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_return_data_from_a_few_spans_and_a_message(tenant, path):
    asked = chat(10, 5) | {"gen_ai.prompt": "Hello"}
    for trace in (1, 2):
        root = span(1, agent("ada") | conversation(str(trace)), trace=trace)
        tenant.send(root, span(2, asked, parent=1, trace=trace), span(3, tool("look"), parent=1, trace=trace))
    if path.stem.endswith(("recall", "entities")):
        tenant.command("remember", messages=[{"speaker": "Wrenna", "text": "I live in Porto."}])
        drained(tenant)
    if path.stem.endswith("briefing"):
        tenant.command("addCard", title="Mend the sail")
    if path.stem.endswith("dreams"):
        tenant.command("sendOverride", organism="mindscape.backup", kind="PAUSE")
        tenant.command("remember", messages=[{"text": "I like figs.", "at": "2020-01-01T10:00:00Z"}])
        tenant.ask("mutation { dream { position } }")
        eventually(lambda: tenant.mind("dreams { day }")["dreams"])
    with tenant.socket() as socket:
        payload = socket.subscribe(path.read_text()).receive()["payload"]
    assert payload.keys() == {"data"}
    assert "[]" not in str(payload)
    assert None not in payload["data"].get("mind", {}).values()


def test_introspection_is_within_the_limits(tenant):
    assert tenant.ask(get_introspection_query())["__schema"]["queryType"]["name"] == "Query"


def doubling_fragments(count):
    fragments = (f"fragment F{n} on Mind {{ ...F{n + 1} ...F{n + 1} }}" for n in range(count))
    return f"{{ mind {{ ...F0 }} }} {' '.join(fragments)} fragment F{count} on Mind {{ position }}"


@pytest.mark.parametrize(
    ("query", "variables", "complaint"),
    [
        ('{ mind(at: "2026-03-01T10:00:00") { position } }', {}, "with an offset"),
        ("query($t: DateTime) { mind(at: $t) { position } }", {"t": 5}, "with an offset"),
        ('{ mind(at: "0001-01-01T00:00:00+05:00") { position } }', {}, "with an offset"),
        ("{ mind(position: -1) { position } }", {}, "0 or more"),
        ("{ mind(position: 99999999999999999999) { position } }", {}, "64 bits"),
        ("{ mind { traces(first: 501) { nodes { id } } } }", {}, "MINDSCAPE_MAX_PAGE_SIZE"),
        ("{ mind { traces(first: -1) { nodes { id } } } }", {}, "fewer than 0"),
        ("{ mind { traces(first: 1, last: 1) { nodes { id } } } }", {}, "not both"),
        ('{ mind { events(after: "nonsense") { nodes { topic } } } }', {}, "not a cursor"),
        ('{ mind { trace(id: "\\u0000") { id } } }', {}, "NUL"),
        (
            "query($n: Int = 500) { mind { traces(first: $n) {nodes { spans(last: $n) {nodes {id}} }} } }",
            {},
            "MINDSCAPE_MAX_QUERY_COST",
        ),
        (doubling_fragments(40), {}, "MINDSCAPE_MAX_QUERY_COST"),
        ("{ a" * 5000, {}, "MINDSCAPE_MAX_NESTING"),
        ("{" + " a" * 20_000 + "}", {}, "MINDSCAPE_MAX_QUERY_TOKENS"),
        ("{ status { head } }", {"v": json.loads("[" * 70 + "]" * 70)}, "MINDSCAPE_MAX_NESTING"),
        ('{ mind { events(topics: ["span"]) { totalCount } } }', {}, "span.observed"),
        ("{ mind {", {}, "Syntax Error"),
        ("{ mind { nothing } }", {}, "Cannot query field"),
        ('mutation { setPrice(input: {model: "m", input: "NaN", output: 1}) { position } }', {}, "Decimal"),
    ],
    ids=range(19),
)
def test_a_bad_operation_gets_a_clear_refusal(tenant, query, variables, complaint):
    error = tenant.error(query, **variables)
    assert complaint in error["message"]
    assert error["extensions"]["code"] in ("BAD_INPUT", "LIMIT_EXCEEDED")


@pytest.mark.parametrize("at", ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999999999Z"])
def test_the_ends_of_time_can_be_viewed(tenant, at):
    tenant.send(span(1, conversation("c") | tool("look")))
    selection = f"""usage(since: "{at}", until: "{at}") {{ spans }} organisms {{ name }}
        events {{ totalCount }} traces {{ totalCount nodes {{ status }} }}
        runs(filter: {{ since: "{at}" }}) {{ totalCount nodes {{ status }} }}
        timeline(level: MILESTONE, until: "{at}") {{ totalCount }} portals {{ inFlight {{ name }} }}
        cost(filter: {{ until: "{at}" }}) {{ cacheRewritesUsd }}"""
    assert tenant.mind(selection, at=at)["traces"]["totalCount"] == int(at > "2")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b"[]", 400),
        (b"7", 400),
        (b"{}", 400),
        (b"\xff", 400),
        (b"[" * 10**5, 400),
        (b" " * (2**24 + 1), 413),
    ],
    ids=range(7),
)
def test_a_bad_request_gets_a_message_in_json(tenant, body, status):
    response = tenant.http.post(
        "/graphql", content=body, headers=tenant.headers | {"Content-Type": "application/json"}
    )
    assert response.status_code == status
    assert response.json()["errors"][0]["message"]


@pytest.mark.parametrize("path", ["/", "/v1/spans", "/graphql/graphql"])
def test_a_request_to_the_wrong_route_is_told_the_right_ones(tenant, path):
    assert "/v1/traces" in tenant.http.post(path).json()["errors"][0]["message"]
    assert tenant.http.head("/health").status_code == 200


def test_a_refused_command_names_its_field_and_records_nothing(tenant):
    assert tenant.command("setPrice", model="m", input="1", output="1", cacheRead="-1") == {
        "position": None,
        "errors": [
            {
                "field": "cacheRead",
                "message": "The cache read price must be from 0 to 1000000 dollars a million tokens.",
            }
        ],
    }
    assert tenant.command("createWorkspace", name=tenant.name)["errors"][0]["field"] == "name"
    assert tenant.settle() == 1


def test_an_unexpected_failure_is_logged_and_its_text_stays_on_the_server(installation, caplog):
    with (
        patch("mindscape.graphql.mind.first_start", side_effect=RuntimeError("private")),
        caplog.at_level(logging.ERROR),
    ):
        [error] = installation.execute(installation.workspace(), "{ mind { beganAt } }").errors
    assert "private" not in str(error.formatted)
    assert "private" in caplog.text


def test_mind_reads_what_is_projected_and_a_position_that_is_not_reached_is_an_error(installation):
    workspace = installation.workspace()
    installation.record(workspace, export(span(1)))
    installation.project(workspace)
    installation.record(workspace, export(span(2)))
    assert installation.ask(workspace, "{ status { head } mind { position usage { spans } } }") == {
        "status": {"head": 3},
        "mind": {"position": 2, "usage": {"spans": 1}},
    }
    with patch.object(reading, "POSITION_WAIT", 0.01):
        [error] = installation.execute(workspace, "{ mind(position: 3) { position } }").errors
    assert "the log ends at 3, and projections are at 2" in error.message


def test_a_given_position_is_waited_for(tenant):
    with tenant.socket() as socket:
        socket.subscribe("{ mind(position: 2) { usage { spans } } }")
        tenant.post(export(span(1)))
        assert socket.next() == {"usage": {"spans": 1}}


def test_the_number_of_statements_does_not_grow_with_the_page(installation):
    workspace, statements = installation.workspace(), []
    spans = [
        span(n, chat(1, 1) | conversation(str(t)), trace=t, parent=n - 1 or None)
        for t in range(1, 31)
        for n in (1, 2)
    ]
    installation.record(workspace, export(*spans))
    installation.project(workspace)
    query = """query($n: Int) { mind {
        runs(first: $n) { nodes { usage { costUsd } firstTrace { name } } }
        traces(first: $n) { nodes { name incomplete inputPreview usage { costUsd }
            spans(first: 5) { nodes { name attributes usage { costUsd } } } } }
    } }"""
    event.listen(installation.engine.sync_engine, "before_cursor_execute", lambda *_: statements.append(1))
    installation.ask(workspace, query, {"n": 30})
    assert 5 < len(statements) < 25


def test_a_query_that_is_sent_again_is_judged_by_its_own_variables_and_a_wrong_one_stays_wrong(tenant):
    query = "query($n: Int) { mind { events(first: $n) { nodes { position } } } }"
    for _ in range(2):
        assert tenant.ask(query, n=1)["mind"]["events"]["nodes"] == [{"position": 1}]
        assert "at most 500" in tenant.error(query, n=501)["message"]
        assert "nothing" in tenant.error("{ nothing }")["message"]
