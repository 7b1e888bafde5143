"""A Python process that obeys overrides, against a real server."""

import asyncio
import itertools
import re
import subprocess
import sys
import threading

from mindscape_client import Changed, Client, CouldNot, Organism, transport
from mindscape_client.errors import Unavailable
from tests.client.arrivals import environment_of
from tests.support.overrides import answered, send, standing
from tests.support.processes import eventually
from tests.support.scratch import CHECKOUT


def test_handlers_register_their_overrides_and_answer_with_what_changed(tenant, organism, warnings):
    @organism.on("edit")
    async def edit(override):
        return Changed(f"{override.sent_by} changed {override.target}", {"days": 30}, override.value)

    @organism.on("skip")
    def skip(_):
        raise CouldNot("Nothing is under way.")

    organism.on("retry")(lambda _: 1 / 0)
    assert organism.client.flush()
    edited = send(tenant, "gardener", "EDIT", target="the age", value={"days": 7})
    assert answered(tenant, edited) == ("DONE", "owner changed the age", {"days": 30}, {"days": 7})
    assert answered(tenant, send(tenant, "gardener", "SKIP"))[:2] == ("COULD_NOT", "Nothing is under way.")
    failure = "ZeroDivisionError: division by zero"
    assert answered(tenant, send(tenant, "gardener", "RETRY"))[:2] == ("COULD_NOT", failure)
    assert warnings() == [f"Mindscape: The handler of retry failed. {failure}"]


def test_two_processes_and_lost_replies_carry_each_override_out_once(tenant, connect, monkeypatch):
    execute, calls, done = transport.execute, itertools.count(), []

    def losing(address, query, *rest):
        data = execute(address, query, *rest)
        if "Override" in query and next(calls) % 3 == 0:
            raise Unavailable("The reply was lost.")
        return data

    monkeypatch.setattr(transport, "execute", losing)
    tenant.command("registerOrganism", name="gardener", overrides=["skip"])
    sent = [send(tenant, "gardener", "SKIP") for _ in range(3)]
    for _ in range(2):
        Organism("gardener", client=connect()).on("skip")(lambda override: done.append(override.id))
    sent += [send(tenant, "gardener", "SKIP") for _ in range(3)]
    assert [answered(tenant, id)[0] for id in sent] == ["DONE"] * 6
    assert sorted(done) == sorted(sent)


def test_a_pause_stops_a_loop_is_answered_only_then_and_holds_for_the_next_process(tenant, connect):
    first = Organism("gardener", client=connect())
    assert first.pause_point()
    assert first.client.flush()
    pause = send(tenant, "gardener", "PAUSE")
    eventually(lambda: standing(tenant, pause)["status"] == "ACKNOWLEDGED")
    assert not first.pause_point("note 4", timeout=0)
    assert answered(tenant, pause)[:2] == ("DONE", "It stopped before: note 4")
    first.client.close()

    second, told, passed = Organism("gardener", client=connect()), [], []
    for kind in ("pause", "resume"):
        second.on(kind)(lambda override: told.append(override.kind))
    assert not asyncio.run(second.apause_point(timeout=0))
    loop = threading.Thread(target=lambda: passed.append(asyncio.run(second.apause_point())), daemon=True)
    loop.start()
    eventually(lambda: told == ["pause"])
    assert not passed
    assert answered(tenant, send(tenant, "gardener", "RESUME"))[0] == "DONE"
    loop.join(30)
    assert (told, passed) == (["pause", "resume"], [True])


def test_without_a_server_a_pause_point_lets_the_loop_go_on():
    with Client() as client:
        assert Organism("gardener", client=client).pause_point()


def test_the_manuals_example_stops_and_takes_an_edit_and_an_approval(tenant):
    [example] = re.findall(r"(?s)```python\n(.*?)```", (CHECKOUT / "docs/reference/organisms.md").read_text())
    tenant.command("registerOrganism", name="mail", overrides=["pause"])
    pause = send(tenant, "mail", "PAUSE")
    command = [sys.executable, "-c", example]
    with subprocess.Popen(command, env=environment_of(tenant), stdout=subprocess.PIPE, text=True) as agent:
        try:
            assert answered(tenant, pause)[:2] == ("DONE", "It stopped before: the letter to Ann")
            send(tenant, "mail", "RESUME")
            state = 'organism(id: "mail") { waitingFor }'
            eventually(lambda: tenant.mind(state)["organism"]["waitingFor"] == "Approval to write to Ann")
            edited = tenant.cli("override", "mail", "edit", "--value", "Friday suits me.")
            assert edited.stdout.splitlines() == [
                "Done. Changed the draft.",
                '  before  "Thursday suits me."',
                '  after   "Friday suits me."',
            ]
            approval = send(tenant, "mail", "APPROVE")
            assert agent.communicate(timeout=60)[0] == "To Ann: Friday suits me.\n"
        finally:
            agent.kill()
    assert answered(tenant, approval)[:2] == ("DONE", "Released the letter.")
