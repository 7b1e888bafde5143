"""Handing an exported log to the server, which takes all of it or none."""

import time
from pathlib import Path

from mindscape.domain.errors import Refused, Unavailable
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.importing.summary import Summary

_STALLED_SECONDS = 15


def send_export(client: Client, path: Path, name: Path, asked_for: bool, summary: Summary) -> None:
    if not asked_for:
        summary.notes.append(f"{name}: Passed over: an exported log is imported only when it is named.")
        return
    try:
        with path.open("rb") as file:
            reply = client.upload("/v1/log", file)
    except Refused as refusal:
        summary.problem(name, str(refusal))
        return
    summary.files["exported log"] += 1
    summary.position = reply["position"]
    summary.added += reply["added"]
    summary.known += reply["known"]
    summary.notes += reply["notes"]
    if not _projected(client, reply["position"]):
        summary.notes.append("Answers are incomplete until a worker has caught up. See `mindscape status`.")


def _projected(client: Client, position: int) -> bool:
    """It waits as long as they advance."""
    reached, since = -1, time.monotonic()
    while time.monotonic() < since + _STALLED_SECONDS:
        try:
            projected = client.ask("{ status { projected } }")["status"]["projected"]
        except Unavailable:
            return False
        if projected >= position:
            return True
        if projected > reached:
            reached, since = projected, time.monotonic()
        time.sleep(0.1)
    return False
