import asyncio
import json
import threading
from datetime import UTC, datetime
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mindscape.application.control.actions import request_action
from mindscape.application.control.notifier import Notifier
from mindscape.application.control.policy import apply_policy
from mindscape.application.control.results import report_result
from mindscape.application.ports import Record
from mindscape.application.reports import register_organism
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.alerts import AlertKind
from mindscape.domain.control.requests import Request
from mindscape.domain.control.results import Result
from mindscape.domain.control.rulings import Deed
from mindscape.domain.events import stream_id
from mindscape.domain.reports import Registration
from mindscape.infrastructure.messenger import AppriseMessenger
from tests.support import reports
from tests.support.acting import Pair
from tests.support.fixtures import serving
from tests.support.installation import CAUSE
from tests.support.processes import eventually
from tests.support.tenant import Tenant


class Phone(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.messages.append(message)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def phone():
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.messages, server.status, server.url = [], 200, f"json://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def workspace(installation):
    return installation.workspace()


@pytest.fixture
def news(installation, workspace, phone):
    """What a notifier that has just started sends of the workspace, as titles with their lines."""

    def visit():
        installation.project(workspace)
        phone.messages.clear()
        workspaces, messenger = installation.storage.workspaces, AppriseMessenger([phone.url])
        notifier = Notifier(
            installation.storage.views,
            workspaces,
            installation.services().reader,
            messenger,
            AlertKind,
            "http://mind",
        )
        installation.loop.run_until_complete(notifier.visit())
        own = (each for each in phone.messages if workspace.name in each["title"])
        return {each["title"].rpartition(" in ")[0]: each["message"].splitlines()[:-1] for each in own}

    return visit


def owner_of(workspace):
    return Principal("owner", Role.OWNER, workspace.name)


def ask(workspace, agent="ada", **deed):
    request_action(workspace, Request(Deed(agent, "pay", **deed)), owner_of(workspace), datetime.now(UTC))


def test_requests_are_told_once_together_and_only_when_a_destination_takes_them(workspace, news, phone):
    assert news() == {}
    for number in range(12):
        ask(workspace, f"ada {number}")
    phone.status = 500
    assert news() == {}
    phone.status = 200
    told = [*(f"ada {number} asks for pay." for number in range(10)), "And 2 more."]
    assert (news(), news()) == ({"Waiting for your approval": told}, {})
    ask(workspace, "@everyone <!here> [a](http://b)")
    [[line]] = news().values()
    assert not any(markup in line for markup in ("@everyone", "<!", "](", "http://"))


def test_two_nodes_that_find_the_same_news_send_it_once(installation, workspace, phone):
    ask(workspace)
    installation.project(workspace)
    storage, reader = installation.storage, installation.services().reader

    async def visit():
        parts = (
            storage.views,
            storage.workspaces,
            reader,
            AppriseMessenger([phone.url]),
            [AlertKind.APPROVALS],
        )
        await asyncio.gather(*(Notifier(*parts, "http://mind").visit() for _ in range(2)))

    installation.loop.run_until_complete(visit())
    assert len([each for each in phone.messages if workspace.name in each["title"]]) == 1


def test_silence_is_told_again_after_the_agent_came_back(installation, workspace, news):
    silent = {"An agent is silent": ["mail has stopped reporting."]}
    reports.say(installation, workspace, Registration(name="mail", always_on=True), 0)
    assert (news(), news()) == (silent, {})
    now = datetime.now(UTC)
    register_organism(workspace, Registration(name="mail", always_on=True), owner_of(workspace), now)
    assert news() == {}
    brief = Registration(name="mail", always_on=True, silent_after_seconds=1)
    register_organism(workspace, brief, owner_of(workspace), datetime.now(UTC))
    assert eventually(news) == silent


def test_a_missed_setpoint_and_a_spent_budget_are_told(workspace, news):
    text = "setpoints: {pass_at_1: 0.7}\nbudgets: [{id: daily, usd: 1, per: day}]\ntiers: [{start: T4}]"
    apply_policy(workspace, text, None, CAUSE)
    assert news() == {}
    ask(workspace, cost=Decimal(1))
    failed = Result(name="unit", passed=False, attempt=1)
    report_result(workspace, failed, owner_of(workspace), datetime.now(UTC))
    told = news()
    assert told["A budget is spent"] == ["The budget daily is $1.00 a day: $1.00 is spent."]
    assert told["A setpoint is missed"][0].startswith("pass_at_1 is missed: 0%, wanted >= 70%")
    assert news() == {}


def test_a_halted_projection_is_told(workspace, news):
    workspace.store.append_new([Record(stream_id("test", ""), 0, "rate.set", b"{", 1, CAUSE.at, "owner")])
    [line] = news()["A projection is halted"]
    assert line.startswith("The prices projection is halted at event 2.")


def test_a_server_notifies_with_a_link_and_without_the_arguments(postgres_url, phone):
    with serving(postgres_url, MINDSCAPE_NOTIFY=phone.url) as server:
        tenant = Tenant(server)
        Pair(tenant).ask(arguments={"to": "cy"}, reason="It is due.")
        [message] = eventually(lambda: phone.messages)
        link = f"{server.url}/?workspace={tenant.name}&view=inbox"
        assert message["message"].splitlines() == ["ada asks for email.send.", link]
        assert server.cli("notify").stdout == "URL 1 (JSON) took it.\n"
        bad = server.cli("notify", env=server.environment | {"MINDSCAPE_NOTIFY": "nothing://hunter2"})
        assert (bad.returncode, "URL 1" in bad.stderr, "hunter2" in bad.stderr) == (1, True, False)
