"""LoCoMo (Maharana et al. 2024, CC BY-NC 4.0) from MINDSCAPE_SAMPLES, and calls that benchmarks share."""

import json
import os
import re
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from tests.support.tenant import Tenant

RECALL = """query($question: String!, $scope: String, $at: DateTime) {
    mind(at: $at) { recall(query: $question, scope: $scope) { key text score } }
}"""

_ADVERSARIAL = 5
"""The category whose questions have no answer."""


@dataclass(frozen=True)
class Question:
    text: str
    category: int
    evidence: frozenset[str]


@dataclass(frozen=True)
class Conversation:
    sessions: list[list[dict[str, str]]]
    """Each message as `remember` takes it."""
    questions: list[Question]


def conversations() -> list[Conversation]:
    if not (folder := os.environ.get("MINDSCAPE_SAMPLES")):
        sys.exit("Set MINDSCAPE_SAMPLES to a folder that holds locomo/locomo10.json.")
    return [_conversation(each) for each in json.loads(Path(folder, "locomo", "locomo10.json").read_text())]


def _conversation(sample: dict[str, Any]) -> Conversation:
    talk, sessions = sample["conversation"], []
    for name, turns in talk.items():
        if re.fullmatch(r"session_\d+", name):
            began = datetime.strptime(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            sessions.append([_message(turn, began + timedelta(seconds=n)) for n, turn in enumerate(turns)])
    questions = [
        Question(asked["question"], asked["category"], evidence)
        for asked in sample["qa"]
        if asked["category"] != _ADVERSARIAL and (evidence := _evidence(asked))
    ]
    return Conversation(sessions, questions)


def _message(turn: dict[str, Any], at: datetime) -> dict[str, str]:
    caption = f" [Image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return {
        "key": turn["dia_id"],
        "speaker": turn["speaker"],
        "text": turn["text"] + caption,
        "at": at.isoformat(),
    }


def _evidence(asked: dict[str, Any]) -> frozenset[str]:
    """A few ids are run together or have a stray character. One that names no turn counts as a miss."""
    ids = re.findall(r"D:?(\d+):(\d+)", " ".join(asked.get("evidence", ())))
    return frozenset(f"D{int(session)}:{int(turn)}" for session, turn in ids)


def remember(tenant: Tenant, scope: str, conversation: str, messages: list[dict[str, str]]) -> None:
    receipt = tenant.command("remember", scope=scope, conversation=conversation, messages=messages, bulk=True)
    assert not receipt["errors"], receipt["errors"]


def drain(tenant: Tenant) -> None:
    """Wait for the lane, and make sure that it had its embedder."""
    while backlog := tenant.ask("{ status { backlog } }")["status"]["backlog"]:
        if sys.stderr.isatty():
            print(f"{backlog:>9,} messages to go", end="\r", file=sys.stderr)
        time.sleep(0.5 if backlog < 2000 else 5)
    tenant.settle()
    embedder = tenant.mind('organism(id: "mindscape.embedder") { state reasoning }')["organism"]
    if embedder["state"] == "BLOCKED":
        sys.exit(embedder["reasoning"])
