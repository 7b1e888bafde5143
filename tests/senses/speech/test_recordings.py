"""Real audio through real faster-whisper."""

import json

import numpy as np
import pytest

from mindscape.application.senses.speech.ports import RATE, Window
from mindscape.domain.errors import Refused
from mindscape.infrastructure.speech.ears import WhisperEars
from tests.support.fixtures import serving
from tests.support.models import write_speaker_model
from tests.support.processes import eventually
from tests.support.speech import dialogue, encoded, silence, spoken, wav, whisper_folder
from tests.support.tenant import Tenant

MAN, WOMAN = "en-us", "en-us+f3"
LINES = [
    (MAN, "Good morning. What is the plan for the weekend?"),
    (WOMAN, "We will drive to the mountains on Saturday morning."),
    (MAN, "Then I will buy some water and a new map."),
]


def test_a_clip_of_two_voices_is_recalled_with_its_speaker_and_bad_files_hold_nothing_up(
    postgres_url, tmp_path
):
    (tmp_path / "broken.mp3").write_bytes(b"This is no audio." * 99)
    (tmp_path / "empty.wav").touch()
    (tmp_path / "weekend.wav").write_bytes(wav(dialogue(*LINES)))
    settings = {"MINDSCAPE_SPEECH_MODEL": whisper_folder(), "MINDSCAPE_SPEECH_LANGUAGE": "en"}
    with serving(postgres_url, **settings) as server:
        tenant = Tenant(server)
        imported = tenant.cli("import", str(tmp_path))
        assert "broken.mp3: It is damaged" in imported.stderr
        assert "empty.wav: It is empty" in imported.stderr
        assert (imported.returncode, "Added 3 messages" in imported.stdout) == (1, True)
        assert "Added 0 events; 3 already" in tenant.cli("import", str(tmp_path / "weekend.wav")).stdout
        [done] = [
            it for it in json.loads(tenant.cli("recordings", "list", "--json").stdout) if it["messages"]
        ]
        assert (done["state"], done["conversation"], done["progress"]) == ("DONE", "weekend", 1)

        def recalled(query):
            tenant.settle()
            found = tenant.mind(f'recall(query: "{query}") {{ episode {{ speaker text }} }}')
            return [it["episode"] for it in found["recall"]]

        eventually(lambda: not tenant.ask("{ status { backlog } }")["status"]["backlog"])
        assert recalled("drive on Saturday")[0]["speaker"] == "Speaker 2"
        trace = tenant.mind(f'trace(id: "{done["traceId"]}") {{ spans {{ nodes {{ name }} }} }}')["trace"]
        stages = " | ".join(it["name"] for it in trace["spans"]["nodes"])
        for stage in (
            "Take in a recording",
            "Transcribe",
            "Tell the speakers",
            "Hand to the lane",
            "Work through",
        ):
            assert stage in stages

        assert tenant.cli("speakers", "name", "weekend", "Speaker 2", "Ada").returncode == 0
        [found] = [it for it in recalled("What did Ada say?") if it["speaker"] == "Ada"]
        assert "Saturday" in found["text"]
        assert "Speaker 2" not in {it["speaker"] for it in recalled("drive on Saturday")}

        def dictate(body):
            return tenant.http.post("/v1/dictation", content=body, headers=tenant.headers, timeout=120)

        said = encoded(spoken(MAN, "What is the plan for the weekend?"), "webm", "libopus")
        assert "weekend" in dictate(said).json()["text"].lower()
        assert dictate(b"no audio" * 9).status_code == 400
        assert tenant.http.post("/v1/dictation", content=said).status_code == 401
        assert len(tenant.mind("episodes { nodes { key } }")["episodes"]["nodes"]) == 3

        spool = server.home / "spool" / tenant.name
        assert {it.suffix for it in spool.iterdir()} == {".voices"}
        assert tenant.cli("erase", "--conversation", "weekend", "--yes").returncode == 0
        eventually(lambda: not list(spool.iterdir()))
        assert [it["conversation"] for it in tenant.ask("{ recordings { conversation } }")["recordings"]] == [
            "broken"
        ]
        tenant.http.close()
        assert "Traceback" not in server.stderr


@pytest.fixture(scope="module")
def ears():
    return WhisperEars(whisper_folder(), language="en")


def test_silence_noise_and_a_hum_yield_no_text(ears):
    noise, hum = np.random.default_rng(0).normal(0, 0.1, 5 * RATE), np.sin(np.arange(5 * RATE) / 20) / 3
    for samples in (silence(5), noise, hum):
        assert ears.segments(Window(0, samples.astype(np.float32), None), with_voices=True) == []


def test_a_speaker_model_that_is_named_describes_the_voices(tmp_path):
    ears = WhisperEars(whisper_folder(), str(write_speaker_model(tmp_path)), "en")
    ears.require()
    segments = ears.segments(Window(0, dialogue(LINES[1]), None), with_voices=True)
    assert {len(it.timbre) for it in segments} == {80}
    assert set(ears.tell_apart(segments, [])[0]) == {0}


@pytest.mark.parametrize(("format", "codec"), [("mp3", "mp3"), ("ipod", "aac"), ("ogg", "libopus")])
def test_each_format_is_decoded(ears, tmp_path, format, codec):
    (tmp_path / "clip").write_bytes(encoded(np.sin(np.arange(RATE) / 9) / 2, format, codec))
    [window] = ears.windows(tmp_path / "clip", 0)
    assert len(window.samples) == pytest.approx(RATE, rel=0.1)
    assert window.samples.std() > 0.2


def test_windows_leave_no_gap_and_go_on_from_any_of_them(ears, tmp_path):
    samples, path = np.random.default_rng(0).normal(0, 0.1, 70 * RATE), tmp_path / "clip"
    samples[24 * RATE : 25 * RATE] = 0
    path.write_bytes(wav(samples))
    first, *rest = ears.windows(path, 0)
    assert 24 * RATE < first.end < 25 * RATE
    assert np.allclose(np.concatenate([it.samples for it in (first, *rest)]), samples, atol=1e-3)
    assert [(it.start, it.end) for it in ears.windows(path, first.end)] == [(it.start, it.end) for it in rest]


def test_a_playlist_is_no_audio(ears, tmp_path):
    (tmp_path / "own.wav").write_bytes(wav(silence(1)))
    (tmp_path / "list").write_text("ffconcat version 1.0\nfile own.wav\n")
    with pytest.raises(Refused, match="damaged"):
        list(ears.windows(tmp_path / "list", 0))
