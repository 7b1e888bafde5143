"""Setting channels up, and looking at them, whatever their kind."""

import json
import stat
import threading

from mindscape.application.clock import now
from mindscape.application.senses.connecting import Connecting, connect_channel, introduce_sleepers
from mindscape.application.senses.visit import progress_of
from mindscape.application.senses.watcher import ChannelWatcher
from mindscape.domain.errors import Unavailable
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.memory.messages import Message
from mindscape.domain.senses.forms import ChannelKind
from mindscape.infrastructure.channels.credentials import CredentialFiles

SECRET = "http://127.0.0.1:9/private-marmalade"


def test_a_channel_is_listed_replaced_spared_by_erasure_and_removed(tenant):
    connect = ("connect", "webhook", "--name", "harbour", "--json")
    first, second = (json.loads(tenant.cli(*connect).stdout)["urls"] for _ in range(2))
    assert first != second
    assert tenant.cli("erase", "--text", "harbour", "--yes").returncode == 0
    assert tenant.ask("{ channels { name kind } }")["channels"] == [{"name": "harbour", "kind": "WEBHOOK"}]

    [error] = tenant.command("connectChannel", kind="OMI", name="harbour")["errors"]
    assert "Choose another" in error["message"]
    assert tenant.cli("channels", "remove", "harbour").returncode == 0
    assert "No channel is set up" in tenant.cli("channels", "list").stdout


class Counting:
    """Hands on one message a look, and fails when it is told to."""

    failure = None

    def look(self, visit):
        if self.failure:
            raise self.failure
        number = visit.cursor.get("next", 0)
        visit.remember("counting", [Message(text=f"Number {number}", key=str(number))])
        visit.advance({"next": number + 1})


def test_a_look_goes_on_from_the_cursor_and_a_failure_shows_no_credential(installation, tmp_path):
    workspace, kept, head = installation.workspace(), CredentialFiles(tmp_path), Counting()
    given = Connecting(kind=ChannelKind.CALENDAR, name="days", secrets={"address": SECRET})
    connect_channel(workspace, given, kept, Cause(SYSTEM, now()))
    introduce_sleepers(workspace)
    watcher = ChannelWatcher(installation.storage.views, {given.kind: head}, kept, 1000, threading.Event())
    channel = workspace.channels().named("days")

    def states():
        installation.project(workspace)
        found = installation.ask(workspace, "{ mind { organisms { id state dormant } } }")["mind"][
            "organisms"
        ]
        return {it["id"]: "DORMANT" if it["dormant"] else it["state"] for it in found}

    assert watcher.look(workspace, channel)
    for head.failure in (Unavailable(f"{SECRET} is away."), ValueError(SECRET)):
        assert not watcher.look(workspace, channel)
        assert "marmalade" not in progress_of(workspace, channel)[1].label
    found = states()
    assert (found["mindscape.channels"], found["mindscape.observer"]) == ("BLOCKED", "DORMANT")

    head.failure = None
    assert watcher.look(workspace, channel)
    progress, last = progress_of(workspace, channel)
    assert (progress.cursor, progress.heard, last.label) == ({"next": 2}, 2, None)
    assert states()["mindscape.channels"] == "IDLE"
    [file] = (tmp_path / "credentials").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
