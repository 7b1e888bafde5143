"""After an erasure the text is nowhere, and does not come back."""

import json
import shutil
import subprocess
import threading
import uuid
from pathlib import Path

import pytest

from mindscape.application.memory import selecting
from mindscape.application.verify import check_chains, check_projections
from mindscape.projections.catalogue import PROJECTIONS
from tests.support.glimpses import note
from tests.support.hearing import PROJECT, Ear, call, hooked, logged, read, transcript
from tests.support.memory import content_in, drained, said, tables_holding
from tests.support.otlp import conversation, span

EVERYTHING = f"""episodes(scope: "{PROJECT}") {{ nodes {{ text }} }}
    events(first: 500) {{ nodes {{ label body }} }}
    runs {{ nodes {{ title }} }}"""
TOTALS = "usage { spans prompts llmCalls toolCalls inputTokens outputTokens } traces { nodes { durationMs } }"


@pytest.fixture
def marker():
    return f"Zq{uuid.uuid4().hex[:10]}"


def erase(memory, **input):
    receipt = memory.command("erase", **input)
    assert receipt["errors"] == []
    return receipt["position"]


def preview(memory, **input):
    memory.installation.project(memory.workspace)
    query = (
        "query($i: EraseInput!) { erasurePreview(input: $i) { messages observations samples { text key } } }"
    )
    return memory.installation.ask(memory.workspace, query, {"i": input})["erasurePreview"]


def findings(memory):
    memory.installation.project(memory.workspace)
    storage, name = memory.installation.storage, memory.workspace.name
    return [
        *check_chains(storage.views, {name: 1}, lambda *_: None),
        *check_projections(storage.views, storage.workspaces, [name], PROJECTIONS, lambda *_: None),
    ]


def witnesses(tmp_path, turns, **options):
    return [*hooked(turns), *logged(turns), *read(tmp_path / "s1.jsonl", *transcript(turns, **options))]


@pytest.mark.parametrize("way", ["keys", "conversation", "scope", "runId", "text"])
def test_what_is_erased_is_in_no_table_no_past_and_no_rebuild_and_totals_stay(ear, tmp_path, marker, way):
    memory, prompt = ear.memory, f"My friend {marker} lives in Ghent"
    told = witnesses(tmp_path, [(prompt, "Noted.")], title=f"About {marker}", output=f"You said: {prompt}")
    ear.testify(*told, *hooked([("Another matter", "Fine.")], run="s2", start=600))
    memory.work()
    before, totals = memory.mind("position")["position"], memory.mind(TOTALS)
    assert marker in json.dumps(memory.mind(EVERYTHING))
    chosen = {"keys": [ear.key_of(prompt)], "conversation": "s1", "runId": "s1", "text": marker.upper()}
    erase(memory, **{"scope": None if way in ("runId", "text") else PROJECT, way: chosen.get(way, PROJECT)})

    assert tables_holding(memory.installation, marker) == []
    assert marker not in json.dumps(memory.mind(EVERYTHING, position=before))
    assert memory.mind(TOTALS) == totals
    ear.testify(*told)
    assert tables_holding(memory.installation, marker) == []
    assert (("user", "Another matter") in ear.messages()) == (way != "scope")
    assert findings(memory) == []


@pytest.mark.parametrize("way", ["entity", "keys", "scope"])
def test_an_entity_goes_with_its_messages_and_the_owners_words_about_it(memory, marker, way):
    name = marker.translate(str.maketrans("0123456789", "ghijklmnop"))
    memory.remember(said(f"I moved to {name}.", "k", "Ana"), said("I like Ghent.", speaker="Ana"), scope="s")
    memory.work()
    entities = memory.mind('entities(scope: "s") { nodes { id name } }')["entities"]["nodes"]
    id = next(entity["id"] for entity in entities if entity["name"] == name)
    assert memory.command("aliasEntity", scope="s", id=id, alias=f"Old {name}")["errors"] == []
    erase(memory, **{"scope": "s", way: {"entity": id, "keys": ["k"], "scope": "s"}[way]})
    assert tables_holding(memory.installation, name) == []
    assert memory.mind("scopes { episodes }")["scopes"] == ([] if way == "scope" else [{"episodes": 1}])
    assert findings(memory) == []


def test_a_run_takes_its_tool_output_and_what_a_witness_tells_of_it_later(ear, tmp_path, marker):
    turns = [("Read it", "Done.")]
    ear.testify(*hooked(turns), note("context", marker, run_id="s1"))
    erase(ear.memory, runId="s1")
    ear.testify(*read(tmp_path / "s1.jsonl", *transcript([("Read it", f"{marker}.")], output=marker)))
    assert (tables_holding(ear.installation, marker), ear.messages()) == ([], [])


def test_a_run_goes_on_being_recorded_after_its_erasure(ear):
    ear.testify(*hooked([("Go on", "Built.")]))
    erase(ear.memory, runId="s1")
    ear.testify(*hooked([("Go on", "Built.")], with_ids=False, start=10**8))
    assert ear.messages() == [("user", "Go on"), ("assistant", "Built.")]


@pytest.mark.parametrize("whose", [0, 1], ids=["prompt", "reply"])
@pytest.mark.parametrize("first", ["hooks", "transcript"])
def test_a_late_witness_brings_no_erased_message_back(ear, tmp_path, marker, whose, first):
    turn = ["Go", "Done."]
    turn[whose] = marker
    told = {
        "hooks": hooked([turn], with_ids=False),
        "transcript": read(tmp_path / "s1.jsonl", *transcript([turn], title=f"On {marker}")),
    }
    ear.testify(*told.pop(first))
    erase(ear.memory, scope=PROJECT, keys=[ear.key_of(marker)])
    ear.testify(*told.popitem()[1], *logged([turn]))
    assert tables_holding(ear.installation, marker) == []
    assert [text for _, text in ear.messages()] == [turn[1 - whose]]


def test_late_witnesses_are_swept_even_where_runs_are_not_remembered(memory, tmp_path, marker):
    deaf, turns = Ear(memory, remember_runs=False), [("Go", f"It is {marker}.")]
    deaf.testify(*hooked(turns))
    erase(memory, text=marker)
    deaf.testify(*read(tmp_path / "s1.jsonl", *transcript(turns)))
    assert tables_holding(memory.installation, marker) == []


@pytest.mark.parametrize("named", [conversation("c1"), {}], ids=["in a run", "in none"])
def test_calls_that_repeat_an_erased_message_lose_their_content_but_not_their_news(ear, marker, named):
    ear.memory.command("switchService", service="shop", remember=True)
    history = [marker, "Noted", "Second", "Yes", "Third", "Fine"]

    def turn(number):
        root = span(1, named | {"user.id": "ana", "input.value": json.dumps({"q": marker})}, trace=number)
        ear.send(
            call(2, history[: 2 * number - 1], history[2 * number - 1], parent=1, trace=number, start=number),
            root,
        )

    turn(1)
    turn(2)
    erase(ear.memory, scope="ana", keys=[ear.key_of(marker, "ana")])
    assert tables_holding(ear.installation, marker) == []
    turn(3)
    assert tables_holding(ear.installation, marker) == []
    assert [text for _, text in ear.messages("ana")] == history[1:]


def test_what_arrives_between_the_search_and_the_erasure_goes_too(ear, tmp_path, marker, monkeypatch):
    turns, take = [("Go", marker)], selecting._Search.take
    ear.testify(*hooked(turns)[:1], note("context", "Something", run_id="s1"))

    async def overtaken(search, positions):
        await take(search, positions)
        late = threading.Thread(target=ear.testify, args=read(tmp_path / "s1.jsonl", *transcript(turns)))
        late.start()
        late.join()

    monkeypatch.setattr(selecting._Search, "take", overtaken)
    erase(ear.memory, runId="s1")
    assert tables_holding(ear.installation, marker) == ["mindscape.content"]
    ear.listen()
    assert tables_holding(ear.installation, marker) == []


def test_an_erasure_that_races_with_the_lane_leaves_nothing(memory, marker):
    def work():
        while memory.lane.turn(memory.workspace, calm=True):
            pass

    for number in range(4):
        memory.remember(
            *(said(f"I met {marker} in Ghent {n} times.", f"{number} {n}", "Ana") for n in range(12))
        )
        lane = threading.Thread(target=work)
        lane.start()
        for first in range(0, 12, 4):
            erase(memory, keys=[f"{number} {n}" for n in range(first, first + 4)])
        lane.join()
    assert tables_holding(memory.installation, marker) == []
    assert findings(memory) == []


@pytest.mark.parametrize("typed", ['ÉLODIE SAID "NO"', "élodie", "日本語の", "50% a_b\\c", "two lines"])
def test_text_is_found_in_any_case_and_behind_any_escapes(memory, installation, typed):
    text = 'Élodie said "no" 日本語の 50% a_b\\c two\nlines'
    nested = json.dumps({"arguments": json.dumps({"text": text})})
    ear = Ear(memory)
    ear.send(
        span(1, {"a": text}), span(2, {"a": nested}), span(3, name=text), span(4, {"a": "50 a b c lines two"})
    )
    ear.testify(note("context", text, run_id="r"))
    memory.command("report", organism="clerk", states=[{"state": "ACTIVE", "reasoning": text}])
    erase(memory, text=typed)
    kept = content_in(installation.url, memory.workspace.name)
    assert [json.loads(label_or_body)["name"] for label_or_body in kept] == ["span 4", "span 4"]
    assert memory.mind('organism(id: "clerk") { state reasoning }')["organism"]["reasoning"] is None


def test_text_with_a_scope_stays_within_it_and_no_token_loses_its_bounds(memory, marker):
    memory.command("createToken", name="t", role="AGENT", scope=marker)
    for scope in ("a", "b"):
        memory.remember(said(f"Ask {marker}", "k"), said("Stays"), scope=scope)
    assert preview(memory, text=marker, scope="a") == {
        "messages": 1,
        "observations": 0,
        "samples": [{"text": f"Ask {marker}", "key": "k"}],
    }
    erase(memory, text=marker, scope="a")
    assert preview(memory, text=marker)["messages"] == 1
    erase(memory, text=marker)
    assert memory.mind("scopes { episodes }")["scopes"] == [{"episodes": 1}] * 2
    labels = memory.mind('events(topics: ["token.issued"]) { nodes { label } }')["events"]["nodes"]
    assert labels == [{"label": marker}]


def test_keys_without_a_scope_mean_the_default_scope_and_erasing_again_appends_nothing(memory):
    for scope in (None, "other"):
        memory.remember(said("Words", "k"), scope=scope)
    position = erase(memory, keys=["k", "never remembered"])
    assert erase(memory, keys=["k"]) == position
    assert memory.mind("scopes { name }")["scopes"] == [{"name": "other"}]


@pytest.mark.parametrize(
    "input",
    [
        {},
        {"keys": []},
        {"scope": "default", "keys": []},
        {"scope": "default", "text": " "},
        {"scope": ""},
        {"keys": ["k"], "text": "W"},
        {"scope": "default", "runId": "r"},
    ],
    ids=json.dumps,
)
def test_selecting_nothing_or_two_things_is_refused(memory, input):
    memory.remember(said("Words", "k"))
    receipt = memory.command("erase", **input)
    assert (receipt["position"], len(receipt["errors"])) == (None, 1)
    assert memory.mind("episodes { totalCount }")["episodes"]["totalCount"] == 1


def test_an_erased_turn_still_reads_well_and_its_project_keeps_its_name(ear, tmp_path, marker):
    ear.testify(*read(tmp_path / "s1.jsonl", *transcript([(marker, f"{marker}!"), ("Next", "Fine")])))
    erase(ear.memory, text=marker)
    found = ear.memory.mind(
        """run(id: "s1") { title project conversation(first: 50) { nodes { kind text } } }
        runs(filter: {project: "shop"}) { totalCount }"""
    )
    spoken = [
        e["text"] for e in found["run"].pop("conversation")["nodes"] if e["kind"] in ("PROMPT", "REPLY")
    ]
    assert spoken == ["(erased)", "(erased)", "Next", "Fine"]
    assert found == {"run": {"title": "(erased)", "project": PROJECT}, "runs": {"totalCount": 1}}


def test_the_command_previews_and_asks_and_then_a_dump_of_the_database_lacks_the_text(
    tenant, installation, marker
):
    def dumped():
        [(programs,)] = installation.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'")
        pg_dump = shutil.which("pg_dump", path=programs) or shutil.which("pg_dump")
        dump = subprocess.run([Path(pg_dump), tenant.server.database_url], capture_output=True, check=True)
        said = " ".join([dump.stdout.decode(), *content_in(tenant.server.database_url)]).lower()
        return any(form in said for form in (marker.lower(), marker.encode().hex()))

    tenant.command("remember", messages=[{"text": f"I moved to {marker}.", "speaker": "Ana"}])
    tenant.send(span(1, {"note": marker}))
    drained(tenant)
    dry = json.loads(tenant.cli("erase", "--text", marker, "--dry-run", "--json").stdout)
    assert (dry["messages"], dry["erased"]) == (1, False)
    declined = tenant.cli("erase", "--text", marker, input="")
    assert (declined.returncode, f"I moved to {marker}." in declined.stdout, "--yes" in declined.stderr) == (
        1,
        True,
        True,
    )
    assert dumped()
    assert (
        "Backups keep the text until they rotate" in tenant.cli("erase", "--text", marker, input="y\n").stdout
    )
    drained(tenant)
    assert not dumped()


def test_text_is_found_however_its_accents_quotes_and_sharp_s_were_typed(memory):
    pairs = [("Cafe\u0301 Lume", "CAFÉ LUME"), ("Mühlstraße 5", "MÜHLSTRASSE"), ("O\u2019Dwyer", "o'dwyer")]
    pairs += [(typed, stored) for stored, typed in pairs]
    for number, (stored, typed) in enumerate(pairs):
        memory.remember(said(f"Ask at {stored}.", "m"), said("Something else."), scope=f"s{number}")
        typed = typed.removesuffix(" 5")
        assert [each["key"] for each in preview(memory, scope=f"s{number}", text=typed)["samples"]] == ["m"]


def test_an_entitys_name_in_place_of_its_id_is_refused_rather_than_erasing_nothing(memory):
    [error] = memory.command("erase", entity="Ines")["errors"]
    assert error["field"] == "entity"
    assert "not its name" in error["message"]
