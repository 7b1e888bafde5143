"""SRT and WebVTT, and naming the speakers of any conversation."""

import pytest

from mindscape.domain.errors import Refused
from mindscape.infrastructure.sources.subtitles import read_subtitles
from tests.support.memory import drained

VTT = """WEBVTT

NOTE Not said.

1
00:01.000 --> 00:03.000 align:start
<v.loud Zoë>The <b>ferry</b> leaves</v>

00:03.000 --> 00:05.000
<v Zoë>at nine &amp; ten.</v> <v Speaker 2>Bring the lantern.</v>
"""
SRT = """1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>ANNA: One thing matters:
the tide.</i>

2
00:00:03,500 --> 00:00:05,000
It turns at 10:30.

3
00:00:06,000 --> 00:00:08,000
- Jan de Vries: Really?
- Note: it does.

4
00:00:09,000 -> soon
Lost.
"""


def test_labels_hold_until_somebody_else_speaks_and_a_bad_cue_costs_only_itself(tmp_path):
    (path := tmp_path / "talk.srt").write_text(SRT, "utf-16", newline="\r\n")
    said, unread = read_subtitles(path, 9999)
    assert [(it.speaker, it.text) for it in said] == [
        ("ANNA", "One thing matters: the tide. It turns at 10:30."),
        ("Jan de Vries", "Really?"),
        (None, "Note: it does."),
    ]
    assert unread == [16]
    path.write_text(VTT, "cp1252")
    with pytest.raises(Refused, match="line 7: This is not UTF-8"):
        read_subtitles(path, 9999)


def test_a_name_follows_into_memory_and_erasing_by_the_earlier_key_takes_the_message(tenant, tmp_path):
    def said():
        tenant.settle()
        return tenant.mind("episodes { nodes { key speaker text } }")["episodes"]["nodes"]

    (path := tmp_path / "harbour.vtt").write_text(VTT)
    assert "Added 2 messages" in tenant.cli("import", str(path)).stdout
    before = {it["speaker"]: it for it in said()}
    assert before["Zoë"]["text"] == "The ferry leaves at nine & ten."

    naming = {"conversation": "harbour", "name": "Ravi"}
    [error] = tenant.command("nameSpeaker", speaker="Speaker 3", **naming)["errors"]
    assert "Zoë, Speaker 2" in error["message"]
    assert tenant.command("nameSpeaker", "messages", speaker="Speaker 2", **naming)["messages"] == 1
    path.write_text(f"{VTT}\n00:09.000 --> 00:10.000\nSpeaker 2: And a rope.\n")
    assert "Added 1 message;" in tenant.cli("import", str(path)).stdout
    assert sorted(it["speaker"] for it in said()) == ["Ravi", "Ravi", "Zoë"]

    assert tenant.cli("erase", "--key", before["Speaker 2"]["key"], "--yes").returncode == 0
    assert {it["text"] for it in said()} == {"The ferry leaves at nine & ten.", "And a rope."}


def test_a_voice_makes_a_promise_once_it_is_named_and_the_owners_only_under_their_name(tenant, tmp_path):
    def promises():
        drained(tenant)
        found = tenant.mind('promises(scope: "default") { by own }')["promises"]
        return sorted((it["by"], it["own"]) for it in found)

    (path := tmp_path / "shed.srt").write_text(
        "1\n00:00:01,000 --> 00:00:03,000\nSpeaker 1: I will buy a new map tomorrow.\n\n"
        "2\n00:00:04,000 --> 00:00:06,000\nSpeaker 2: I will call the plumber tomorrow.\n"
    )
    assert tenant.cli("import", str(path)).returncode == 0
    assert promises() == []
    for speaker, name in (("Speaker 1", "Cy"), ("Speaker 2", "user")):
        assert not tenant.command("nameSpeaker", conversation="shed", speaker=speaker, name=name)["errors"]
    assert promises() == [("Cy", False), ("User", True)]
    assert tenant.cli("nudges", "set", "--speaker", "Cy").returncode == 0
    assert promises() == [("Cy", True), ("User", True)]
