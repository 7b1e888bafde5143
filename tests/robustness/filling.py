"""A workspace that holds something of every kind: a released log, and what that lacks."""

import threading
from contextlib import contextmanager
from datetime import UTC
from zoneinfo import ZoneInfo

from mindscape.application.clock import now
from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.morning.commands import nudging_of
from mindscape.application.morning.nudging import Round
from mindscape.application.senses.mail.reading import MailHead
from mindscape.application.senses.watcher import ChannelWatcher
from mindscape.bootstrap import make_credentials
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.senses.forms import ChannelKind
from mindscape.domain.spans import Tokens
from mindscape.infrastructure.backups.exported import ExportReader
from mindscape.infrastructure.backups.importing import import_log
from mindscape.infrastructure.channels.mail_parsing import letter_of
from mindscape.projections.morning.nudges import Agenda, Matter
from mindscape.projections.morning.promises import Promise, PromiseStatus
from mindscape.projections.senses.mail.mails import as_mail, select_mails
from mindscape.settings import Settings
from tests.projections.nudges import TEXTS
from tests.robustness import samples
from tests.support.glimpses import glimpse, note
from tests.support.installation import CAUSE
from tests.support.memory import drained
from tests.support.otlp import SONNET
from tests.support.processes import eventually
from tests.support.scratch import CHECKOUT
from tests.support.talk import say, tracks


class OneLetter:
    """A mailbox."""

    validity = 1

    def __init__(self, raw, uid=1):
        self.raw, self.uid = raw, uid

    @contextmanager
    def __call__(self, *_):
        yield self

    def uids(self, *_):
        return [self.uid]

    def letters(self, _):
        return [letter_of(self.uid, self.raw, now())]


def import_frozen_log(installation):
    """Returns the workspace's name."""
    empty = installation.workspace()
    with (CHECKOUT / "tests/released/0.1.0/log.jsonl.gz").open("rb") as file:
        import_log(installation.storage.views, empty, ExportReader(file, 2**20), CAUSE)
    installation.storage.workspaces.forget(empty.name)
    return empty.name


def fill(installation, tenant, places):
    workspace = installation.storage.workspaces.get(tenant.name)

    def do(name, fields="", /, **input):
        receipt = tenant.command(name, fields, **input)
        assert receipt["errors"] == [], receipt
        return receipt

    for kind in ("FEED", "IMAP"):
        do("connectChannel", kind=kind, **places.of_channel(kind))
    mailbox = {ChannelKind.IMAP: MailHead(OneLetter(samples.MAIL.encode()))}
    kept = make_credentials(Settings(home=tenant.server.home))
    watcher = ChannelWatcher(installation.storage.views, mailbox, kept, 2**20, threading.Event())
    watcher.look(workspace, workspace.channels().named("imap"))
    do("watchFolder", path=places.folder("watched"))
    do("setNightlyVault", path=places.folder("vault"))
    do("createToken", name="dashboard", role="VIEWER")
    do("applyPolicy", text=samples.POLICY)
    do("switchService", service="shop", remember=True)
    spoken = [{"text": "Ana and I fire the kiln on Friday.", "speaker": "Speaker 1"}]
    do("remember", conversation="porch", messages=spoken)
    tenant.http.post("/v1/recordings?conversation=porch", content=b"No audio", headers=tenant.headers)
    do("remember", messages=[{"text": text, "key": f"{key} again"} for key, text in TEXTS.items()])
    own = {"trace": 40, "run_id": "waste", "model": SONNET}
    tenant.testify(
        glimpse(51, "prompt", trace=40, run_id="waste", end=9),
        glimpse(52, "llm", parent=51, tokens=Tokens(3, 40_000, 0, 9), **own),
        glimpse(
            53, "tool", trace=40, run_id="waste", parent=51, start=1, end=2, tool="Read", result_bytes=90_000
        ),
        glimpse(54, "llm", parent=51, start=3, end=4, tokens=Tokens(3, 0, 60_000, 9), **own),
        note("title", "A large read", run_id="waste", trace=40),
    )
    drained(tenant)
    _nudge(installation, workspace)
    tracks(tenant, say(tenant, "I am so worried. What did Ana say about the leeks last week, and why?"))
    [mail] = map(as_mail, workspace.store.rows(select_mails(workspace.name)))
    workspace.decide(lambda: mail.drafted("Gladly.", (mail.received.message,), set(), CAUSE))
    tenant.mind('recall(query: "bees", agent: "ada") { key }')
    drained(tenant)


def _nudge(installation, workspace):
    key, name, today = workspace.store.key, "send Ines the report", now().astimezone(UTC).date()
    scope, [message] = (
        scope_id(key, "default"),
        messages_keyed(workspace, "default", ["intend again"]).values(),
    )
    id = Namer(key, scope).id(EntityKind.PROMISE, name)
    promise = Promise(id, scope, name, "User", True, message, 0, today, 0, PromiseStatus.OPEN, None)
    matter = Matter(promise, today, 0)
    turn = Round(workspace, installation.storage.views, ZoneInfo("UTC"), now())
    eventually(lambda: turn.run(Agenda({}, {matter.nudge.id: matter}), nudging_of(workspace).version))
