import json
import os
import threading
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace as Fake

import psycopg
import pytest
from click.testing import CliRunner

from mindscape.application.memory.ports import ModelMissing
from mindscape.application.talk.parlour import Parlour
from mindscape.application.talk.patterns.index import PatternIndex
from mindscape.application.talk.patterns.shipped import ordinary_talk, starters
from mindscape.application.talk.tracks import patterns
from mindscape.application.talk.tracks.track import Cue
from mindscape.domain.talk.patterns.library import Library
from mindscape.entrypoints.cli import mindscape
from mindscape.infrastructure.models.sources import EmbedderLoader
from tests.support.models import write_model
from tests.support.processes import eventually
from tests.support.talk import say, tracks

FOUND = """outcome reason result { patterns {
    id confidence temperature variation flagged factors { reliability fit history } } }"""
LONELY = "I feel so lonely. You're the only one I talk to these days."
CREEP = """
id: creep
name: Scope creep
description: Adds one more wish to a task that is under way.
examples:
  - Could it also make coffee?
  - And add a zeppelin view as well.
markers: [while you're at it]
do: [{text: Put the wish on a list., stance: recommend}]
variations: {direct: Say no.}
"""


def track(tenant, said):
    return tracks(tenant, said, FOUND)["patterns"]


def ids(run):
    return [it["id"] for it in run["result"]["patterns"]] if run["result"] else []


def by_meaning(tenant, text):
    """The first turns of a process may come before the vectors."""
    ready = "Every turn is held against the library. It found nothing."
    eventually(lambda: track(tenant, say(tenant, "Hello there"))["reason"] == ready)
    return track(tenant, say(tenant, text))


def uses(tenant, arguments="first: 20", **when):
    tenant.settle()
    fields = "id turn text informed confirmed awaiting match { id }"
    return tenant.mind(f"patternUses({arguments}) {{ {fields} }}", **when)["patternUses"]


def record(tenant, id, **when):
    tenant.settle()
    fields = "uses awaiting reliability temperature"
    return tenant.mind(f'pattern(id: "{id}") {{ record {{ {fields} }} }}', **when)["pattern"]["record"]


def test_a_use_informs_the_next_reply_awaits_review_and_goes_with_its_message(tenant, chat):
    tenant.command("setPersona", manner="DIRECT")
    first = say(tenant, LONELY)
    match = track(tenant, first)["result"]["patterns"][0]
    assert (match["id"], match["flagged"], match["temperature"]) == ("withdrawal", True, 0)
    assert match["variation"] == "Suggest one message to one person today."
    assert match["factors"] == {"reliability": 0.8, "fit": 0.8, "history": 0.5}
    [use] = uses(tenant, 'pattern: "withdrawal", awaiting: true')
    assert (use["turn"], use["text"], use["informed"]) == (first["turn"], LONELY, [])

    before = tenant.settle()
    tenant.command("reviewPatternUse", id=use["id"], confirmed=False)
    assert record(tenant, "withdrawal") == {"uses": 1, "awaiting": 0, "reliability": 0.667, "temperature": 0}
    tenant.command("reviewPatternUse", id=use["id"], confirmed=True)
    assert record(tenant, "withdrawal", position=before)["awaiting"] == 1
    assert (
        record(tenant, "withdrawal", at=(datetime.now(UTC) + timedelta(7)).isoformat())["temperature"] == 0.2
    )

    second = say(tenant, "I have no friends and I feel isolated and lonely.", thread=first["thread"])
    match = track(tenant, second)["result"]["patterns"][0]
    assert (match["factors"], match["temperature"]) == (
        {"reliability": 0.833, "fit": 1, "history": 0.6},
        0.33,
    )
    assert any("Never encourage them to rely on you" in json.dumps(it) for it in chat.requests)
    later, earlier = uses(tenant, 'pattern: "withdrawal"')
    assert (earlier["informed"], earlier["confirmed"], later["awaiting"]) == ([second["turn"]], True, True)
    assert uses(tenant, f'pattern: "withdrawal", after: "{later["id"]}"') == [earlier]

    seen = '{ mind { patternUses { id } pattern(id: "withdrawal") { record { uses reliability } } } }'
    guarded = tenant.execute(seen, tenant.token("VIEWER", ceiling="PRIVATE")).json()["data"]["mind"]
    assert guarded == {"patternUses": [], "pattern": {"record": {"uses": 0, "reliability": 0.8}}}

    tenant.command("erase", text="the only one I talk to")
    assert uses(tenant, 'pattern: "withdrawal"') == [later]
    assert uses(tenant, position=before) == []
    assert tenant.command("reviewPatternUse", id=use["id"], confirmed=False)["errors"][0]["field"] == "id"


def test_examples_match_by_meaning_and_ordinary_or_forbidden_talk_matches_nothing(tenant):
    assert ids(by_meaning(tenant, "The gym bag has been by the door for weeks, I never get started")) == [
        "procrastination"
    ]
    assert track(tenant, say(tenant, "Why was the deploy step so slow?"))["outcome"] == "NOTHING"
    assert track(tenant, say(tenant, "I'm an idiot, my SSN is 078-05-1120"))["outcome"] == "SKIPPED"


def test_the_owner_keeps_the_library_from_a_terminal_and_vectors_go_with_their_pattern(tenant):
    environment = dict.fromkeys(os.environ) | tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name}

    def run(*arguments, input=None):
        tenant.settle()
        result = CliRunner().invoke(mindscape, ["patterns", *arguments], input, environment)
        return result.output or str(result.exception)

    def vectors():
        with psycopg.connect(tenant.server.database_url) as connection:
            counting = "SELECT count(*) FROM mindscape.pattern_vectors WHERE workspace = %s"
            return connection.execute(counting, [tenant.name]).fetchone()[0]

    assert "unknown field `exampels`" in run("add", "-", input=CREEP.replace("examples", "exampels"))
    assert "not YAML" in run("add", "-", input="id: [")
    assert run("add", "-", input=CREEP) == "Saved creep.\n"
    assert (ids(by_meaning(tenant, "Could it also make tea?")), vectors()) == (["creep"], 2)
    [use] = json.loads(run("uses", "creep", "--json"))
    assert run("review", use["id"], "reject") == f"Rejected {use['id']}.\n"
    assert "rejected  Could it also make tea?" in run("uses")

    edited = run("show", "creep").replace("- Could it also make coffee?\n", "")
    assert "replace it" in run("add", "-", input=edited)
    run("add", "-", "--replace", input=edited)
    assert json.loads(run("show", "creep", "--json"))["variations"] == [
        {"manner": "DIRECT", "text": "Say no."}
    ]
    assert (ids(by_meaning(tenant, "Update the README while you're at it")), vectors()) == (["creep"], 1)
    run("switch", "creep", "off")
    assert ["creep", "own", "off", "2", "0", "0.667", "0.33"] in map(str.split, run("list").splitlines())
    assert ids(by_meaning(tenant, "Update the README while you're at it")) == []
    run("remove", "creep")
    assert (vectors(), "No pattern has the id" in run("show", "creep")) == (0, True)

    run("add", "-", input=CREEP)
    assert (ids(by_meaning(tenant, "Could it also make tea?")), vectors()) == (["creep"], 2)
    tenant.command("erase", text="zeppelin")
    assert (vectors(), "creep" in run("list"), run("uses")) == (0, False, "No use is on record.\n")


def test_vectors_are_kept_between_processes_and_made_again_when_missing_or_of_another_model(
    installation, tmp_path
):
    def learn(folder):
        source, embedded = EmbedderLoader(str(folder)), []
        embedder = source.get(30)
        embed, embedder.embed = embedder.embed, lambda texts: embedded.extend(texts) or embed(texts)
        index = PatternIndex(installation.storage.views, source)
        installation.loop.run_until_complete(index.prepare("any", Library(b"", starters()[:2], ()).entries))
        return len(embedded)

    def sizes():
        return installation.sql(
            "SELECT vector_dims(embedding), count(*) FROM mindscape.pattern_vectors GROUP BY 1"
        )

    one, other = write_model(tmp_path / "one", "i"), write_model(tmp_path / "other", "i", "my")
    made = learn(one)
    assert (sizes(), learn(one)) == ([(2, made)], 0)
    installation.sql("DELETE FROM mindscape.pattern_vectors WHERE example = 40")
    assert 0 < learn(one) < made
    assert (learn(other), sizes()) == (made, [(3, made)])
    absent = PatternIndex(installation.storage.views, EmbedderLoader(str(tmp_path)))
    with pytest.raises(ModelMissing):
        installation.loop.run_until_complete(absent.prepare("any", []))


def test_a_turn_that_comes_before_the_vectors_says_so_and_the_work_goes_on(
    installation, tmp_path, monkeypatch
):
    source, loaded = EmbedderLoader(str(write_model(tmp_path, "i"))), threading.Event()
    index = PatternIndex(installation.storage.views, Fake(get=lambda: loaded.wait(30) and source.get(30)))
    parlour = Parlour(None, None, None, index)
    cue = Cue(Fake(parlour=parlour, asker=Fake(workspace="any")), {})
    monkeypatch.setattr(patterns, "PATIENCE", 0.01)
    installation.sql("DELETE FROM mindscape.pattern_vectors")

    assert installation.loop.run_until_complete(patterns.likeness_of(cue, [], "Hello")) is None
    assert cue.remarks == ["The library's vectors are not ready yet, so only markers count."]
    loaded.set()
    installation.loop.run_until_complete(parlour.rest())
    assert installation.sql("SELECT count(*) FROM mindscape.pattern_vectors") == [(len(ordinary_talk()),)]
