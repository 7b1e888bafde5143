"""Old spans lose their bodies, and keep all else."""

import json

import pytest

from mindscape.application import retention
from mindscape.application.retention import Retention
from mindscape.application.verify import check_chains
from mindscape.settings import Settings
from tests.support.hearing import hooked
from tests.support.otlp import chat, nanos, span
from tests.support.processes import eventually

DAY = 86_400
LONG = "The start. " + "x" * 200


class Keeper:
    def __init__(self, ear, day):
        self.ear, self.day = ear, day
        self.retention = Retention(
            ear.installation.storage.views, Settings(), lambda: nanos(self.day * DAY) // 1000
        )

    def run(self, calm=True):
        while self.retention.turn(self.ear.workspace, calm):
            self.ear.listen()

    def bodies(self):
        found = self.ear.memory.mind('events(topics: ["span.observed", "span.glimpsed"]) { nodes { body } }')
        return [node["body"] is not None for node in found["events"]["nodes"]]

    def problems(self):
        views, name = self.ear.installation.storage.views, self.ear.workspace.name
        return [finding.problem for finding in check_chains(views, {name: 1}, lambda *_: None)]


@pytest.fixture
def keeper(ear):
    assert ear.memory.command("setRetention", days=30)["errors"] == []
    return Keeper(ear, day=31)


def test_old_spans_lose_their_bodies_and_keep_labels_totals_and_messages(ear, keeper):
    ear.testify(*hooked([(LONG, "Done")]))
    ear.send(span(1, chat(10, 5), start=20 * DAY), span(2, chat(10, 5)))
    usage = ear.memory.mind("usage { spans inputTokens }")
    keeper.run(calm=False)
    assert all(keeper.bodies())
    keeper.run()
    assert keeper.bodies() == [False, False, True, False]
    assert ear.memory.mind("usage { spans inputTokens }") == usage
    assert ear.messages() == [("user", LONG), ("assistant", "Done")]
    shown = ear.memory.mind('run(id: "s1") { conversation { nodes { text } } }')["run"]["conversation"][
        "nodes"
    ]
    assert shown == [{"text": f"{LONG[:119]}…"}, {"text": "Done"}]
    assert ear.memory.mind('traces(filter: {text: "span 2"}) { totalCount }')["traces"] == {"totalCount": 1}
    assert keeper.problems() == []
    keeper.day = 51
    keeper.run()
    assert not any(keeper.bodies())


def test_it_works_in_bounded_batches_and_waits_for_the_listener(ear, keeper, monkeypatch):
    monkeypatch.setattr(retention, "_STRETCH", 2)
    ear.installation.testify(ear.workspace, *hooked([("One", "Two"), ("Three", "Four")]))
    keeper.run()
    assert all(keeper.bodies())
    ear.listen()
    keeper.run()
    assert (len(ear.messages()), any(keeper.bodies())) == (4, False)
    expiries = ear.memory.mind('events(topics: ["content.expired"]) { nodes { payload } }')["events"]["nodes"]
    assert [len(node["payload"]["positions"]) for node in expiries] == [2, 2]


def test_verify_still_misses_a_body_that_no_event_dropped(ear, keeper):
    ear.send(span(1, start=20 * DAY))
    keeper.run()
    ear.installation.sql("UPDATE mindscape.content SET body = NULL WHERE workspace = %s", ear.workspace.name)
    assert keeper.problems() == ["The event's body is missing."]


def test_the_command_sets_a_period_that_the_worker_keeps(tenant):
    tenant.send(span(1, {"note": "Old"}, start=-3650 * DAY))
    assert tenant.command("setRetention", days=0)["errors"][0]["field"] == "days"
    assert json.loads(tenant.cli("retention", "30", "--json").stdout) == {"retentionDays": 30}
    eventually(lambda: tenant.spans("name attributes") == [{"name": "span 1", "attributes": {}}])
    assert "for ever" in tenant.cli("retention", "--off").stdout
