from datetime import timedelta

import pytest

from mindscape.application.night.consolidation import Consolidation
from mindscape.bootstrap import make_lane
from mindscape.domain.night.consolidation.events import CONSOLIDATION_PAYLOADS
from mindscape.settings import Settings
from tests.memory.graphs import entity, id_of, listed, names, tell
from tests.support.memory import Memory, drained, said
from tests.support.nights import run_night
from tests.support.otlp import NOON
from tests.support.processes import eventually

DAY = 24 * 60
ITEM = "deed entityId otherId otherName reason undone entity { name } community { id name dissolved }"
TOPICS_IN_L1 = "tier: L1, kinds: [TOPIC]"
COMMUNITY = "id name size members { nodes { name tier } }"


@pytest.fixture(scope="module")
def lane(installation):
    return make_lane(installation.storage, Settings())


@pytest.fixture
def memory(installation, lane):
    return Memory(installation, lane)


def night(memory, day):
    """Returns what its entry lists, by kind."""
    run_night(memory.installation, memory.workspace, Consolidation(), at=NOON + timedelta(days=day, hours=9))
    return diary(memory)[0]


def diary(memory):
    dreams = memory.mind(f"dreams(days: 3) {{ counts {{ kind items(first: 9) {{ nodes {{ {ITEM} }} }} }} }}")
    return [{count["kind"]: count["items"]["nodes"] for count in each["counts"]} for each in dreams["dreams"]]


def recorded(memory):
    topics = [payload.topic for payload in CONSOLIDATION_PAYLOADS]
    return len(memory.workspace.store.select_notifications(None, 1000, topics=topics))


def undo(memory, item):
    return memory.command("undoDeed", deed=item["deed"], entity=item["entityId"], other=item["otherId"])


def communities(memory, arguments="first: 9", **when):
    return memory.mind(f"communities({arguments}) {{ nodes {{ {COMMUNITY} }} }}", **when)["communities"][
        "nodes"
    ]


def members(memory, **when):
    return [sorted(m["name"] for m in each["members"]["nodes"]) for each in communities(memory, **when)]


def talk(memory, *lines, conversation="talk", **options):
    messages = (line.split(": ") for line in lines)
    told = [said(text, f"{conversation}{n}", who, minutes=n) for n, (who, text) in enumerate(messages)]
    tell(memory, *told, conversation=conversation, **options)


def trips(memory, *routes, day=0, **options):
    """Each route is some towns, which one message names together. Its key is the route and the day."""
    told = [
        said(
            f"Trains run between {' and '.join(route.split())} on day {day}.",
            f"{route} {day}",
            minutes=day * DAY + n,
        )
        for n, route in enumerate(routes)
    ]
    tell(memory, *told, **options)


GREETED = (
    "Melanie: I live in Porto.",
    "Ines: Hey Mel! I moved to Ghent.",
    "Ines: Thanks, Mel. That was kind.",
)
SOUTH = ("Lisbon Madrid", "Madrid Seville", "Seville Lisbon")
NORTH = ("Oslo Bergen", "Bergen Stockholm", "Stockholm Oslo")


def test_a_nickname_is_merged_with_a_reason_and_stays_apart_once_the_owner_undoes_it(memory):
    talk(memory, *GREETED)
    [item] = night(memory, 0)["MERGED"]
    assert (item["entity"]["name"], item["otherName"], item["undone"]) == ("Melanie", "Mel", False)
    merged = entity(
        memory, "Mel", "name mentionCount merges { name automatic reason } history { text correction }"
    )
    assert (merged["name"], merged["mentionCount"]) == ("Melanie", 3)
    assert merged["merges"] == [{"name": "Mel", "automatic": True, "reason": item["reason"]}]
    assert not any("owner" in step["text"] or step["correction"] for step in merged["history"])
    assert entity(memory, "Mel", "name", at=(NOON + timedelta(hours=1)).isoformat()) == {"name": "Mel"}

    position = undo(memory, item)["position"]
    assert undo(memory, item) == {"position": position, "errors": []}
    assert diary(memory)[0]["MERGED"] == [item | {"undone": True}]
    tell(memory, said("Hi Mel, how was the race?", speaker="Ines", minutes=DAY), conversation="talk")
    assert "MERGED" not in night(memory, 1)
    assert entity(memory, "Mel", "name") == {"name": "Mel"}


def test_look_alikes_stay_apart(memory):
    scopes = {
        "she speaks of another Mel": (*GREETED, "Melanie: I met Mel at work."),
        "a third is there": (*GREETED, "Ruben: I live in Oslo."),
        "he is only spoken of": (
            "Samantha: I live in Porto.",
            "Ines: I met Sam today.",
            "Ines: I called Sam again.",
        ),
        "a full name has it too": (*GREETED, "Ines: I met Mel Varga and Mel Holt."),
        "two are spelled so": ("Ines: I read The Name of the Wind, National Oil Trade Watch and NOTW.",),
        "cases": (
            "Ines: I live in Oman.",
            "Ines: Roman from accounts called.",
            "Ines: Flat 14 has a leak. Flat 15 is empty.",
        ),
    }
    for scope, lines in scopes.items():
        talk(memory, *lines, scope=scope)
    talk(memory, "Ines: We reread Lord of the Rings.", scope="apart")
    talk(memory, "Ines: We love LOTR.", scope="apart", conversation="other")
    talk(memory, "Ines: We love LOTR.", scope="elsewhere")
    assert "MERGED" not in night(memory, 0)


def test_initials_and_guessed_topics_are_merged_unless_the_owner_has_spoken(memory):
    lines = (
        "Ines: We reread Lord of the Rings.",
        "Ines: We love LOTR.",
        "Ines: We like Zorbel a lot.",
        "Ines: I live in Zorbel.",
    )
    for scope in ("default", "curated"):
        talk(memory, *lines, scope=scope)
    for each in listed(memory, "id name", 'scope: "curated", kinds: [TOPIC]'):
        if each["name"] in ("LOTR", "Zorbel"):
            memory.command("pinEntity", scope="curated", id=each["id"])
    merged = [(item["otherName"], item["entity"]["name"]) for item in night(memory, 0)["MERGED"]]
    assert sorted(merged) == [("LOTR", "Lord of the Rings"), ("Zorbel", "Zorbel")]
    assert entity(memory, "Zorbel", "kind") == {"kind": "PLACE"}
    assert names(memory, 'scope: "curated"').count("Zorbel") == 2


def test_a_merge_goes_with_the_messages_that_show_it(memory):
    talk(memory, *GREETED)
    [item] = night(memory, 0)["MERGED"]
    memory.command("erase", keys=["talk1"])
    assert entity(memory, "Mel", "name") == {"name": "Mel"}
    assert undo(memory, item)["errors"][0]["field"] == "deed"
    memory.command("erase", entity=id_of(memory, "Mel"))
    assert diary(memory)[0]["MERGED"][0]["otherName"] is None


def test_what_recurs_is_promoted_until_the_owner_says_no(memory):
    tell(memory, said("We like Zorbel a lot.", "a"), said("We like Quindle too."))
    assert night(memory, 0) == {}
    tell(memory, said("Zorbel broke, so we fixed Zorbel.", "b", minutes=DAY))
    [item] = (each for each in night(memory, 1)["PROMOTED"] if each["entity"]["name"] == "Zorbel")
    assert names(memory, TOPICS_IN_L1) == ["Zorbel"]
    assert entity(memory, "Zorbel", "history { kind }")["history"][-1] == {"kind": "PROMOTED"}
    assert names(memory, TOPICS_IN_L1, at=(NOON + timedelta(days=1, hours=1)).isoformat()) == []

    for wrong, field in (({"deed": 1}, "deed"), ({"entityId": id_of(memory, "Quindle")}, "entity")):
        assert undo(memory, item | wrong)["errors"][0]["field"] == field
    position = undo(memory, item)["position"]
    tell(memory, said("We like Zorbel more now.", "c", minutes=2 * DAY))
    assert night(memory, 2) == {}
    assert [each["entityId"] for each in diary(memory)[1]["PROMOTED"] if each["undone"]] == [item["entityId"]]
    assert names(memory, TOPICS_IN_L1) == []
    memory.command("undoCorrection", correction=position)
    assert names(memory, TOPICS_IN_L1) == ["Zorbel"]

    memory.command("erase", keys=["a", "b", "c"])
    tell(memory, said("We like Zorbel again."), said("We like Zorbel best.", minutes=DAY))
    assert names(memory, TOPICS_IN_L1) == []


def test_communities_keep_their_identity_as_they_grow_shrink_and_dissolve(memory):
    trips(memory, *SOUTH, *NORTH)
    trips(memory, "Lisbon Oslo", scope="other")
    assert len(night(memory, 0)["COMMUNITIES_FORMED"]) == 2
    assert sorted(members(memory)) == [["Bergen", "Oslo", "Stockholm"], ["Lisbon", "Madrid", "Seville"]]
    assert communities(memory, 'scope: "other"') == []
    south = entity(memory, "Lisbon", "community { id }")["community"]["id"]

    count = recorded(memory)
    night(memory, 0)
    assert night(memory, 1) == {}
    assert recorded(memory) == count

    trips(memory, "Madrid Valencia", "Madrid Lisbon", day=2)
    [changed] = night(memory, 2)["COMMUNITIES_CHANGED"]
    assert changed["community"] == {"id": south, "name": "Madrid, Lisbon and Seville", "dissolved": False}
    assert members(memory)[0] == ["Lisbon", "Madrid", "Seville", "Valencia"]
    assert [len(each) for each in members(memory, at=(NOON + timedelta(days=2)).isoformat())] == [3, 3]
    assert memory.mind("strata { counts { tier count } }")["strata"]["counts"][-1] == {
        "tier": "L2",
        "count": 7,
    }
    steps = entity(memory, "Valencia", "history { text }")["history"]
    assert steps[-1]["text"] == "Joined the community of Madrid, Lisbon and Seville."

    memory.command("erase", entity=id_of(memory, "Valencia"))
    assert [each["size"] for each in communities(memory)] == [3, 3]
    assert "Valencia" not in str(communities(memory))
    memory.command("correctEntity", id=id_of(memory, "Madrid"), wrong=True)
    assert diary(memory)[0]["COMMUNITIES_CHANGED"][0]["community"]["name"] == "Lisbon and Seville"
    [dissolved] = night(memory, 3)["COMMUNITIES_DISSOLVED"]
    assert (dissolved["community"]["id"], dissolved["community"]["dissolved"]) == (south, True)
    assert names(memory, "tier: L2") == ["Bergen", "Oslo", "Stockholm"]

    memory.command("erase", scope="default")
    assert not memory.installation.sql(
        "SELECT FROM mindscape_views.seats WHERE workspace = %s", memory.workspace.name
    )


def test_a_night_leaves_later_messages_to_later_nights(memory):
    trips(memory, *SOUTH, day=2)
    assert night(memory, 0) == {}
    assert len(night(memory, 2)["COMMUNITIES_FORMED"]) == 1


def test_a_speaker_ties_nothing_together(memory):
    talk(
        memory,
        "Ines: I live in Porto.",
        "Ines: I work at Orla.",
        "Ines: I visited Oslo.",
        "Ines: I love Ghent.",
    )
    assert "COMMUNITIES_FORMED" not in night(memory, 0)


def test_a_token_sees_what_a_night_did_only_through_messages_that_it_may_read(tenant):
    routes = (*SOUTH, "Madrid Valencia", "Lisbon Madrid Seville")
    trains = [
        {"text": f"Trains run between {' and '.join(route.split())}.", "key": route} for route in routes
    ]
    trains.append({"text": "It is sunny in Valencia.", "key": "alone"})
    greetings = [dict(zip(("speaker", "text"), line.split(": "), strict=True), key=line) for line in GREETED]
    tenant.command("remember", messages=trains)
    tenant.command("remember", messages=greetings, conversation="talk")
    drained(tenant)
    for key in (message["key"] for message in (*trains, *greetings)):
        level = "SENSITIVE" if key in ("Madrid Valencia", GREETED[1]) else "OPEN"
        tenant.command("reclassify", key=key, sensitivity=level)
    tenant.ask("mutation { dream { position } }")
    eventually(lambda: tenant.mind("dreams { day }")["dreams"])
    query = """{ mind {
        communities { nodes { name size } }
        valencia: entity(name: "Valencia") { tier community { size } history { kind } }
        mel: entity(name: "Mel") { name }
    } }"""
    whole = tenant.ask(query)["mind"]
    assert (whole["valencia"]["community"], whole["mel"]) == ({"size": 4}, {"name": "Melanie"})
    seen = tenant.ask(query, token=tenant.token("AGENT", ceiling="PRIVATE"))["mind"]
    [community] = seen.pop("communities")["nodes"]
    assert set(community["name"].replace(",", "").split()) == {"Madrid", "Lisbon", "and", "Seville"}
    assert community["size"] == 3
    assert seen == {
        "valencia": {"tier": "L0", "community": None, "history": [{"kind": "FIRST_SEEN"}]},
        "mel": {"name": "Mel"},
    }
