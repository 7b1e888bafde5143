"""The order in which the lane works, and what it does when something fails."""

import pytest

from mindscape.application.memory.erasing import erase_content
from mindscape.application.memory.lane import Lane
from mindscape.application.memory.ports import ModelLoading, ModelMissing
from mindscape.projections.memory.jobs import select_owed
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said, tables_holding


class Stages:
    """Stands in for the models, and notes what reached them."""

    def __init__(self):
        self.obstacle = None
        self.embedded, self.read = [], []
        self.while_reading = lambda episode: None

    def require(self, patience=0):
        if self.obstacle:
            raise self.obstacle

    def requeue(self, workspace):
        pass

    def run(self, journal, episodes, *understanding):
        if not understanding:
            self.embedded += [episode.text for episode in episodes]
            return {}
        with journal.milestone("mindscape.extractor", "Read") as milestone:
            for episode in episodes:
                self.while_reading(episode)
                milestone.step([episode.position], f"Found {episode.text}")
        self.read += [episode.text for episode in episodes]
        return None


@pytest.fixture
def stages():
    return Stages()


@pytest.fixture
def memory(installation, stages):
    return Memory(installation, Lane(installation.storage.views, stages, stages))


def backlog(memory):
    with memory.installation.storage.views.connect() as connection:
        return connection.scalar(select_owed(memory.workspace.name))


def numbered(word, count):
    return [said(f"{word} {number}", f"{word} {number}") for number in range(count)]


def test_a_live_message_overtakes_an_import_but_not_its_own_conversation(memory, stages):
    memory.remember(*numbered("old", 150), conversation="a")
    memory.lane.turn(memory.workspace, calm=True)
    memory.lane.turn(memory.workspace, calm=True)
    done = len(stages.read)
    memory.remember(said("same conversation"), conversation="a")
    memory.remember(said("live"), conversation="b")
    memory.work()
    old = [f"old {number}" for number in range(150)]
    assert 0 < done < 150
    assert stages.read == [*old[:done], "live", *old[done:], "same conversation"]
    assert backlog(memory) == 0


def test_an_import_in_small_pieces_holds_a_live_message_up_only_for_its_first_few(memory, stages):
    messages = numbered("old", 200)
    for start in range(0, 200, 10):
        memory.remember(*messages[start : start + 10], conversation=str(start))
    memory.remember(said("live"))
    memory.work()
    assert (stages.read.index("live"), len(stages.read)) == (70, 201)


def test_during_a_flood_only_live_messages_are_worked_on(memory, stages):
    memory.remember(*numbered("old", 20), conversation="a")
    memory.remember(said("live"))
    assert [memory.lane.turn(memory.workspace, calm=False) for _ in range(2)] == [True, False]
    assert (stages.read, backlog(memory)) == (["live"], 20)


def test_embedding_is_owed_while_its_model_loads_and_blocked_while_it_is_missing(memory, stages):
    def embedder():
        return memory.mind('organism(id: "mindscape.embedder") { state waitingFor }')["organism"]

    stages.obstacle = ModelLoading("Soon.")
    memory.remember(said("one"))
    memory.work()
    assert (stages.read, stages.embedded, backlog(memory)) == (["one"], [], 1)
    stages.obstacle = ModelMissing("Not here.", "Fetch it")
    memory.work()
    assert (backlog(memory), embedder()) == (0, {"state": "BLOCKED", "waitingFor": "Fetch it"})
    stages.obstacle = None
    memory.work()
    assert (stages.read, stages.embedded, backlog(memory)) == (["one"], ["one"], 0)
    assert embedder()["state"] != "BLOCKED"


def test_a_message_that_makes_an_organism_fail_costs_only_itself(memory, stages, caplog):
    stages.while_reading = lambda episode: 1 / (episode.text != "bad")
    memory.remember(said("before"), said("bad"), said("after"))
    memory.work()
    assert (stages.read, backlog(memory)) == (["before", "after"], 0)
    assert "gave up on message" in caplog.text
    assert memory.mind("episodes { totalCount }")["episodes"]["totalCount"] == 3


def test_a_forbidden_message_reaches_no_model_until_the_owner_lowers_it(memory, stages):
    memory.remember(said("hush", "k"))
    memory.command("reclassify", key="k", sensitivity="FORBIDDEN")
    memory.work()
    assert stages.read == stages.embedded == []
    assert memory.mind("episodes { nodes { sensitivity corrected } }")["episodes"]["nodes"] == [
        {"sensitivity": "FORBIDDEN", "corrected": True}
    ]
    memory.command("reclassify", key="k", sensitivity="PRIVATE")
    memory.work()
    assert stages.read == stages.embedded == ["hush"]


def test_what_is_erased_while_it_is_being_read_does_not_come_back(memory, stages):
    memory.remember(said("Quillwort", "k"), said("Sedge"))
    stages.while_reading = lambda _: erase_content(memory.workspace, [memory.position("k")], CAUSE)
    memory.work()
    assert tables_holding(memory.installation, "Quillwort") == []
    assert tables_holding(memory.installation, "Found Sedge") == ["mindscape.content"]
