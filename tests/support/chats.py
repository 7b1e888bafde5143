"""A memory with one channel, which is looked at when the test says so."""

import threading

from mindscape.application.senses.connecting import Connecting, connect_channel
from mindscape.application.senses.visit import Visit, progress_of
from mindscape.application.senses.watcher import ChannelWatcher
from mindscape.domain.instants import to_micros
from mindscape.infrastructure.channels.credentials import CredentialFiles
from tests.support.mornings import Life


class Listening(Life):
    def __init__(self, installation, home, kind, head=None):
        super().__init__(installation)
        self.kind, self.kept = kind, CredentialFiles(home)
        self.watcher = ChannelWatcher(
            installation.storage.views, {kind: head}, self.kept, 2000, threading.Event(), lambda: self.now
        )

    def connect(self, secrets=None, **options):
        given = Connecting(kind=self.kind, name=self.kind.value, options=options, secrets=secrets or {})
        connect_channel(self.workspace, given, self.kept, self.cause)

    @property
    def channel(self):
        return self.workspace.channels().named(self.kind.value)

    def delivery(self):
        return Visit(self.workspace, self.channel, 2000, now=lambda: self.now)

    def look(self):
        """Returns its problem."""
        self.watcher.look(self.workspace, self.channel)
        return progress_of(self.workspace, self.channel)[1].label

    def read(self, selection):
        self.installation.project(self.workspace)
        query, now = f"{{ mind {{ it: {selection} }} }}", to_micros(self.now)
        return self.installation.ask(self.workspace, query, clock=lambda: now)["mind"]["it"]

    def heard(self):
        found = self.read("episodes(first: 200) { nodes { speaker text } }")["nodes"]
        return [(it["speaker"], it["text"]) for it in reversed(found)]
