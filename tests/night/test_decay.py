from datetime import UTC, datetime, timedelta

import pytest

from mindscape.application.memory.erasing import erase_content
from mindscape.application.night import decay
from mindscape.application.night.commands import set_time_zone
from mindscape.application.night.decay import TemporalDecay
from mindscape.bootstrap import make_lane
from mindscape.domain.access import Principal, Role
from mindscape.domain.memory.sensitivity import Clearance, Sensitivity
from mindscape.domain.night.deeds import Count
from mindscape.domain.topics import decode_payload
from mindscape.graphql.caller import Caller
from mindscape.settings import Settings
from tests.memory.graphs import entity, id_of, names, tell
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said
from tests.support.nights import run_night

START = datetime(2024, 1, 1, 12, tzinfo=UTC)
ARCHIVE = "archive { messages entities }"


def day(number):
    return START + timedelta(days=number)


@pytest.fixture(scope="module")
def lane(installation):
    return make_lane(installation.storage, Settings())


@pytest.fixture
def memory(installation, lane):
    memory = Memory(installation, lane)
    set_time_zone(memory.workspace, "UTC", CAUSE)
    tell(memory, said("Ines works at Orla.", "work", at=START), conversation="a")
    tell(memory, said("Tobiah lives in Porto.", "home", at=START), conversation="b")
    return memory


def night(memory, at=None):
    """How many messages and entities it archived."""
    before = memory.workspace.store.max_notification_id()
    run_night(memory.installation, memory.workspace, TemporalDecay(), at=at)
    logged = memory.installation.sql(
        "SELECT topic, payload FROM mindscape.events "
        "WHERE workspace = %s AND position > %s AND topic ~ 'archived'",
        memory.workspace.name,
        before,
    )
    kinds = [item.kind for topic, stored in logged for item in decode_payload(topic, 1, stored).items()]
    return kinds.count(Count.MESSAGES_ARCHIVED), kinds.count(Count.ENTITIES_ARCHIVED)


def messages(memory, field, arguments="", **when):
    found = memory.mind(f"episodes(first: 9 {arguments}) {{ totalCount nodes {{ key {field} }} }}", **when)
    assert found["episodes"]["totalCount"] == len(found["episodes"]["nodes"])
    return {each["key"]: each[field] for each in found["episodes"]["nodes"]}


def recall(memory, words, arguments='agent: "ada"', **when):
    query = f'recall(query: "{words}", first: 1 {arguments}) {{ key score episode {{ archived }} }}'
    return memory.mind(query, **when)["recall"]


def test_salience_halves_in_thirty_days_and_a_mention_renews_only_the_entity(memory):
    tell(memory, said("Ines plays the cello.", "later", at=day(60)))
    for days, salience in ((0, 1), (30, 0.5), (45, 0.354), (90, 0.125)):
        assert messages(memory, "salience", at=day(days).isoformat())["work"] == salience
    ines = [entity(memory, "Ines", "salience", at=day(days).isoformat()) for days in (30, 60, 90)]
    assert [each["salience"] for each in ines] == [0.5, 1, 0.5]


def test_what_has_faded_is_archived_once_and_the_past_is_without_it(memory, monkeypatch):
    monkeypatch.setattr(decay, "_AT_ONCE", 1)
    tell(memory, said("Ines is here.", "later", at=day(60)))
    tell(memory, said("It rained.", "far", at=START), scope="other")
    assert night(memory, day(90)) == (0, 0)
    assert night(memory, day(91)) == (3, 3)
    assert night(memory, day(91)) == night(memory, day(91.4)) == night(memory, day(92)) == (0, 0)
    assert memory.mind(ARCHIVE)["archive"] == {"messages": 2, "entities": 3}
    assert messages(memory, "archived", "archived: true") == {"work": True, "home": True}
    assert messages(memory, "archived", "archived: false") == {"later": False}
    assert messages(memory, "archived", 'archived: true, conversation: "b"') == {"home": True}
    assert names(memory, "archived: true") == ["Orla", "Porto", "Tobiah"]
    assert names(memory, "archived: false") == ["Ines"]
    assert memory.mind(ARCHIVE, at=day(90.9).isoformat())["archive"] == {"messages": 0, "entities": 0}


def test_an_agents_recall_finds_the_archive_as_before_and_reactivates_it_until_it_fades_again(memory):
    [before] = recall(memory, "Orla", "")
    assert night(memory) == (2, 4)
    head = memory.workspace.store.max_notification_id()
    archived = before | {"episode": {"archived": True}}
    assert recall(memory, "Orla", "") == recall(memory, "Orla", at="2100-01-01T00:00:00Z") == [archived]
    assert memory.workspace.store.max_notification_id() == head

    assert recall(memory, "Orla") == [archived]
    assert messages(memory, "archived") == {"work": False, "home": True}
    assert (messages(memory, "salience")["work"], entity(memory, "Ines", "salience")["salience"]) == (1, 1)
    assert names(memory, "archived: false") == ["Ines", "Orla"]
    assert messages(memory, "archived", position=head) == {"work": True, "home": True}
    recall(memory, "Orla")
    assert memory.mind('events(topics: ["messages.renewed"]) { totalCount }')["events"]["totalCount"] == 1
    assert night(memory) == (0, 0)
    assert night(memory, datetime.now(UTC) + timedelta(days=92)) == (1, 2)


def test_a_late_import_reactivates_an_entity_only_if_it_is_recent_enough(memory):
    night(memory, day(200))
    tell(
        memory,
        said("Ines lives in Porto.", "old", at=day(5)),
        said("Tobiah works at Orla.", "new", at=day(190)),
    )
    assert names(memory, "archived: false") == ["Orla", "Tobiah"]
    assert night(memory, day(200)) == (1, 0)


def test_a_pin_keeps_an_entity_and_its_messages_and_nothing_else(memory):
    ines = id_of(memory, "Ines")
    memory.command("pinEntity", id=ines)
    assert night(memory) == (1, 3)
    assert messages(memory, "salience") == {"work": 1, "home": 0}
    assert entity(memory, "Ines", "salience evergreen") == {"salience": 1, "evergreen": True}
    memory.command("pinEntity", id=id_of(memory, "Porto"))
    assert messages(memory, "archived", "archived: false") == {"work": False, "home": False}
    assert names(memory, "archived: true") == ["Orla", "Tobiah"]
    memory.command("pinEntity", id=ines, pinned=False)
    assert night(memory) == (1, 1)


def test_a_merge_is_archived_only_if_all_of_it_has_faded(memory):
    tell(memory, said("Wrenna lives in Porto.", "later", at=datetime.now(UTC)))
    night(memory)
    for part, whole in (("Ines", "Wrenna"), ("Orla", "Tobiah")):
        assert not memory.command("mergeEntities", id=id_of(memory, part), into=id_of(memory, whole))[
            "errors"
        ]
    assert names(memory, "archived: true") == ["Tobiah"]
    assert night(memory) == (0, 0)


def test_the_owner_reactivates_all_or_nothing_and_an_erasure_takes_only_its_own_use(memory):
    night(memory)
    [error] = memory.command("reactivate", keys=["work", "none"])["errors"]
    assert ("'none'" in error["message"], memory.mind(ARCHIVE)["archive"]["messages"]) == (True, 2)
    assert memory.command("reactivate", keys=["work", "home", "home"])["errors"] == []
    erase_content(memory.workspace, [memory.position("work")], CAUSE)
    assert messages(memory, "archived", "archived: false") == {"home": False}
    assert memory.mind(ARCHIVE)["archive"] == {"messages": 0, "entities": 0}
    assert memory.command("reactivate", keys=["work"])["errors"]


def test_a_ceiling_hides_guarded_messages_from_the_counts_and_from_an_entitys_salience(memory, monkeypatch):
    tell(memory, said("Ines is here.", "secret", at=datetime.now(UTC)))
    for key in ("secret", "home"):
        memory.command("reclassify", key=key, sensitivity="SENSITIVE")
    assert night(memory) == (2, 3)

    async def viewer(*_):
        return Principal(
            "low", Role.VIEWER, memory.workspace.name, clearance=Clearance(ceiling=Sensitivity.PRIVATE)
        )

    monkeypatch.setattr(Caller, "identify", viewer)
    assert memory.mind(ARCHIVE)["archive"] == {"messages": 1, "entities": 2}
    assert entity(memory, "Ines", "salience archived") == {"salience": 0, "archived": True}
