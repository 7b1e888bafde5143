"""Asking memory. An agent without its memory can still work, so a failure gives nothing, and is logged."""

from __future__ import annotations

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypedDict

from mindscape_client import context, encoding, telemetry, transport
from mindscape_client.errors import MindscapeError, Unavailable
from mindscape_client.finding import Finder
from mindscape_client.sender import Sender

Kind = Literal["person", "place", "topic", "promise", "event", "emotion", "decision", "habit"]

_TAG = re.compile(r"<(?=[\s/]{0,8}mindscape-recall)", re.IGNORECASE)
_REACHED = "query($position: BigInt) { mind(position: $position) { position } }"
_VIEWER = "{ viewer { role agent } }"
_RECALL = """query(
  $query: String!, $scope: String, $first: Int! = 10, $kind: EntityKind, $since: DateTime, $until: DateTime,
  $fromRuns: Boolean! = false, $agent: String, $traceId: ID, $parentId: ID, $runId: ID
) { mind { recall(
  query: $query, scope: $scope, first: $first, kind: $kind, since: $since, until: $until,
  fromRuns: $fromRuns, agent: $agent, traceId: $traceId, parentId: $parentId, runId: $runId
) { key text excerpt score reason episode { at speaker conversation runId } } } }"""


class Wishes(TypedDict, total=False):
    scope: str | None
    first: int
    kind: Kind | None
    since: datetime | None
    until: datetime | None
    from_runs: bool
    timeout: float


@dataclass(frozen=True)
class Recollection:
    """A message that was recalled."""

    key: str
    text: str
    excerpt: str
    """A short message whole; of a long one, the passage that fits best."""
    score: float
    reason: str
    at: datetime
    speaker: str | None
    conversation: str | None
    run_id: str | None

    @property
    def quoted(self) -> str:
        """The excerpt, for a prompt. If it is remembered again between these tags, it backs no fact."""
        return f"<mindscape-recall>{_TAG.sub('&lt;', self.excerpt)}</mindscape-recall>"


class Recaller:
    def __init__(self, finder: Finder, sender: Sender) -> None:
        self._finder = finder
        self._sender = sender
        self._reached = 0
        self._viewer: dict[str, Any] | None = None

    def recall(self, query: object, wishes: Wishes, organism: str | None) -> list[Recollection]:
        try:
            deadline = time.monotonic() + (encoding.number(wishes.get("timeout"), 0.001, 86_400) or 10)
            variables = {"query": encoding.text(query), **_filters(wishes)}
            self._catch_up(deadline)
            found = self._ask(_RECALL, variables | self._asker(organism, deadline), deadline)
            return [_recollection(each) for each in found["mind"]["recall"]]
        except Exception as error:
            why = (
                str(error)
                if isinstance(error, MindscapeError)
                else f"{type(error).__name__}: {encoding.printed(error)}"
            )
            kind = "away" if isinstance(error, Unavailable) else getattr(error, "code", "failed")
            self._sender.complaints.once(f"recall {kind}", f"Nothing is recalled. {why}")
            return []

    def _catch_up(self, deadline: float) -> None:
        """With what this process has remembered. It takes half the time at most, and then recall goes on."""
        halfway = (time.monotonic() + deadline) / 2
        if self._sender.postbag.holds_any():
            self._sender.flush(halfway - time.monotonic())
        if (position := self._sender.postbag.position) > self._reached:
            with suppress(Unavailable):
                self._ask(_REACHED, {"position": position}, halfway)
                self._reached = position

    def _asker(self, organism: str | None, deadline: float) -> dict[str, Any]:
        """Whose recall it is, and where in a trace, as far as the token may say so."""
        viewer = self._viewer = self._viewer or self._ask(_VIEWER, {}, deadline)["viewer"]
        if viewer["role"] not in ("AGENT", "OWNER"):
            return {}
        frame = context.innermost()
        if organism is None and frame and frame.step:
            organism = frame.step._reporter.presence.name
        agent = viewer["agent"] or organism or ("agent" if viewer["role"] == "OWNER" else None)
        trace_id, parent_id = context.place(frame, telemetry.current_span())
        return {"agent": agent, "traceId": trace_id, "parentId": parent_id, "runId": frame and frame.run_id}

    def _ask(self, query: str, variables: dict[str, Any], deadline: float) -> dict[str, Any]:
        given = json.dumps({name: value for name, value in variables.items() if value is not None}).encode()
        return transport.execute(
            self._finder.address(), query, [given], max(deadline - time.monotonic(), 0.001)
        )


def _recollection(found: dict[str, Any]) -> Recollection:
    episode = found["episode"]
    return Recollection(
        key=found["key"],
        text=found["text"],
        excerpt=found["excerpt"],
        score=found["score"],
        reason=found["reason"],
        at=datetime.fromisoformat(episode["at"]),
        speaker=episode["speaker"],
        conversation=episode["conversation"],
        run_id=episode["runId"],
    )


def _filters(wishes: Wishes) -> dict[str, Any]:
    if unknown := wishes.keys() - Wishes.__optional_keys__:
        raise TypeError(f"`recall` takes no option named {min(unknown)!r}.")
    kind, since, until = wishes.get("kind"), wishes.get("since"), wishes.get("until")
    return {
        "scope": None if wishes.get("scope") is None else encoding.text(wishes["scope"]),
        "first": wishes.get("first"),
        "kind": kind and kind.upper(),
        "since": since and since.astimezone().isoformat(),
        "until": until and until.astimezone().isoformat(),
        "fromRuns": wishes.get("from_runs"),
    }
