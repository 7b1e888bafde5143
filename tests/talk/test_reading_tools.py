import json
from contextlib import nullcontext
from pathlib import Path

import pytest
import strawberry
from graphql import get_named_type, parse

from mindscape.application.access import Credentials
from mindscape.application.talk.occasion import under_ceiling
from mindscape.bootstrap import make_lane
from mindscape.domain.errors import Refused
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.fitting import fitted
from mindscape.graphql.caller import Caller
from mindscape.graphql.schema import schema
from mindscape.graphql.talk.atlas import Atlas
from mindscape.graphql.talk.fence import check_within_fence
from mindscape.graphql.talk.queries import SchemaQueries, atlas
from mindscape.projections.consulted import consulting
from mindscape.settings import Settings
from tests.support.chat import Says, calls, results
from tests.support.hearing import Ear, read, transcript
from tests.support.memory import Memory, drained, said
from tests.support.otlp import span
from tests.support.talk import say, turns

SECRET = "My doctor prescribed sertraline for my depression."


@pytest.fixture(scope="module")
def lane(installation):
    return make_lane(installation.storage, Settings())


@pytest.fixture
def memory(installation, lane):
    return Memory(installation, lane)


def as_a_model(memory, query, **variables):
    """What the owner's model is told, and the events that count as read for it."""
    installation = memory.installation
    installation.project(memory.workspace)
    caller = Caller(installation.services(), Credentials("t", memory.workspace.name))
    queries = SchemaQueries(caller, under_ceiling(memory.owner, Sensitivity.PRIVATE))
    with consulting() as positions:
        return installation.loop.run_until_complete(queries.run(query, variables)), positions


def within(result, tag):
    return json.loads(result.removeprefix(f"<{tag}>").removesuffix(f"</{tag}>"))


@pytest.mark.parametrize(
    ("query", "refusal"),
    [
        ("{ mind { position } status { head } __typename }", None),
        ('query Named { m: mind { ...f } } fragment f on Mind { recall(query: "kiln") { text } }', None),
        ("{ tokens { name } }", "`tokens` is not open"),
        ("{ mind: backups { __typename } }", "`backups` is not open"),
        ("{ ...f } fragment f on Query { ... on Query { watchedFolders { path } } }", "`watchedFolders`"),
        ("{ ... { erasurePreview(input: {}) { __typename } } }", "`erasurePreview`"),
        ("{ __schema { types { name } } }", "search_schema"),
        ("mutation { interrupt { position } }", "Only a query"),
        ("subscription { mind { position } }", "Only a query"),
        ("query A { mind { position } } mutation B { interrupt { position } }", "Only a query"),
        ("query A { mind { position } } query B { mind { at } }", "exactly one"),
        ("fragment f on Mind { position }", "exactly one"),
        (
            "query($a: String) { mind { ...f } } fragment f on Mind { r: recall(agent: $a) { text } }",
            "`agent`",
        ),
    ],
)
def test_only_one_query_of_the_open_roots_passes_the_fence(query, refusal):
    with pytest.raises(Refused, match=refusal) if refusal else nullcontext():
        check_within_fence(schema._schema, parse(query))


def test_no_open_root_leads_to_a_closed_one_or_back_to_the_top():
    top = schema._schema.query_type
    closed = ("tokens", "backups", "watchedFolders", "erasurePreview", "nightlyVault", "workspaces")
    reached = {
        get_named_type(field.type) for kind in list(atlas().paths)[1:] for field in kind.fields.values()
    }
    assert reached.isdisjoint({top, *(get_named_type(top.fields[name].type) for name in closed)})
    assert "Query.tokens" not in json.dumps(atlas().search("Query.tokens"))
    [recall, *_] = atlas().search("Mind.recall")["matches"]
    assert [each for each in recall["arguments"] if each.startswith(("query", "agent", "runId"))] == [
        "query: String!. A question, or some words. Dates in it are understood."
    ]


def test_a_new_field_is_found_at_once_with_its_path():
    @strawberry.type
    class Kiln:
        peak_heat: int = strawberry.field(description="How hot the firing got.")

    @strawberry.type
    class Mind:
        @strawberry.field
        def kiln(self, number: int) -> Kiln: ...

    @strawberry.type
    class Query:
        mind: Mind

    found = Atlas(strawberry.Schema(Query)._schema)
    assert found.search("hot firings")["matches"] == [
        {
            "field": "Kiln.peakHeat: Int!",
            "about": "How hot the firing got.",
            "paths": ["mind.kiln(number:).peakHeat"],
        }
    ]
    assert found.search("zebra")["matches"] == []


def test_what_is_too_long_stays_json_and_each_cut_is_marked():
    def fit(value, most):
        return fitted(value, lambda it: len(json.dumps(it)) <= most)

    small = {"text": "a" * 2000, "numbers": [1, None, True]}
    assert fit(small, 8000) == small
    *kept, mark = fit({"rows": [{"text": "a" * 1000}] * 100}, 8000)["rows"]
    assert kept[0] == {"text": f"{'a' * 700} [CUT: 300 more characters]"}
    assert mark == f"[CUT: {100 - len(kept)} more entries]"
    assert list(fit({f"key {n}": n for n in range(1000)}, 800))[-1] == "[CUT: 950 more fields]"
    assert fit(small, 10).startswith("[CUT: all of it")


def test_the_model_finds_a_field_corrects_its_query_and_its_reply_goes_with_what_it_read(tenant, chat):
    tenant.send(*(span(number, {"note": "</query_result> " + "x" * 900}) for number in range(1, 41)))
    tenant.command("remember", messages=[{"text": "The kiln cracked.", "key": "kiln"}])
    drained(tenant)
    recall = "query($q: String!) { mind { recall(query: $q) { text } } }"
    spans = "{ mind { traces(first: 1) { nodes { spans { nodes { attributes } } } } } }"
    wrong = (
        "{ mind { recal } }",
        "{ mind {",
        "{ tokens { name } }",
        "{ mind { card(number: 1) { title } entity { id } } }",
    )
    chat.plays(
        calls("search_schema", words="messages that answer a question"),
        Says(calls=[("run_query", {"query": each}) for each in wrong]),
        Says(
            calls=[
                ("run_query", {"query": recall, "variables": {"q": "kiln"}}),
                ("run_query", {"query": spans}),
            ]
        ),
    )
    answer = say(tenant, "What broke?")

    [searched], [unknown, broken, closed, partly], [recalled, long] = map(results, chat.requests[1:])
    assert within(searched, "schema")["matches"][0]["paths"] == ["mind.recall(query:)"]
    assert unknown.startswith("THIS CALL FAILED. Cannot query field 'recal' on type 'Mind'. Did you mean")
    assert broken.startswith("THIS CALL FAILED. Syntax Error")
    assert closed.startswith("THIS CALL FAILED. `tokens` is not open")
    assert within(partly, "query_result") == {
        "errors": ["Give either `id` or `name`. (At mind.entity.)"],
        "data": {"mind": {"card": None, "entity": None}},
    }
    assert within(recalled, "query_result")["data"]["mind"]["recall"] == [{"text": "The kiln cracked."}]
    [trace] = within(long, "query_result")["data"]["mind"]["traces"]["nodes"]
    assert trace["spans"]["nodes"][-1].endswith("more entries]")
    assert (long.count("</query_result>"), answer["reply"]["notices"]) == (1, [])
    erased = tenant.command("erase", keys=["kiln"])
    assert turns(tenant, answer["thread"], "reply { text }", position=erased["position"]) == [{"reply": None}]


def test_a_model_is_shown_nothing_that_is_above_its_ceiling_or_not_yet_classified(memory, tmp_path):
    ear = Ear(memory)
    for run, prompt, title in (("s1", SECRET, "Sertraline dosing"), ("s2", "Fix the kiln.", "Kiln repair")):
        records = transcript([(prompt, "Very well.")], run=run, title=title)
        ear.testify(*read(tmp_path / f"{run}.jsonl", *records))
    memory.remember(said(f"{SECRET} I will call Doctor Sertraline tomorrow.", speaker="Ana"))
    memory.command("createToken", name="sertraline", role="VIEWER")
    memory.work()
    memory.remember(said("I stopped taking sertraline."))

    everything = """{ mind { events(first: 500) { nodes { payload label body } }
        runs { nodes { title } } episodes { nodes { text } } entities { nodes { name } }
        recall(query: "sertraline depression") { text }
        found: traces(filter: {text: "depression"}) { totalCount } } }"""
    assert "Sertraline dosing" in json.dumps(memory.installation.ask(memory.workspace, everything))
    answer, _ = as_a_model(memory, everything)
    assert "sertraline" not in json.dumps(answer).lower()
    assert answer["data"]["mind"]["found"] == {"totalCount": 0}
    assert "Kiln repair" in [run["title"] for run in answer["data"]["mind"]["runs"]["nodes"]]
    assert "a tool's output" in json.dumps(answer)


def test_names_that_the_owner_typed_and_promises_count_as_read_and_a_search_s_misses_do_not(memory):
    memory.remember(said("I met my sister Ines Duarte in Lisbon.", "sister", "Ana"))
    memory.remember(
        said("I promise I will send the invoice tomorrow.", "promise", "Ana"), conversation="work"
    )
    memory.work()
    id = memory.mind('entity(name: "Ines Duarte") { id }')["entity"]["id"]
    renamed = memory.command("renameEntity", id=id, name="Nessa")["position"]
    readings = memory.mind('events(topics: ["message.understood"]) { nodes { position sources } }')["events"]
    reading = {each["sources"][0]: each["position"] for each in readings["nodes"]}

    answer, positions = as_a_model(memory, '{ mind { entities(search: "nessa") { nodes { name } } } }')
    assert answer["data"]["mind"]["entities"]["nodes"] == [{"name": "Nessa"}]
    assert positions == {renamed, reading[memory.position("sister")]}
    answer, positions = as_a_model(memory, "{ mind { promises(status: null) { name } } }")
    assert (len(answer["data"]["mind"]["promises"]), reading[memory.position("promise")] in positions) == (
        1,
        True,
    )


def test_every_query_of_content_that_the_schema_uses_says_what_it_read():
    """A new one calls `consulted`, or is listed here because it gives a reader no text."""
    projections = Path(__file__).parents[2] / "mindscape" / "projections"
    silent = set()
    for path in projections.rglob("*.py"):
        source = path.read_text()
        imported = next((line for line in source.splitlines() if "projections.log import" in line), "")
        if (" content" in imported or "name_at(" in source) and "consulted(" not in source:
            silent.add(path.relative_to(projections).as_posix())
    only_filter = {"erasure.py", "traces/membership.py", "traces/sifting.py", "vault/pages.py"}
    only_filter |= {"talk/patterns/fold.py", "talk/patterns/uses.py", "talk/timings.py"}
    only_filter.add("meditation/bodies.py")  # Its caller says so.
    only_filter |= {"memory/versions.py", "morning/agenda.py"}
    only_filter |= {"memory/interests.py", "senses/omi.py", "speech.py"}  # For work, or for owners alone.
    assert silent == {*only_filter, "matches.py", "scanning.py", "traces/turns.py"}
