"""The owner's corrections, through the API."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from mindscape.application.memory.lane import Lane
from mindscape.application.memory.understanding import Understander
from mindscape.domain.events import OBSERVED, Event
from mindscape.domain.memory.lane import ReprocessRequested
from mindscape.domain.memory.readings import EntityKind, Mention, Reading
from tests.memory.graphs import entity, facts, holding, id_of, listed, names, tell
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said
from tests.support.otlp import instant


@pytest.fixture
def told(memory):
    texts = ["Ines Varga works at Orla.", "Ines lives in Porto.", "Tomas lives in Ghent."]
    tell(memory, *(said(text, str(n), minutes=n) for n, text in enumerate(texts)))
    return memory


def correct(memory, command, /, **input):
    receipt = memory.command(command, **input)
    assert receipt["errors"] == []
    return receipt["position"]


def test_a_rename_keeps_the_old_names_and_leaves_the_past_alone(told):
    id = id_of(told, "Ines")
    correct(told, "renameEntity", id=id, name="Nessa <b>Holt</b> ghp_" + "a" * 36)
    assert entity(told, "Ines", "name")["name"] == "Nessa <b>Holt</b> [masked]"
    correct(told, "renameEntity", id=id, name="Nessa Holt")
    tell(told, said("Nessa Holt called me.", minutes=5))
    now = entity(told, "nessa holt", "id name aliases mentionCount")
    assert (now["id"], now["name"], now["mentionCount"]) == (id, "Nessa Holt", 3)
    assert {"Ines Varga", "Ines"} <= set(now["aliases"])
    assert entity(told, "Ines", "name", at=instant(3600)) == {"name": "Ines Varga"}


def test_an_alias_finds_the_entity_and_gathers_new_mentions(told):
    id = id_of(told, "Tomas")
    correct(told, "aliasEntity", id=id, alias="Tom")
    assert (id_of(told, "tom"), names(told, 'search: "TOM"')) == (id, ["Tomas"])
    tell(told, said("Tom works at Orla.", minutes=5))
    assert holding(told, "Tomas") == ["Tomas lives_in Ghent", "Tomas works_at Orla"]
    assert told.command("aliasEntity", id=id, alias="Ines")["errors"][0]["field"] == "alias"


def test_a_merge_joins_facts_and_can_be_undone(told):
    ines, tomas = id_of(told, "Ines"), id_of(told, "Tomas")
    correct(told, "mergeEntities", id=ines, into=tomas)
    assert holding(told, "Ines") == ["Tomas lives_in Ghent", "Tomas works_at Orla"]
    assert entity(told, "Tomas", "merges { name automatic }")["merges"] == [
        {"name": "Ines", "automatic": True},
        {"name": "Ines Varga", "automatic": False},
    ]
    correct(told, "unmergeEntity", id=tomas, part=ines)
    assert holding(told, "Ines") == ["Ines Varga lives_in Porto", "Ines Varga works_at Orla"]
    history = entity(told, "Tomas", "history { kind }")["history"]
    assert [step["kind"] for step in history] == ["FIRST_SEEN", "MERGED", "UNMERGED"]


def test_an_automatic_merge_says_why_and_once_undone_is_not_made_again(told):
    found = entity(told, "Ines", "id merges { part reason }")
    [merge] = found["merges"]
    assert "first name of just one" in merge["reason"]
    correct(told, "unmergeEntity", id=found["id"], part=merge["part"])
    tell(told, said("Ines called me.", minutes=5))
    assert entity(told, "Ines", "id mentionCount merges { name }") == {
        "id": merge["part"],
        "mentionCount": 2,
        "merges": [],
    }
    assert holding(told, "Ines Varga") == ["Ines Varga works_at Orla"]


def test_a_split_by_mentions_can_name_its_part(told):
    found = entity(told, "Ines", "id mentions(first: 1) { nodes { id } }")
    correct(
        told, "splitEntity", id=found["id"], mentions=[found["mentions"]["nodes"][0]["id"]], name="Ines Costa"
    )
    assert holding(told, "Ines Costa") == ["Ines Costa lives_in Porto"]
    assert holding(told, "Porto") == ["Ines Costa lives_in Porto"]
    assert told.command("splitEntity", id=found["id"], messages=[1])["errors"][0]["field"] == "messages"


def test_entities_rise_as_time_moves_and_a_pin_lifts_one_at_once(memory):
    tell(memory, *(said(f"Ines lives in Porto, as note {n} says.", minutes=n) for n in range(5)))
    tell(memory, said("Tomas called me.", minutes=9))
    risen = entity(memory, "Ines", "tier tierSince history { kind at }")
    assert risen["history"][1] == {"kind": "PROMOTED", "at": risen["tierSince"]}
    assert (risen["tier"], entity(memory, "Ines", "tier", at=instant(0))["tier"]) == ("L1", "L0")

    def people(**when):
        strata = memory.mind(
            "strata(first: 1) { episodes counts { tier kind count } entities { id } }", **when
        )
        counts = {c["tier"]: c["count"] for c in strata["strata"]["counts"] if c["kind"] == "PERSON"}
        return strata["strata"]["episodes"], len(strata["strata"]["entities"]), counts

    assert (people(at=instant(0)), people()) == ((1, 1, {"L0": 1}), (6, 1, {"L0": 1, "L1": 1}))
    correct(memory, "pinEntity", id=id_of(memory, "Tomas"))
    assert listed(memory, "name tier pinned")[0] == {"name": "Tomas", "tier": "L1", "pinned": True}
    correct(memory, "pinEntity", id=id_of(memory, "Tomas"), pinned=False)
    assert names(memory, "tier: L0, kinds: [PERSON]") == ["Tomas"]


def test_a_kind_is_corrected_and_a_wrong_entity_hidden_until_that_is_undone(told):
    correct(told, "correctEntity", id=id_of(told, "Porto"), kind="TOPIC")
    assert "Porto" in names(told, "kinds: [TOPIC]")
    position = correct(told, "correctEntity", id=id_of(told, "Porto"), wrong=True)
    assert (entity(told, "Porto"), holding(told, "Ines")) == (None, ["Ines Varga works_at Orla"])
    correct(told, "undoCorrection", correction=position)
    assert holding(told, "Porto") == ["Ines Varga lives_in Porto"]


def test_a_retracted_fact_gives_way_to_the_one_it_ended_until_it_is_said_anew(told):
    tell(told, said("Ines lives in Ghent.", minutes=5))
    correct(told, "correctFact", id=facts(told, "Ines")[0]["id"], retract=True)
    assert holding(told, "Porto") == ["Ines Varga lives_in Porto"]
    tell(told, said("Ines lives in Ghent these days.", at=datetime.now(UTC) + timedelta(seconds=1)))
    assert holding(told, "Porto") == []


def test_a_replaced_fact_keeps_its_sources(told):
    [home] = facts(told, "Porto")
    correct(told, "correctFact", id=home["id"], relation="Grew up in", object=id_of(told, "Ghent"))
    assert facts(told, "Porto") == []
    found = facts(told, "Ghent", "relation corrected sources { episode { key } }")
    assert {"relation": "grew_up_in", "corrected": True, "sources": [{"episode": {"key": "1"}}]} in found
    graph = told.mind(
        f'memoryGraph(around: "{id_of(told, "Ghent")}") {{ nodes {{ name }} edges {{ relations }} }}'
    )
    assert [node["name"] for node in graph["memoryGraph"]["nodes"]] == ["Ghent", "Tomas", "Ines Varga"]
    assert sorted(edge["relations"] for edge in graph["memoryGraph"]["edges"]) == [
        ["grew_up_in"],
        ["lives_in"],
    ]


def test_reading_again_adds_no_support_and_takes_no_message_for_its_own_echo(told):
    state = "id name mentionCount aliases facts(first: 3) { nodes { id sourceCount } }"
    before = listed(told, state)
    correct(told, "reprocess")
    told.work()
    assert told.mind('events(topics: ["message.understood"]) { totalCount }')["events"]["totalCount"] == 6
    assert listed(told, state) == before


def test_messages_read_again_one_by_one_stay_with_their_entity(memory):
    tell(memory, said("Ines called me.", "short"), said("Ines Varga works at Orla.", "full", minutes=1))
    for key in ("short", "full"):
        again = ReprocessRequested((memory.position(key),))
        memory.workspace.observe([Event(uuid4(), OBSERVED, again, CAUSE.at, CAUSE.actor)])
        memory.work()
    assert names(memory, "kinds: [PERSON]") == ["Ines Varga"]


class Doubtful:
    """Finds only Orla, and hardly."""

    def read(self, episodes, vectors):
        orla = Mention(kind=EntityKind.TOPIC, name="Orla", start=0, end=4, certainty=0.05, method="hunch")
        return [Reading((orla,), remarks=("No dates were read.",)) for _ in episodes]


def test_a_later_round_replaces_the_earlier_and_the_organisms_say_why(told, installation):
    before = told.mind("position")["position"]
    correct(told, "reprocess", entity=id_of(told, "Tomas"))
    understander = Understander(installation.storage.views, installation.storage.workspaces, Doubtful())
    Memory(
        installation, Lane(installation.storage.views, told.lane._embedding, understander), told.workspace
    ).work()
    assert (entity(told, "Tomas"), entity(told, "Tomas", "name", position=before)) == (
        None,
        {"name": "Tomas"},
    )
    steps = told.mind("steps(first: 200) { nodes { organism name reason } }")["steps"]["nodes"]
    told = {(step["organism"].removeprefix("mindscape."), step["name"]): step["reason"] for step in steps}
    assert told["scorer", "Skipped Orla: confidence 0.47 under 0.6"].startswith(
        "Certainty 0.05, directness 1"
    )
    assert "first name" in told["builder", "Merged Ines into a known person"]
    assert "No dates were read." in told.values()
