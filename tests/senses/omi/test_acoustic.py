"""The Acoustic Monitor tells an alarm and a call from what resembles them, and tells the owner once."""

import numpy as np
import pytest

from mindscape.application.control.notifier import Notifier
from mindscape.application.memory.journal import Journal
from mindscape.application.senses.acoustic.monitor import AllClear
from mindscape.application.senses.acoustic.overhearing import Overhearing
from mindscape.application.senses.speech.ports import Window
from mindscape.domain.control.alerts import AlertKind
from mindscape.domain.senses.acoustic.cadence import Ear
from mindscape.domain.senses.acoustic.calls import calls_for_help
from mindscape.domain.senses.acoustic.episodes import Emergency
from mindscape.domain.senses.speech.segments import Segment
from tests.support.sounds import OTHERS, T3, beeping, chunks, noisy, pcm


def hears(pattern, hertz, rate=16_000, chunk=5):
    sound = pcm(noisy(beeping(pattern, hertz, rate, 12, 0.7), 0, np.random.default_rng(1)))
    return any(map(Ear(rate).hears_alarm, chunks(sound, chunk, rate)))


@pytest.mark.parametrize(
    ("hertz", "rate", "chunk"), [(3100, 16_000, 5), (520, 8000, 0.77), (3400, 44_100, 12)]
)
def test_the_cadence_is_heard_in_noise_across_chunks(hertz, rate, chunk):
    assert hears(T3, hertz, rate, chunk)


def test_other_beeps_are_no_alarm():
    assert [name for name, pattern in OTHERS.items() if hears(pattern, 3100)] == []
    assert not hears(T3, 1200)


def test_a_call_for_help_is_told_from_asking_for_some():
    calls = (
        *("Help!", "Help me! Please!", "help help", "Somebody help me, please.", "Help. Help."),
        *(
            "Dad has collapsed, call an ambulance.",
            "I\u2019ve fallen and I can\u2019t get up",
            "Call 911 now",
        ),
        *("I can't breathe", "Help, the house is on fire!", "Help me, I've fallen", "Help! Help!"),
        *("help me somebody help me i cant get up", "Please help, I'm trapped under the shelf."),
    )
    others = (
        *(
            "Can you help me with this bug?",
            "can you help me with this bug",
            "Please help me with the dishes.",
        ),
        *(
            "Help me understand this.",
            "Thanks for your help!",
            "I need help with my taxes",
            "help",
            "Help me",
        ),
        *("If it gets worse, call an ambulance.", 'He shouted "help!" in the film.', "Can somebody help me?"),
        *("I can't breathe through my nose.", "We should fire him!", "That would help, please.", ""),
    )
    assert [it for it in calls if not calls_for_help(it)] == []
    assert [it for it in others if calls_for_help(it)] == []


def test_the_owner_is_told_once_of_each_episode_and_never_of_the_past(omi, installation):
    class Phone(list):
        def send(self, title, text):
            self.extend(text.splitlines()[:-1] if omi.workspace.name in title else ())
            return {"phone": True}

    def news():
        installation.project(omi.workspace)
        workspaces, reader, phone = installation.storage.workspaces, installation.services().reader, Phone()
        notifier = Notifier(
            installation.storage.views, workspaces, reader, phone, [AlertKind.EMERGENCIES], "http://mind"
        )
        installation.loop.run_until_complete(notifier.visit())
        return [line.split(" may be ")[1].split(",")[0] for line in phone]

    def state():
        return omi.mind('organism(id: "mindscape.acoustic") { state }')["organism"]["state"]

    cry = omi.segment("Somebody help me!", 1, 3)
    omi.finish(0, cry, id="old", began=-86_400)
    assert (news(), state()) == ([], "IDLE")

    for number, chunk in enumerate(chunks(pcm(beeping(T3, 3150, seconds=50)), 5)):
        omi.sound(5 * number, chunk)
    assert (news(), state()) == (["a smoke alarm"], "BLOCKED")

    omi.live(60, cry)
    omi.live(65, cry)
    assert news() == ["a call for help"]
    omi.finish(190, cry, began=57)
    assert news() == []

    assert AllClear().visit(omi.workspace, omi.at(350)) == omi.at(360)
    assert AllClear().visit(omi.workspace, omi.at(361)) is None
    assert state() == "IDLE"
    omi.live(400, omi.segment("Help! Help!", 1, 3))
    assert news() == ["a call for help"]


def test_a_recording_alerts_only_while_it_is_fresh(omi):
    samples = (beeping(T3, 520, seconds=9) / 10).astype(np.float32)
    for began, alerted in ((omi.at(-86_400), False), (omi.at(0), True)):
        journal = Journal(omi.workspace, bulk=False)
        Overhearing(is_live=False).listen(journal, began, Window(0, samples, 9), [Segment(1, 2, "Help!")])
        journal.close()
        trace = omi.mind(f'trace(id: "{journal.trace}") {{ spans {{ nodes {{ name }} }} }}')["trace"]
        assert {it["name"] for it in trace["spans"]["nodes"]} == {f"Heard {it.words}" for it in Emergency}
        assert [bool(omi.workspace.last_event(it.stream)) for it in Emergency] == [alerted] * 2
