import threading
from datetime import timedelta

import pytest

from mindscape.application.clock import now
from mindscape.application.control.obeying import Obedience
from mindscape.application.senses.connecting import Connecting, connect_channel
from mindscape.application.senses.omi.audio import Gatherer
from mindscape.application.senses.omi.porter import Porter
from mindscape.application.senses.omi.receiving import receive
from mindscape.application.senses.visit import Visit
from mindscape.domain.control.overrides import Answer
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.senses.forms import ChannelKind
from mindscape.domain.senses.omi.deliveries import live_of, memory_of
from mindscape.infrastructure.channels.credentials import CredentialFiles
from mindscape.infrastructure.speech.spool import SpoolFolder
from tests.support.memory import content_in


def segment(text, start, end, speaker=0, **more):
    return {"text": text, "start": start, "end": end, "speaker": f"SPEAKER_0{speaker}"} | more


class Wearable:
    """An Omi with a clock of its own. Each delivery of words is taken as if after a restart."""

    segment = staticmethod(segment)

    def __init__(self, installation, home):
        self.installation, self.workspace = installation, installation.workspace()
        given = Connecting(kind=ChannelKind.OMI, name="omi")
        connect_channel(self.workspace, given, CredentialFiles(home), Cause(SYSTEM, now()))
        self.spool, self.began = SpoolFolder(home, 1 << 30), now() - timedelta(minutes=12)
        self.gatherer = Gatherer(self.spool)

    def at(self, seconds):
        return self.began + timedelta(seconds=seconds)

    def visit(self, seconds):
        channel = self.workspace.channels().named("omi")
        return Visit(self.workspace, channel, 10_000, now=lambda: self.at(seconds))

    def live(self, seconds, *segments):
        receive(self.visit(seconds), live_of({"session_id": "u1", "segments": list(segments)}))

    def finish(self, seconds, *segments, began=0, **more):
        times = {} if began is None else {"started_at": self.at(began).isoformat()}
        memory = {"id": "m1", "transcript_segments": list(segments)} | times | more
        receive(self.visit(seconds), memory_of(memory))

    def sound(self, seconds, pcm, key=None):
        self.gatherer.take(self.visit(seconds), pcm, 16_000, key)

    def carry(self, seconds):
        views = self.installation.storage.views
        Porter(views, self.spool, 10_000, threading.Event(), lambda: self.at(seconds)).visit(self.workspace)

    def mind(self, selection):
        self.installation.project(self.workspace)
        return self.installation.ask(self.workspace, f"{{ mind {{ {selection} }} }}")["mind"]

    def episodes(self):
        found = self.mind("episodes { nodes { key text speaker conversation at sensitivity } }")
        return sorted(found["episodes"]["nodes"], key=lambda it: it["at"])

    def talks(self):
        talks = {}
        for it in self.episodes():
            talks.setdefault(it["conversation"], []).append(f"{it['speaker']}: {it['text']}")
        return list(talks.values())

    def command(self, mutation):
        [answer] = self.installation.ask(
            self.workspace, f"mutation {{ {mutation} {{ errors {{ message }} }} }}"
        ).values()
        assert answer == {"errors": []}

    def steer(self, organism, kind):
        self.command(f'sendOverride(input: {{organism: "{organism}", kind: {kind}}})')
        Obedience({organism: lambda *_: Answer(True, "Done.")}).turn(self.workspace)

    def holds(self, text):
        return any(text in kept for kept in content_in(self.installation.url, self.workspace.name))


@pytest.fixture
def omi(installation, tmp_path):
    return Wearable(installation, tmp_path)
