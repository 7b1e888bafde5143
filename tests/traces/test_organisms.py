import pytest

from tests.support.otlp import agent, chat, export, instant, span, tool
from tests.support.tenant import Tenant


@pytest.fixture(scope="module")
def reef(shared_server):
    tenant = Tenant(shared_server)
    tenant.send(
        span(2, chat(1, 1), parent=1, start=20, end=25, name="chat"),
        span(3, tool("search"), parent=1, start=30, end=30.25),
        span(1, agent("ada"), start=10, end=5000, name="errand"),
    )
    tenant.send(span(1, trace=2, start=100, error="full", name="send"), service="mailer")
    tenant.send(span(1, trace=3, start=200, kind=2), service="gate")
    return tenant


def test_each_agent_and_service_is_an_organism_in_its_zone(reef):
    assert [tuple(each.values()) for each in reef.mind("organisms { name kind zone }")["organisms"]] == [
        ("ada", "AGENT", "THINKING"),
        ("gate", "SERVICE", "LISTENING"),
        ("mailer", "SERVICE", "ACTING"),
        ("shop", "SERVICE", "THINKING"),
    ]


@pytest.mark.parametrize(
    ("at", "name", "condition"),
    [
        (9, "shop", None),
        (10, "shop", ("ACTIVE", "errand · <1 ms so far")),
        (22, "shop", ("PROCESSING", "chat · 2.0 s so far")),
        (30.1, "shop", ("ACTIVE", "search · 100 ms so far")),
        (4000, "ada", ("ACTIVE", "errand · 66.5 min so far")),
        (5002, "ada", ("ACTIVE", "errand · 83.2 min")),
        (5003, "ada", ("IDLE", "errand · 83.2 min")),
        (100.5, "mailer", ("ACTIVE", "send · 500 ms so far")),
        (160, "mailer", ("BLOCKED", "send · 1.0 s")),
        (161, "mailer", ("IDLE", "send · 1.0 s")),
    ],
)
def test_state_follows_the_spans(reef, at, name, condition):
    found = reef.mind("organisms { name state metric }", at=instant(at))["organisms"]
    assert {each["name"]: (each["state"], each["metric"]) for each in found}.get(name) == condition


def test_an_arrival_lights_its_organism_for_three_seconds(installation):
    workspace = installation.workspace()
    installation.record(workspace, export(span(1)))
    installation.project(workspace)
    [(arrived,)] = installation.sql("SELECT recorded_us FROM mindscape_views.organism_arrivals")
    states = [
        installation.ask(
            workspace, "{ mind { organisms { state } } }", clock=lambda later=later: arrived + later
        )
        for later in (2_999_999, 3_000_000)
    ]
    assert [each["mind"]["organisms"] for each in states] == [[{"state": "ACTIVE"}], [{"state": "IDLE"}]]
