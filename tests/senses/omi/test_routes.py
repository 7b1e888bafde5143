"""The addresses as Omi uses them, and its files."""

import json
from urllib.parse import urlsplit

SEGMENTS = [
    {"text": "The ferry leaves at nine.", "speaker": "SPEAKER_00", "speakerId": 0, "is_user": False},
    {"text": "Then I will pack tonight.", "speaker_id": 1, "is_user": True, "start": 4, "end": 6},
]
MEMORY = {"id": "trip", "transcript_segments": SEGMENTS, "structured": {"title": "The ferry"}}


def said(tenant):
    tenant.settle()
    found = tenant.mind("episodes { nodes { speaker text } }")["episodes"]["nodes"]
    return sorted((it["speaker"], it["text"]) for it in found)


def test_deliveries_are_answered_and_a_replaced_token_is_refused(tenant):
    def connect():
        urls = json.loads(tenant.cli("connect", "omi", "--json").stdout)["urls"]
        return [urlsplit(it).path for it in urls.values()]

    live, memory, audio = connect()
    post, token = tenant.http.post, live.split("/")[3]
    answers = [
        post(f"{live}?uid=u&session_id=u", json=SEGMENTS),
        post(f"{live}?uid=u", json={"segments": SEGMENTS, "session_id": "u"}),
        post(live, json=[]),
        post(f"{memory}?uid=u", json=MEMORY),
        post(f"{audio}?uid=u?sample_rate=16000", content=bytes(3200)),
    ]
    assert [(it.status_code, it.json()) for it in answers] == [(200, {})] * 5
    assert said(tenant) == [
        ("Omi", "The ferry"),
        ("SPEAKER_00", "The ferry leaves at nine."),
        ("user", "Then I will pack tonight."),
    ]

    refusals = {
        "not valid JSON": post(live, content=b'[{"text": "\xff'),
        "$.segments[0].start": post(live, json=[{"text": "a", "start": "soon"}]),
        "ends in /memory": post(live, json=MEMORY),
        "ends in /transcript": post(memory, json=SEGMENTS),
        "sample_rate": post(audio, content=bytes(2)),
        "16-bit": post(f"{audio}?sample_rate=8000", content=bytes(3)),
    }
    assert {cause for cause, it in refusals.items() if it.status_code == 400 and cause in it.text} == {
        *refusals
    }
    connect()
    revoked, astray = post(live, json=SEGMENTS), tenant.http.get(live)
    assert (revoked.status_code, astray.status_code) == (401, 405)
    assert not any(token in it.text for it in (revoked, astray, *refusals.values()))


def test_files_are_imported_once_and_a_damaged_one_holds_nothing_up(tenant, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(SEGMENTS, indent=2), encoding="utf-16")
    (tmp_path / "b.json").write_text(json.dumps(MEMORY, indent=2)[:-9])
    (tmp_path / "c.json").write_text(json.dumps([MEMORY, MEMORY | {"id": "x", "started_at": "May"}]))
    for added in (5, 0):
        summary = json.loads(tenant.cli("import", str(tmp_path), "--json").stdout)
        assert (summary["files"], summary["added"]) == ({"Omi": 2}, added)
        damaged, untimed = summary["problems"]
        assert "b.json: It is not valid JSON" in damaged
        assert "item 2" in untimed
        assert "started_at" in untimed
        assert len(said(tenant)) == 3


def test_the_samples_import(tenant, samples):
    imported = tenant.cli("import", str(samples / "omi"), "--json")
    assert (imported.returncode, json.loads(imported.stdout)["files"]) == (0, {"Omi": 4})
    found = said(tenant)
    assert len(found) == len(set(found)) == 8
    assert ("user", "Agreed, let's start with iOS.") in found
