"""Sending recordings and subtitles. Each file is a conversation, which ends at the file's time."""

import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from mindscape.domain.errors import Refused
from mindscape.domain.memory.messages import Addressed
from mindscape.domain.text import storable
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.importing.sending import Sender
from mindscape.entrypoints.cli.importing.summary import Summary
from mindscape.infrastructure.sources.subtitles import read_subtitles

_ENDINGS = {".wav", ".mp3", ".m4a", ".ogg", ".oga", ".opus", ".flac"}
_SETTLED = 2
_STALLED = 60
"""Seconds: for which a file that is watched must not have grown, and for which one may wait for its turn."""

_MESSAGES = 1000
_STANDING = "query($id: ID!) { recording(id: $id) { state progress problem messages } }"


def is_audio(path: Path, asked_for: bool) -> bool:
    """By its ending too, so that a damaged one is called so. Videos are taken only when they are named."""
    with path.open("rb") as file:
        start = file.read(12)
    starts = start.startswith((b"ID3", b"OggS", b"fLaC", b"\x1a\x45\xdf\xa3"))
    return path.suffix.lower() in _ENDINGS or (
        asked_for and (starts or start[8:] == b"WAVE" or start[4:8] == b"ftyp")
    )


def _ended(path: Path) -> datetime:
    return datetime.fromtimestamp(min(path.stat().st_mtime, time.time())).astimezone()


def _conversation(path: Path, name: Path) -> str:
    own = storable(name.stem).strip() if name == path else ""
    return own or f"recording of {_ended(path):%Y-%m-%d %H:%M:%S}"


def is_settled(path: Path) -> bool:
    return not 0 <= time.time() - path.stat().st_mtime < _SETTLED


def send_recording(
    client: Client, path: Path, name: Path, scope: str | None, summary: Summary, *, watching: bool
) -> Iterator[float]:
    """Yields the share that is transcribed. The worker goes on whether or not anybody waits for it."""
    asked = {"conversation": _conversation(path, name), "name": storable(name.name)}
    asked |= {"ended": _ended(path).isoformat()} | ({"scope": scope} if scope else {})
    try:
        with path.open("rb") as file:
            reply = client.upload(f"/v1/recordings?{urlencode(asked)}", file)
    except Refused as refusal:
        summary.problem(name, str(refusal))
        return
    summary.files["audio"] += 1
    it, since = None if watching else _standing(client, reply["id"]), time.monotonic()
    while it and it["state"] in ("WAITING", "TRANSCRIBING") and not it["problem"]:
        yield it["progress"]
        time.sleep(0.3)
        if it != (it := _standing(client, reply["id"])):
            since = time.monotonic()
        elif time.monotonic() > since + _STALLED:
            break
    if it and it["state"] == "DONE":
        summary.known += 0 if reply["new"] else it["messages"]
        summary.added += it["messages"] if reply["new"] else 0
        summary.messages += it["messages"] if reply["new"] else 0
        if not it["messages"]:
            summary.notes.append(f"{name}: No speech was heard in it.")
    elif it and it["problem"]:
        summary.problem(name, it["problem"] + ("" if it["state"] == "FAILED" else " It waits until then."))
    elif it or reply["new"]:
        summary.notes.append(f"{name}: The worker has it. `mindscape recordings list` shows how far it is.")
    else:
        summary.notes.append(f"{name}: It was handed in before.")


def _standing(client: Client, id: str) -> Any:
    """None for a token that may hand in, but not look."""
    try:
        return client.ask(_STANDING, id=id)["recording"]
    except Refused:
        return None


def send_subtitles(
    path: Path, name: Path, scope: str | None, most_bytes: int, summary: Summary, sender: Sender
) -> None:
    try:
        said, unread = read_subtitles(path, most_bytes)
    except Refused as refusal:
        summary.problem(name, str(refusal))
        return
    summary.files["subtitles"] += 1
    for line in unread:
        summary.problem(name, f"line {line}: Give the cue's times as 00:01:02.500 --> 00:01:04.000.")
    conversation = _conversation(path, name)
    began = _ended(path) - timedelta(seconds=max((it.end for it in said), default=0))
    own = conversation if name == path else ""
    messages = [
        Addressed(
            text=it.text,
            scope=scope,
            conversation=conversation,
            key=f"cue:{sha256(f'{own} {it.start} {it.speaker} {it.text}'.encode()).hexdigest()[:24]}",
            speaker=it.speaker,
            overheard=True,
            # Two who speak in one cue keep their order.
            at=began + timedelta(seconds=it.start, microseconds=number),
        )
        for number, it in enumerate(said)
    ]
    for start in range(0, len(messages), _MESSAGES):
        sender.remember(name, list(enumerate(messages[start : start + _MESSAGES], start + 1)))
