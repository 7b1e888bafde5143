import json
from dataclasses import replace
from datetime import date, timedelta
from uuid import uuid4

import pytest

from mindscape.application.access import Credentials
from mindscape.application.night.commands import set_time_zone
from mindscape.bootstrap import make_narrator
from mindscape.domain.events import OBSERVED, Event
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.night import cast
from mindscape.domain.night.consolidation.events import EntitiesPromoted
from mindscape.domain.night.deeds import Count
from mindscape.domain.night.diary import Entry
from mindscape.domain.night.narratives import fault_of
from mindscape.domain.night.upkeep import MessagesReindexed
from mindscape.graphql.caller import Caller
from mindscape.graphql.schema import schema
from tests.support.installation import CAUSE
from tests.support.language import reply, scripted_model
from tests.support.memory import Memory, said
from tests.support.nights import run_night
from tests.support.otlp import NOON

ENTRY = Entry(date(2026, 3, 2), [], {Count.MERGED: 1, Count.PROMOTED: 23, Count.MESSAGES_ARCHIVED: 1200})


class Reindexing:
    organism, title = cast.REINDEX, "Reindex"

    def __init__(self, *batches):
        self.batches = batches

    def run(self, night, _):
        deeds = (MessagesReindexed(night.day, tuple(batch)) for batch in self.batches)
        night.record(Event(uuid4(), OBSERVED, deed, night.now(), "mindscape") for deed in deeds)


class Promoting:
    organism, title = cast.CONSOLIDATION, "Promote"

    def __init__(self, ids):
        self.ids = tuple(ids)

    def run(self, night, _):
        deed = EntitiesPromoted(night.day, scope_id(night.workspace.store.key, "default"), self.ids)
        night.record([Event(uuid4(), OBSERVED, deed, night.now(), "mindscape")])


@pytest.fixture
def memory(installation):
    memory = Memory(installation)
    set_time_zone(memory.workspace, "Pacific/Auckland", CAUSE)
    return memory


def night(memory, *steps, at=None):
    run_night(memory.installation, memory.workspace, *steps, at=at)


def test_the_summary_is_worded_from_the_counts():
    assert ENTRY.summary == (
        "I merged 1 duplicate, promoted 23 recurring entities and archived 1,200 faded messages."
    )
    backed_up = replace(ENTRY, counts={Count.BACKUPS: 1})
    assert backed_up.summary == "A quiet night: nothing in memory changed. I made 1 backup."


def test_there_is_one_entry_for_each_local_day_and_days_is_clamped(memory):
    assert memory.mind("dreams { day }") == {"dreams": []}
    for hours, messages in ((0, [1]), (10, [2, 3]), (24, []), (24 * 9, [4])):
        night(memory, Reindexing(messages), at=NOON + timedelta(hours=hours))

    def days(number, **when):
        found = memory.mind(f"dreams(days: {number}) {{ day summary rounds {{ scheduled }} }}", **when)
        return [(each["day"][5:], each["summary"], len(each["rounds"])) for each in found["dreams"]]

    whole = [
        ("03-12", "I reindexed 1 message.", 1),
        ("03-04", "A quiet night: nothing in memory changed.", 1),
        ("03-03", "I reindexed 3 messages.", 2),
    ]
    assert days(2**31 - 1) == days(10) == whole
    assert days(9) == whole[:2]
    assert days(-(2**31)) == days(0) == days(7) == whole[:1]
    assert days(7, at=(NOON + timedelta(hours=1)).isoformat()) == [("03-03", "I reindexed 1 message.", 1)]


def test_a_count_pages_through_its_memories_and_outlasts_their_erasure(memory):
    memory.remember(*(said(f"Note {n}.", key=f"m{n}") for n in range(5)), scope="home")
    memory.work()
    positions = [memory.position(f"m{n}", "home") for n in range(5)]
    night(memory, Reindexing(positions[:2], positions[2:]))
    assert not memory.command("erase", keys=["m3"], scope="home")["errors"]

    def page(arguments):
        fields = "totalCount pageInfo { endCursor } nodes { scope episode { key } }"
        [count] = memory.mind(f"dreams {{ counts {{ items({arguments}) {{ {fields} }} }} }}")["dreams"][0][
            "counts"
        ]
        return count["items"]

    first = page("first: 1")
    rest = page(f'first: 3, after: "{first["pageInfo"]["endCursor"]}"')
    assert rest["totalCount"] == 5
    assert [item["episode"] for item in rest["nodes"]] == [{"key": "m1"}, {"key": "m2"}, None]
    assert page("last: 1")["nodes"] == [{"scope": "home", "episode": {"key": "m4"}}]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("While you slept I merged 1 duplicate. Then twenty-three things, Flat 14 among them, rose.", None),
        ("I let 1,200 messages fade, and thought of Inês Varga's boat!", None),
        ("I promoted 24 entities.", "number"),
        ("I promoted twenty entities.", "number"),
        ("I archived thousands of messages.", "number"),
        ("I merged 1.23 things.", "number"),
        ("I thought of Flat 15.", "number"),
        ("I thought of Tomas.", "name"),
        ("Tomas came to mind.", "name"),
        ("I thought of Will.", "name"),
        ("I thought of iPhones.", "name"),
        ("I thought of 東京.", "name"),
        (" ", "empty"),
    ],
)
def test_a_narrative_may_add_no_number_and_no_name(text, fault):
    found = fault_of(text, ENTRY, ["Inês Varga", "Flat 14"])
    assert found is None if fault is None else fault in found


@pytest.fixture
def model(monkeypatch, tmp_path):
    with scripted_model() as server:
        for name, value in {**server.environment, "HOME": str(tmp_path)}.items():
            monkeypatch.setenv(name, value)
        yield server


def read_in_two_processes(memory, times=3):
    """Returns the narrative that the first reading had, and the one after the calls have ended."""
    installation, servers = memory.installation, []
    for _ in range(2):
        services = installation.services(llm="anthropic")
        narrator = make_narrator(services.reader, installation.storage, services.settings)
        servers.append(replace(services, narrator=narrator))

    async def read():
        found = []
        for services in servers * times:
            context = {"caller": Caller(services, Credentials("t", memory.workspace.name))}
            found.append(await schema.execute("{ mind { dreams { narrative } } }", None, context))
        for services in servers:
            await services.narrator.finish()
        return found[0].data["mind"]["dreams"][0]["narrative"]

    return installation.loop.run_until_complete(read()), memory.mind("dreams { narrative }")["dreams"][0][
        "narrative"
    ]


def test_a_narrative_costs_one_call_and_goes_when_the_counts_change(memory, model):
    night(memory)
    assert read_in_two_processes(memory) == (None, None)
    assert model.requests == []

    night(memory, Reindexing([1, 2]))
    model.answer = reply({"narrative": "I looked 2 messages over."})
    assert read_in_two_processes(memory) == (None, "I looked 2 messages over.")
    [request] = model.requests
    assert "reindexed 2 messages" in json.dumps(request["messages"])

    night(memory, Reindexing([3]))
    assert read_in_two_processes(memory) == (None, None)
    assert read_in_two_processes(memory) == (None, None)
    assert len(model.requests) == 2
    assert memory.mind('usage(service: "mindscape") { llmCalls }') == {"usage": {"llmCalls": 2}}


def test_a_failed_call_leaves_the_summary(memory, model):
    night(memory, Reindexing([1]))
    model.answer = (400, {"type": "error", "error": {"type": "invalid_request_error", "message": "No."}})
    assert read_in_two_processes(memory) == (None, None)
    assert memory.mind("dreams { summary }") == {"dreams": [{"summary": "I reindexed 1 message."}]}
    assert len(model.requests) == 1


def test_a_narrative_names_only_what_a_model_may_see_and_is_erased_with_it(memory, model):
    texts = {"kayak": "I met Tomas Varga.", "ill": "Ines Okafor diagnosed my depression."}
    memory.remember(
        *(said(text, f"{key}{n}", minutes=n * 2000) for key, text in texts.items() for n in range(3))
    )
    memory.work()
    found = memory.mind("entities(kinds: [PERSON]) { nodes { id name } }")["entities"]["nodes"]
    assert {"Tomas Varga", "Ines Okafor"} <= {each["name"] for each in found}

    night(
        memory, Promoting([each["id"] for each in found if " " in each["name"]]), at=NOON + timedelta(days=9)
    )
    model.answer = reply({"narrative": "I thought of Tomas Varga."})
    assert read_in_two_processes(memory) == (None, "I thought of Tomas Varga.")
    assert "Okafor" not in json.dumps(model.requests)
    assert not memory.command("erase", text="Tomas")["errors"]
    assert memory.mind("dreams { narrative }") == {"dreams": [{"narrative": None}]}
