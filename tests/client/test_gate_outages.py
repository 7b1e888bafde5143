import asyncio
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mindscape_client import AlreadyUsed, Client, Organism, Refused, Unanswered
from tests.client.arrivals import environment_of
from tests.client.owner import Owner
from tests.support.fixtures import serving
from tests.support.processes import eventually
from tests.support.tenant import Tenant


@pytest.fixture
def relayed(connect, relay):
    return Organism("gardener", client=connect(relay.url))


def failing(operation, *faults):
    """The first requests of that operation meet these."""
    left = list(faults)
    return lambda body: left.pop(0) if left and operation.encode() in body else None


def test_without_a_server_nothing_runs():
    with Client() as client:
        send = Organism("gardener", client=client).gate("email.send", patience=0.1)(
            lambda: pytest.fail("Ran.")
        )
        with pytest.raises(Unanswered, match="No server is running") as raised:
            send()
    assert (raised.value.verdict, raised.value.reasons) == (None, ())


def test_nonsense_at_any_step_keeps_the_gate_closed(relayed, relay, owner):
    owner.set_tier("T4")
    odd = [None, True, {}, {"errors": [], "position": 1, "action": {"verdict": "ALLOWED"}}]
    answers = [b"", b"[]", b'{"data":{}}', *(json.dumps({"data": {"it": each}}).encode() for each in odd)]
    for operation in ("requestAction", "beginAction"):
        for answer in (*answers, 302, 404, 503):
            relay.fault = failing(operation, answer)
            with pytest.raises(Unanswered), relayed.gate("email.send", patience=0):
                pytest.fail("It ran.")
    relay.fault = failing("action(id", b'{"data":{"it":{"verdict":"ALLOWED"}}}')
    with pytest.raises(Unanswered), relayed.gate("email.delete"):
        pytest.fail("It ran.")
    assert owner.actions()[-1]["withdrawn"]


def test_a_token_without_the_right_is_told_so(tenant, connect):
    organism = Organism("gardener", client=connect(token=tenant.token("VIEWER")))
    with pytest.raises(Refused, match="may not ask to act"), organism.gate("email.send"):
        pytest.fail("It ran.")


def test_lost_replies_make_no_second_action_and_no_false_failure(relayed, relay, owner, warnings):
    owner.set_tier("T4")
    send = relayed.gate("email.send")(lambda: "sent")
    for operation in ("requestAction", "reportOutcome"):
        relay.fault = failing(operation, "lose the reply", 502)
        assert send() == "sent"
    assert ([each["outcome"]["favourable"] for each in owner.actions()], warnings()) == ([True, True], [])
    relay.fault = failing("beginAction", "lose the reply")
    with pytest.raises(AlreadyUsed):
        send()
    relay.fault = failing("reportOutcome", 503, (400, "INTERNAL"))
    with relayed.gate("email.send", patience=0):
        pass
    with pytest.raises(ZeroDivisionError), relayed.gate("email.send"):
        raise ZeroDivisionError
    assert ["The outcome of email.send is lost" in each for each in warnings()] == [True]


def test_an_approval_that_races_the_timeout_stands(relayed, relay, owner):
    relay.fault = lambda body: owner.decide() if b"withdrawAction" in body else None
    assert relayed.gate("email.send", timeout=0)(lambda: "sent")() == "sent"


def test_a_task_that_is_cancelled_before_the_reply_still_withdraws(relayed, relay, owner):
    asked = threading.Event()

    def fault(body):
        if not asked.is_set():
            relay.http.post(
                "/graphql", content=body, headers=dict(relay.requests[0][0]) | {"Host": "localhost"}
            )
            asked.set()
            return "hang"
        return None

    async def main():
        waiting = asyncio.create_task(relayed.gate("email.send").__aenter__())
        await asyncio.to_thread(asked.wait, 60)
        assert [each["verdict"] for each in owner.actions()] == ["PENDING"]
        waiting.cancel()
        await waiting

    relay.fault = fault
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(main())
    assert [each["withdrawn"] for each in owner.actions()] == [True]


def test_ctrl_c_withdraws_the_request(tenant, owner):
    program = "from mindscape_client import Organism\nwith Organism('gardener').gate('a'): print('ran')"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], env=environment_of(tenant), **pipes) as agent:
        try:
            owner.pending()
            agent.send_signal(signal.SIGINT)
            printed, complaint = agent.communicate(timeout=60)
        finally:
            agent.kill()
    assert (printed, complaint.splitlines()[-1]) == ("", "KeyboardInterrupt")
    assert [each["withdrawn"] for each in owner.actions()] == [True]


def test_an_approval_and_a_wait_survive_a_restart_on_another_port(postgres_url, monkeypatch):
    with serving(postgres_url) as server, ThreadPoolExecutor(1) as pool:
        monkeypatch.setenv("MINDSCAPE_HOME", str(server.home))
        with Client() as client:
            organism = Organism("gardener", client=client)
            with closing((before := Tenant(server, "default")).http):
                approved = organism.request_action("email.send", {"to": "cy"})
                Owner(before).decide(approved.id)
                waiting = pool.submit(
                    organism.gate("email.send", patience=0, timeout=200)(lambda to: to), "bo"
                )
                eventually(lambda: client._sender.presences["gardener"].waits)
            server.stop()
            assert "Traceback" not in server.stderr
            server.start()
            with closing((after := Tenant(server, "default")).http):
                with organism.use_action(approved.id) as permit:
                    assert permit.arguments == {"to": "cy"}
                Owner(after).decide()
                assert waiting.result(60) == "bo"
                assert [each["outcome"]["favourable"] for each in Owner(after).actions()] == [True, True]
