"""Chunks become stretches for speech, within bounds, and what speech hears doubles nothing."""

import wave

import pytest

from mindscape.application.senses.omi.audio import Gatherer, waiting_chunks
from mindscape.application.senses.speech.recordings import advance, recordings
from mindscape.domain.memory.messages import Message
from mindscape.domain.senses.speech.recordings import KEY, RecordingAdvanced, RecordingState


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    def say(answer):
        monkeypatch.setattr("mindscape.application.senses.omi.audio.is_installed", lambda: answer)

    say(True)
    return say


def hum(level, seconds=5):
    return level.to_bytes(2, "little") * 16_000 * seconds


def transcribe(omi, text):
    """As speech would, to the stretch that it has. Returns the audio."""
    [it] = (it for it in recordings(omi.workspace, None, 10) if not it.standing.state.is_over)
    message = Message(text=text, key=f"{KEY}{it.id[:16]}:1", speaker="Speaker 1", at=it.cover.at)
    omi.visit(0).remember(it.cover.conversation, [message])
    advance(omi.workspace, RecordingAdvanced(it.id, RecordingState.DONE))
    with wave.open(str(omi.spool.path(omi.workspace.name, f"{it.id}.audio"))) as file:
        return file.readframes(file.getnframes())


def test_chunks_outlast_a_restart_and_go_to_speech_once_in_stretches(omi):
    levels = [*range(20, 29), 1, *range(30, 33)]
    for number, level in enumerate(levels, 1):
        omi.sound(5 * number, hum(level), f"key {number}")
    omi.gatherer = Gatherer(omi.spool)
    omi.sound(66, hum(32), "key 13")
    omi.sound(300, hum(40))
    omi.sound(301, hum(40))

    heard = []
    for text in ("We need more flour.", "And some eggs.", "The cake is done."):
        omi.carry(320)
        heard.append(transcribe(omi, text))
    omi.carry(321)
    assert heard == [b"".join(map(hum, part)) for part in (levels[:10], levels[10:], [40])]
    assert [len(talk) for talk in omi.talks()] == [2, 1]
    assert waiting_chunks(omi.spool, omi.workspace) == []


def test_omis_own_words_stand_whenever_they_come(omi):
    omi.sound(5, hum(1))
    omi.live(6, omi.segment("This one came live.", 1, 4))
    omi.carry(20)
    assert recordings(omi.workspace, None, 10) == []

    omi.sound(200, hum(2))
    omi.carry(215)
    transcribe(omi, "The ferry leaves at 9.")
    omi.carry(216)
    omi.live(236, omi.segment("The ferry leaves at nine.", 0, 4))

    omi.sound(400, hum(3))
    omi.carry(415)
    transcribe(omi, "Bring the blue tense along.")
    omi.carry(416)
    omi.finish(530, omi.segment("Bring the blue tents along.", 0, 4, is_user=True), began=395)

    omi.sound(600, hum(4))
    omi.carry(615)
    omi.finish(616, omi.segment("Lock the back door.", 0, 4), began=595, id="m2")
    transcribe(omi, "Look the back door.")
    omi.carry(617)
    assert omi.talks() == [
        ["SPEAKER_00: This one came live."],
        ["SPEAKER_00: The ferry leaves at nine."],
        ["user: Bring the blue tents along."],
        ["SPEAKER_00: Lock the back door."],
    ]


def test_audio_does_not_pile_up(omi, installed):
    def receiver():
        return omi.mind('organism(id: "mindscape.omi") { dropped reasoning }')["organism"]

    omi.gatherer = Gatherer(omi.spool, most_bytes=2 * len(hum(1)))
    for number in range(1, 6):
        omi.sound(5 * number, hum(number))
    assert [it.loudness for it in waiting_chunks(omi.spool, omi.workspace)] == [4, 5]
    assert receiver()["dropped"] == 3

    installed(False)
    omi.sound(30, hum(6))
    assert "mindscape[speech]" in receiver()["reasoning"]
    omi.command('disconnectChannel(input: {name: "omi"})')
    omi.carry(40)
    assert waiting_chunks(omi.spool, omi.workspace) == []
