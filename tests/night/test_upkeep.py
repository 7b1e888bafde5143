import gc
import weakref
from unittest.mock import patch

import pytest

from mindscape.application.night import checking
from mindscape.application.night.checking import ConsistencyCheck
from mindscape.application.night.reindexing import Reindex
from mindscape.application.night.resting import LowPowerMode
from mindscape.application.verify import check_projections
from mindscape.bootstrap import make_embedder
from mindscape.domain.night.garden import Ending
from mindscape.infrastructure.models import loading
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.memory import mending
from mindscape.settings import Settings
from tests.support.memory import Memory, said
from tests.support.nights import run_night

TEXTS = ["Ines lives in Porto.", "Tomas works at Orla.", "Ines bought a red kayak.", "The kettle is broken."]
ENTRY = "dreams { summary quiet counts { kind count items { nodes { scope episode { key } } } } }"


@pytest.fixture
def memory(installation):
    memory = Memory(installation)
    memory.remember(*(said(text, key=f"m{n}", minutes=n) for n, text in enumerate(TEXTS)))
    memory.work()
    return memory


def tend(memory, **options):
    steps = Reindex(make_embedder(Settings())), ConsistencyCheck()
    return run_night(memory.installation, memory.workspace, *steps, **options)


def spoil(memory, statement, key):
    memory.installation.sql(
        statement + " = %s AND workspace = %s", memory.position(key), memory.workspace.name
    )


def behind_the_counts(memory):
    [dream] = memory.mind(ENTRY)["dreams"]
    return {
        count["kind"]: sorted(item["episode"]["key"] for item in count["items"]["nodes"])
        for count in dream["counts"]
    }


def test_what_is_derived_is_repaired_and_a_second_run_changes_nothing(memory):
    installation, asked = memory.installation, 'recall(query: "kayak") { key score } entities { totalCount }'
    before = memory.mind(asked)
    spoil(memory, "DELETE FROM mindscape_views.episodes WHERE position", "m0")
    spoil(memory, "UPDATE mindscape_views.mentions SET kind = 'habit' WHERE message", "m1")
    spoil(memory, "DELETE FROM mindscape_views.postings WHERE position", "m2")
    spoil(memory, "UPDATE mindscape.vectors SET embedding = embedding + embedding WHERE position", "m3")
    spoil(memory, "UPDATE mindscape.vectors SET model = 'older' WHERE position", "m0")
    spoil(memory, "DELETE FROM mindscape.vectors WHERE position", "m2")

    tend(memory)
    memory.work()

    assert behind_the_counts(memory) == {"REINDEXED": ["m0", "m2"], "REPAIRED": ["m0", "m1", "m2", "m3"]}
    assert memory.mind(asked) == before
    storage, name = installation.storage, memory.workspace.name
    assert not list(
        check_projections(storage.views, storage.workspaces, [name], PROJECTIONS, lambda *_: None)
    )
    entry = memory.mind(ENTRY)
    assert entry["dreams"][0]["summary"] == "I reindexed 2 messages and made 4 repairs."
    tend(memory)
    assert memory.mind(ENTRY) == entry


def test_old_events_are_revisited_in_turn(memory):
    tend(memory)
    assert memory.mind(ENTRY)["dreams"] == [
        {"summary": "A quiet night: nothing in memory changed.", "quiet": True, "counts": []}
    ]
    spoil(memory, "DELETE FROM mindscape_views.traits WHERE position", "m0")
    spoil(memory, "DELETE FROM mindscape_views.traits WHERE position", "m3")
    with patch.object(checking, "OLDER", memory.position("m1")):
        tend(memory)
        assert behind_the_counts(memory) == {"REPAIRED": ["m0"]}
        tend(memory)
    assert behind_the_counts(memory) == {"REPAIRED": ["m0", "m3"]}


def test_a_damaged_log_fails_each_night_and_is_no_source_of_repairs(memory):
    spoil(memory, "UPDATE mindscape.content SET body = 'Ines sold it.' WHERE position", "m2")
    for _ in range(2):
        assert tend(memory, may_fail=True).endings["mindscape.consistency"] is Ending.FAILED
    mind = memory.mind('organism(id: "mindscape.consistency") { state reasoning } dreams { quiet }')
    assert mind["organism"]["reasoning"].startswith(f"Event {memory.position('m2')} is damaged.")
    assert (mind["organism"]["state"], mind["dreams"]) == ("BLOCKED", [{"quiet": True}])


def test_an_erasure_that_the_projector_has_yet_to_follow_is_no_repair(memory):
    assert not memory.command("erase", keys=["m0"])["errors"]
    name, head = memory.workspace.name, memory.workspace.store.max_notification_id()
    with memory.installation.storage.views.begin() as connection:
        for part in mending.PARTS:
            suspects = mending.astray(
                connection, name, part, mending.events_of(connection, name, part, 0, head)
            )
            assert len(suspects) == 1
            assert not mending.mend(connection, name, part, suspects)
    tend(memory)
    assert behind_the_counts(memory) == {}


def test_an_idle_model_is_freed_and_the_next_message_waits_for_it(memory):
    source, resting = make_embedder(Settings()), LowPowerMode(loading.unload_idle_models)
    model = weakref.ref(source.get())
    run_night(memory.installation, memory.workspace, resting)
    assert model() is not None
    with patch.object(loading, "IDLE_AFTER", 0):
        run_night(memory.installation, memory.workspace, resting)
    gc.collect()
    assert model() is None

    memory.remember(said("Ravi moved to Ghent.", key="late"))
    assert memory.lane.turn(memory.workspace, calm=True)
    embedded = "SELECT count(*) FROM mindscape.vectors WHERE position = %s AND workspace = %s"
    assert memory.installation.sql(embedded, memory.position("late"), memory.workspace.name) == [(1,)]
