import json
import subprocess
from datetime import datetime, time, timedelta

import pytest

from mindscape.entrypoints.sample.programme import LIVE, written
from tests.support.otlp import span
from tests.support.overrides import answered, send
from tests.support.postgres import scratch_database
from tests.support.processes import eventually
from tests.support.scratch import CHECKOUT, scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant

YESTERDAY = datetime.now().astimezone().date() - timedelta(days=1)


@pytest.fixture(scope="module")
def server(postgres_url):
    with scratch_database(postgres_url) as url, scratch_folder() as home:
        server = Server(home, MINDSCAPE_DATABASE_URL=url, MINDSCAPE_REMEMBER_RUNS=None).start(
            arguments=["--demo"]
        )
        try:
            yield server
        finally:
            server.stop()
    assert "Traceback" not in server.stderr


@pytest.fixture
def sample(server):
    sample = Tenant(server, "sample")
    sample.settle()
    return sample


def yesterday(*clock):
    return datetime.combine(YESTERDAY, time(*clock)).astimezone().isoformat()


def is_empty(value):
    if isinstance(value, dict):
        return all(map(is_empty, value.values()))
    return value in (None, [])


def test_the_banner_opens_the_sample_and_the_users_workspace_stays_clean(server, sample):
    assert "/?workspace=sample#token=" in server.banner["link"]
    curl = subprocess.run(server.banner["curl"], shell=True, capture_output=True, env=server.environment)
    assert json.loads(curl.stdout)["data"]["mind"]["usage"]["spans"] > 300  # More, the later in the day.
    assert server.graphql("{ workspaces { name sample } mind { beganAt } }")["data"] == {
        "workspaces": [{"name": "default", "sample": False}, {"name": "sample", "sample": True}],
        "mind": {"beganAt": None},
    }
    assert "kept for" in sample.command("createWorkspace", name="sample")["errors"][0]["message"]


@pytest.mark.parametrize(
    "path", sorted((CHECKOUT / "graphql/examples").glob("*.graphql")), ids=lambda p: p.stem
)
def test_every_playground_example_returns_data(sample, path):
    eventually(lambda: path.stem != "19-dreams" or sample.mind("dreams { day }")["dreams"])
    eventually(
        lambda: (
            path.stem != "14-entities"
            or sample.mind("entities(kinds: [PERSON]) { nodes { id } }")["entities"]["nodes"]
        )
    )
    with sample.socket() as socket:
        payload = socket.subscribe(path.read_text()).receive()["payload"]
    assert "errors" not in payload
    fields = payload["data"].get("mind", payload["data"])
    assert [name for name, value in fields.items() if is_empty(value)] == []


def test_it_has_an_error_a_bottleneck_a_withheld_action_and_a_coding_agent(sample):
    def busy(*clock):
        organisms = sample.mind("organisms { name state }", at=yesterday(*clock))["organisms"]
        return {each["name"] for each in organisms if each["state"] in ("ACTIVE", "PROCESSING")}

    def bottlenecks(*clock):
        currents = sample.mind("currents { source target bottleneck }", at=yesterday(*clock))["currents"]
        return [(each["source"], each["target"]) for each in currents if each["bottleneck"]]

    assert {"feeds", "alarm-ear"} <= busy(6, 15, 1)
    assert busy(5, 30) == {"alarm-ear"}
    assert (bottlenecks(12, 30, 25), bottlenecks(12, 40), bottlenecks(8, 10, 3)) == (
        [("queue", "transcriber")],
        [],
        [],
    )
    found = sample.mind(
        """failed: traces(filter: {agent: "photos", status: ERROR}) { totalCount }
        steps(kinds: [WITHHELD], first: 1) { nodes { reason } }
        coded: runs(filter: {service: "claude-code", tool: "mcp__github__create_pull_request"}) { totalCount }
        usage { unpricedCalls }"""
    )
    assert found["failed"]["totalCount"] >= 1
    assert found["steps"]["nodes"][0]["reason"]
    assert found["coded"]["totalCount"] >= 3
    assert found["usage"]["unpricedCalls"] == 0


def test_the_real_lane_makes_a_memory_of_the_household_and_of_the_coding_agents_runs(sample):
    def kinds(scope):
        found = sample.mind(f'entities(scope: "{scope}", first: 200) {{ nodes {{ kind }} }}')
        return {each["kind"] for each in found["entities"]["nodes"]}

    eventually(
        lambda: len(kinds("default")) >= 8 and {"TOPIC", "DECISION"} <= kinds("/home/sample/seed-shop")
    )
    walk = {"name": "go for a walk every morning", "own": True, "streak": 12}
    eventually(lambda: walk in sample.mind("habits { name own streak }")["habits"])
    assert "Ghent" in sample.mind('recall(query: "Where does Wrenna live?") { text }')["recall"][0]["text"]


def test_its_nights_and_briefings_are_real_ones_that_took_place_at_their_hours(sample):
    def briefing():
        return sample.mind("briefing { assembly { at } sections { name } }", at=yesterday(7, 5))["briefing"]

    eventually(lambda: briefing()["assembly"])
    assert {"promises", "habits", "yesterday", "dream", "memory"} <= {
        s["name"] for s in briefing()["sections"]
    }
    found = sample.mind("dreams { day counts { kind } } organisms { label }", at=yesterday(3, 30))
    assert [each["day"] for each in found["dreams"]] == [str(YESTERDAY - timedelta(days=n)) for n in range(3)]
    kinds = {count["kind"] for dream in found["dreams"] for count in dream["counts"]}
    assert {"MERGED", "PROMOTED", "COMMUNITIES_FORMED", "MESSAGES_ARCHIVED"} <= kinds
    labels = [each["label"] for each in found["organisms"]]
    assert [labels.count(each) for each in ("Temporal Decay", "Backup", "Morning Briefing")] == [1, 1, 1]
    assert sample.ask("{ garden { failed } }")["garden"]["failed"] == []


def test_it_has_meditated_once_and_learnt_a_lesson(sample):
    def reports():
        return sample.mind("meditations { ending findings { topic } proposed { kind } }")["meditations"]

    eventually(lambda: any(each["ending"] for each in reports()))
    [report] = reports()
    assert {"topic": "lesson"} in report["findings"]
    assert {"kind": "LESSON"} in report["proposed"]
    assert {"organism": "claude-code", "gateCommand": "pip"} in sample.mind(
        "lessons { organism gateCommand }"
    )["lessons"]


def test_its_cast_answers_overrides(sample):
    status, _, _, after = answered(sample, send(sample, "mail", "EDIT", value="See you on Friday."))
    assert (status, after) == ("DONE", "See you on Friday.")
    assert answered(sample, send(sample, "assistant", "SKIP"))[:2] == (
        "DONE",
        "It leaves its next question out.",
    )


def test_it_goes_on_living_and_a_restart_repeats_nothing(server, sample):
    def spans(**when):
        return sample.usage(**when)["spans"]

    before, past = spans(), spans(at=yesterday(23))
    eventually(lambda: spans() > before)

    assert Tenant(server, "default").send(span(1))
    server.stop()
    server.start(arguments=["--demo"])
    assert "workspace=" not in server.banner["link"]
    sample = Tenant(server, "sample")
    before = spans()
    eventually(lambda: spans() > before)
    assert spans(at=yesterday(23)) == past


def test_a_scene_is_the_same_each_time():
    start = datetime.now().astimezone()
    assert all(written(script, start).cues == written(script, start).cues for script in LIVE)


def test_its_agents_have_earned_and_lost_tiers_and_a_restart_asked_nothing_twice(sample):
    found = sample.mind(
        """trusts { agent tier shift next { proposed } }
        actions(verdicts: [PENDING]) { nodes { agent } }"""
    )
    held = {(each["agent"], each["tier"], each["shift"]) for each in found["trusts"]}
    assert {("assistant", "T4", "PROMOTED"), ("photos", "T3", "DEMOTED"), ("assistant", "T0", "SET")} <= held
    assert [each["agent"] for each in found["trusts"] if each["next"] and each["next"]["proposed"]] == [
        "feeds"
    ]
    assert [each["agent"] for each in found["actions"]["nodes"]][-3:] == ["mail", "shopper", "photos"]
    assert len(found["actions"]["nodes"]) == 3 or datetime.now().astimezone().hour == 0
