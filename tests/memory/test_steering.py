"""Mindscape's own organisms obey overrides."""

import json
import threading
from unittest.mock import patch

import pytest

from mindscape.application.control.obeying import Obedience
from mindscape.application.health import record_health
from mindscape.application.memory.lane import Lane
from mindscape.application.memory.steering import LaneSteering
from mindscape.domain.health import HealthSampled
from mindscape.entrypoints.serve.watcher import _Watcher
from mindscape.infrastructure.sources.transcripts.tail import Tail
from mindscape.settings import Settings
from tests.memory.test_lane import Stages, backlog, numbered
from tests.memory.test_retention import Keeper
from tests.support.hearing import hooked
from tests.support.memory import Memory, said
from tests.support.otlp import NOON
from tests.support.overrides import answered, send
from tests.support.processes import eventually
from tests.support.transcripts import user, write


def tell(memory, organism, kind, duties, **more):
    """The answer's status and result."""
    receipt = memory.command("sendOverride", "id", organism=f"mindscape.{organism}", kind=kind, **more)
    assert Obedience(duties).turn(memory.workspace), receipt
    return tuple(memory.mind(f"override(id: {receipt['id']}) {{ status result }}")["override"].values())


@pytest.fixture
def stages():
    return Stages()


@pytest.fixture
def staged(installation, stages):
    memory = Memory(installation, Lane(installation.storage.views, stages, stages))
    memory.duties = LaneSteering(installation.storage.views, memory.lane).duties()
    return memory


@pytest.mark.parametrize(
    ("organism", "classified", "embedded", "read"),
    [("queue", 0, 0, 0), ("classifier", 0, 0, 0), ("embedder", 1, 0, 1), ("scorer", 1, 0, 0)],
)
def test_a_paused_organism_of_the_lane_holds_its_stage_and_loses_nothing(
    staged, stages, organism, classified, embedded, read
):
    assert tell(staged, organism, "PAUSE", staged.duties)[0] == "DONE"
    staged.remember(said("one"))
    staged.work()
    levels = staged.mind('events(topics: ["message.classified"]) { totalCount }')["events"]["totalCount"]
    assert (levels, len(stages.embedded), len(stages.read)) == (classified, embedded, read)
    assert tell(staged, organism, "RESUME", staged.duties) == (
        "DONE",
        "It goes on. The lane has 1 message waiting.",
    )
    staged.work()
    assert (stages.embedded, stages.read, backlog(staged)) == (["one"], ["one"], 0)


def test_a_retry_brings_back_what_failed_and_what_was_skipped(staged, stages):
    assert tell(staged, "queue", "RETRY", staged.duties) == (
        "COULD_NOT",
        "No message has failed or been skipped.",
    )
    stages.while_reading = lambda _: 1 / 0
    staged.remember(said("bad", "bad"))
    staged.work()
    stages.while_reading = lambda _: None
    staged.remember(*numbered("old", 20))
    assert tell(staged, "queue", "SKIP", staged.duties) == (
        "DONE",
        "Set 20 messages aside unread, until a retry.",
    )
    staged.work()
    assert (stages.read, backlog(staged)) == ([], 0)
    assert tell(staged, "queue", "RETRY", staged.duties, target=str(staged.position("bad")))[0] == "DONE"
    staged.work()
    assert stages.read == ["bad"]
    assert tell(staged, "queue", "RETRY", staged.duties) == ("DONE", "Queued 20 messages again.")
    staged.work()
    assert len(stages.read) == 21


def test_a_skipped_message_is_classified_before_it_is_read_again(staged):
    staged.remember(said("one"))
    tell(staged, "queue", "SKIP", staged.duties)
    assert staged.command("reprocess")["errors"] == []
    staged.work()
    assert staged.mind('events(topics: ["message.classified"]) { totalCount }')["events"]["totalCount"] == 1


def test_the_listener_and_retention_wait_while_paused_and_then_catch_up(ear):
    keeper, memory = Keeper(ear, day=31), ear.memory
    duties = {"mindscape.listener": ear.listener.carry_out, "mindscape.retention": keeper.retention.carry_out}
    assert tell(memory, "retention", "RETRY", duties) == ("COULD_NOT", "No retention period is set.")
    memory.command("setRetention", days=30)
    for organism in ("listener", "retention"):
        tell(memory, organism, "PAUSE", duties)
    ear.testify(*hooked([("Mend the cart. " * 20, "Done")]))
    assert ear.messages() == []
    tell(memory, "listener", "RESUME", duties)
    ear.listen()
    keeper.run()
    assert (len(ear.messages()), any(keeper.bodies())) == (2, True)
    tell(memory, "retention", "RESUME", duties)
    keeper.run()
    assert not any(keeper.bodies())


def test_a_paused_monitor_records_no_sample(staged):
    staged.command("sendOverride", organism="mindscape.health", kind="PAUSE")
    record_health(staged.workspace, HealthSampled(5.0, 1, 2, 3, 4, 5, 6, 7), NOON)
    found = staged.mind('health { at } organism(id: "mindscape.health") { paused }')
    assert found == {"health": None, "organism": {"paused": True}}


def test_the_watcher_retries_a_file_that_it_could_not_open(staged, installation, tmp_path):
    def retry():
        id = staged.command("sendOverride", "id", organism="mindscape.watcher", kind="RETRY")["id"]
        watcher.obey()
        found = staged.mind(f"override(id: {id}) {{ result }} usage {{ prompts }}")
        return found["override"]["result"], found["usage"]["prompts"]

    write(tmp_path / "s1.jsonl", user(0, "Mend the cart."))
    assert staged.command("watchFolder", path=str(tmp_path))["errors"] == []
    watcher = _Watcher(Settings(), installation.storage, staged.workspace.name, 1, threading.Event())
    # File modes would not keep root out.
    with patch.object(Tail, "advance", side_effect=PermissionError(13, "Permission denied")):
        watcher.look()
        assert retry() == ("1 file of 1 still cannot be opened.", 0)
    assert retry() == ("Read 1 file that it could not open before.", 1)


def test_a_servers_worker_and_watcher_answer_and_a_paused_watcher_reads_afterwards(tenant, tmp_path):
    def prompts():
        return tenant.usage()["prompts"]

    assert tenant.command("watchFolder", path=str(tmp_path))["errors"] == []
    try:
        sent = [send(tenant, f"mindscape.{name}", "PAUSE") for name in ("watcher", "queue", "health")]
        assert [answered(tenant, id)[0] for id in sent] == ["DONE"] * 3
        write(tmp_path / "s1.jsonl", user(0, "Mend the cart."))
        refusal = ("COULD_NOT", "It is paused. Resume it first.")
        assert answered(tenant, send(tenant, "mindscape.watcher", "RETRY"))[:2] == refusal
        assert prompts() == 0
        send(tenant, "mindscape.watcher", "RESUME")
        eventually(lambda: prompts() == 1)
        listed = json.loads(tenant.cli("overrides", "--json").stdout)
        assert listed["paused"] == ["mindscape.queue"]
    finally:
        tenant.command("unwatchFolder", path=str(tmp_path))
