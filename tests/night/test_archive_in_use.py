"""What agents and the terminal make of the archive."""

import os

import pytest
from click.testing import CliRunner

from mindscape.application.clock import now
from mindscape.application.memory.briefing import Briefer
from mindscape.application.night.decay import TemporalDecay
from mindscape.application.night.reactivating import reactivate
from mindscape.domain.events import Cause
from mindscape.entrypoints.cli import mindscape
from tests.support.hearing import PROJECT, Ear, hooked
from tests.support.memory import Memory, drained
from tests.support.nights import run_night
from tests.support.processes import eventually
from tests.support.tools import over_http


@pytest.fixture
def anyio_backend():
    return "asyncio"


def test_a_brief_leaves_out_what_is_archived_and_does_not_wake_it(installation):
    memory, reply = Memory(installation), "The invoice test raced with the clock."
    ear = Ear(memory)
    ear.testify(*hooked([("Why does the invoice test flake?", reply)], start=-(10**7)))
    memory.work()
    run_night(installation, memory.workspace, TemporalDecay())

    def brief(run):
        installation.project(memory.workspace)
        found = hooked([("The invoice test flakes again", "")], run=run)
        prompt = next(each for each in found if each.input)
        briefing = Briefer(installation.services()).brief(memory.owner, prompt, 30)
        return installation.loop.run_until_complete(briefing)

    assert brief("new") is None
    assert ear.messages(fields="archived") == [(True,), (True,)]
    keys = [key for (key,) in ear.messages(fields="key")]
    reactivate(memory.workspace, PROJECT, keys, Cause("owner", now()))
    assert reply in brief("newer")


@pytest.mark.anyio
async def test_results_are_marked_and_only_the_agents_recall_reactivates(tenant):
    tenant.command("remember", messages=[{"text": "The kiln cracked.", "at": "2020-01-01T12:00:00Z"}])
    drained(tenant)
    tenant.ask("mutation { dream { position } }")
    eventually(lambda: tenant.mind("archive { messages }")["archive"]["messages"])
    environment = dict.fromkeys(os.environ) | tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name}
    printed = CliRunner().invoke(mindscape, ["recall", "kiln"], env=environment).output
    assert printed.startswith("1. 2020-01-01 12:00 · archived\n")
    async with over_http(tenant) as tools:
        [first] = (await tools.call("recall", query="kiln"))["results"]
        tenant.settle()
        [second] = (await tools.call("recall", query="kiln"))["results"]
    assert (first["archived"], "archived" in second) == (True, False)
