"""The worker's side, with real decoding and clustering, and a stand-in for Whisper."""

import pytest

from mindscape.application.clock import now
from mindscape.application.control.obeying import Obedience
from mindscape.application.control.overrides import send_override
from mindscape.application.senses.speech.ports import RATE
from mindscape.application.senses.speech.recordings import Arrival, receive_recording, recording
from mindscape.application.senses.speech.speakers import name_speaker, speakers_of
from mindscape.application.senses.speech.transcriber import Transcriber
from mindscape.application.senses.watcher import ChannelWatcher
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.overrides import Order, OverrideKind
from mindscape.domain.errors import LimitExceeded
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.senses.speech.segments import Segment
from mindscape.infrastructure.speech.clustering import tell_apart
from mindscape.infrastructure.speech.ears import WhisperEars
from mindscape.infrastructure.speech.spool import SpoolFolder
from mindscape.infrastructure.speech.timbre import spectral_timbre
from tests.support.speech import silence, spoken, wav


class Crash(BaseException):
    pass


class Scripted(WhisperEars):
    """It hears a line in each window, in a voice that is as high as the audio is loud."""

    def __init__(self):
        super().__init__("none")
        self.heard, self.crashes_at = [], None

    def require(self):
        pass

    def segments(self, window, *, with_voices):
        if len(self.heard) == self.crashes_at:
            raise Crash
        self.heard.append(start := window.start / RATE)
        return [Segment(start, start + 5, f"At {start:.0f}.", (10 * float(window.samples[0]),))]


class Scene:
    def __init__(self, installation, home):
        self.workspace, self.views = installation.workspace(), installation.storage.views
        self.spool, self.ears = SpoolFolder(home, 10**7), Scripted()

    def hand_in(self, key, samples):
        arrival = Arrival(scope="default", conversation="walk", key=key, at=now(), at_end=True)
        return receive_recording(self.workspace, self.spool, arrival, [wav(samples)], Cause(SYSTEM, now()))[0]

    def work(self, visits=5, ears=None):
        """As a worker that has just started."""
        worker = Transcriber(self.views, self.spool, ears or self.ears, 1000, turn=0)
        for _ in range(visits):
            worker.visit(self.workspace)

    def speakers(self):
        return [(it.name, it.messages) for it in speakers_of(self.workspace, "default", "walk")]


@pytest.fixture
def scene(installation, tmp_path):
    return Scene(installation, tmp_path)


def test_it_waits_without_the_extra_and_goes_on_after_a_crash_without_doubling(scene, monkeypatch):
    id = scene.hand_in("a", silence(70))
    monkeypatch.setattr("mindscape.infrastructure.speech.ears.is_installed", lambda: False)
    scene.work(ears=WhisperEars("none"))
    assert "pip install 'mindscape[speech]'" in recording(scene.workspace, id).problem

    scene.ears.crashes_at = 1
    with pytest.raises(Crash):
        scene.work()
    it = recording(scene.workspace, id)
    assert (it.standing.state, it.standing.heard_ms // 10_000, it.problem) == ("transcribing", 2, None)

    scene.ears.crashes_at = None
    scene.work()
    assert scene.hand_in("a", silence(70)) == id
    scene.work()
    assert (len(scene.ears.heard), scene.speakers()) == (3, [("Speaker 1", 3)])
    assert not [name for name in scene.spool.ages(scene.workspace.name) if name.startswith(id)]


def test_one_that_crashes_the_worker_again_and_again_is_given_up(scene):
    id, scene.ears.crashes_at = scene.hand_in("a", silence(1)), 0
    for _ in range(3):
        with pytest.raises(Crash):
            scene.work()
    scene.work()
    assert "broke off 3 times" in recording(scene.workspace, id).problem


def test_a_voice_keeps_its_name_through_the_recordings_of_a_conversation(scene):
    for key, loudness in (("a", 0), ("b", 0.5)):
        scene.hand_in(key, silence(6) + loudness)
    scene.work()
    for called, name in (("Speaker 1", "Adda"), ("adda", "Ada")):
        name_speaker(scene.workspace, "default", "walk", called, name, Cause("owner", now()))
    scene.hand_in("c", silence(6))
    scene.work()
    assert scene.speakers() == [("Ada", 2), ("Speaker 2", 1)]

    # Once their sound is forgotten, nobody can be taken for one of them.
    scene.spool.remove(scene.workspace.name, *scene.spool.ages(scene.workspace.name))
    scene.hand_in("d", silence(6))
    scene.work()
    assert scene.speakers()[-1] == ("Speaker 3", 1)


def test_a_pause_holds_recordings_until_it_ends(scene):
    id, owner = scene.hand_in("a", silence(1)), Principal("owner", Role.OWNER, scene.workspace.name)
    for kind, state in ((OverrideKind.PAUSE, "waiting"), (OverrideKind.RESUME, "done")):
        send_override(scene.workspace, Order(organism="mindscape.speech", kind=kind), None, owner, now())
        Obedience(ChannelWatcher(scene.views, {}, None, 0, None).duties()).turn(scene.workspace)
        scene.work()
        assert recording(scene.workspace, id).standing.state == state


def test_a_full_spool_refuses_and_keeps_nothing(scene):
    with pytest.raises(LimitExceeded, match="MINDSCAPE_MAX_SPOOL_BYTES"):
        scene.hand_in("a", silence(400))
    assert scene.spool.ages(scene.workspace.name) == {}


@pytest.mark.parametrize("voices", [["en-us"], ["en-us+f3"], ["en-us", "en+f2"]])
def test_each_voice_is_one_speaker(voices):
    lines = [
        "Good morning, how was the journey to Lisbon?",
        "It was long, and the hotel had lost our booking.",
        "Oh no.",
        "Yes.",
    ] * 2
    segments = []
    for number, line in enumerate(lines):
        samples = spoken(voices[number % len(voices)], line)
        timbre = tuple(spectral_timbre(samples))
        segments.append(Segment(9 * number, 9 * number + len(samples) / RATE, line, timbre))
    assert tell_apart(segments, [])[0] == [number % len(voices) for number in range(len(lines))]
