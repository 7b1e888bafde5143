"""The tracks as a service. An agent can reply without them, so a failure gives nothing, and is logged."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from mindscape_client import encoding, transport
from mindscape_client.errors import Complaints, MindscapeError, Refused, Unavailable
from mindscape_client.finding import Finder

_CONTEXT = """context {
  text advice { text source confidence aspect stance }
  entries { track freshness turn result { confidence lines } }
}"""
_SUBMIT = f"""mutation($input: SubmitTurnInput!) {{
  submitTurn(input: $input) {{ turn crisis care errors {{ code message }} {_CONTEXT} }}
}}"""
_SHARED = f"""query($thread: String!, $scope: String, $wait: Float!) {{
  sharedContext(thread: $thread, scope: $scope, wait: $wait) {{ settled {_CONTEXT} }}
}}"""


class Details(TypedDict, total=False):
    scope: str | None
    speaker: str | None
    key: str | None
    manner: Literal["adaptive", "direct", "nurturing", "analytical"]
    timeout: float


@dataclass(frozen=True)
class Advice:
    """A word on how to answer."""

    text: str
    source: str
    confidence: float
    aspect: str | None
    stance: str | None


@dataclass(frozen=True)
class Finding:
    """A track's latest result."""

    lines: list[str]
    confidence: float
    freshness: Literal["current", "recent", "stale"]
    turn: str


@dataclass(frozen=True)
class SharedContext:
    """What the tracks have left for a thread's next turn."""

    text: str = ""
    """All that is not stale, labelled as data, for a prompt."""
    advice: list[Advice] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)
    """By track, such as `emotion`."""
    settled: bool = False
    """Whether all tracks of the latest turn have ended."""


@dataclass(frozen=True)
class Turn:
    """A turn that was submitted."""

    id: str | None = None
    crisis: Literal["none", "low", "high"] | None = None
    """None if it was not checked."""
    care: str | None = None
    """Words to show the user, in a crisis."""
    context: SharedContext = field(default_factory=SharedContext)
    """What the earlier turns have left."""


class Submitter:
    def __init__(self, finder: Finder, complaints: Complaints) -> None:
        self._finder = finder
        self._complaints = complaints

    def submit(self, text: object, thread: object, details: Details) -> Turn:
        try:
            if unknown := details.keys() - Details.__optional_keys__:
                raise TypeError(f"`submit_turn` takes no option named {min(unknown)!r}.")
            given = {"text": text, "thread": thread, **details, "timeout": None}
            input = {name: str(value) for name, value in given.items() if value is not None}
            input["manner"] = input.get("manner", "adaptive").upper()
            receipt = self._ask(_SUBMIT, {"input": input}, _seconds(details.get("timeout")))["submitTurn"]
            if errors := receipt["errors"]:
                raise Refused(errors[0]["message"], errors[0]["code"])
            return Turn(receipt["turn"], receipt["crisis"].lower(), receipt["care"], _context(receipt))
        except Exception as error:
            self._complain("turn", "A turn was not checked for a crisis, and has no context.", error)
            return Turn()

    def context(self, thread: object, scope: object, wait: float, timeout: float) -> SharedContext:
        try:
            variables = {"thread": str(thread), "scope": None if scope is None else str(scope), "wait": wait}
            return _context(self._ask(_SHARED, variables, _seconds(timeout) + max(0, wait))["sharedContext"])
        except Exception as error:
            self._complain("context", "The shared context was not read.", error)
            return SharedContext()

    def _ask(self, query: str, variables: dict[str, Any], timeout: float) -> dict[str, Any]:
        given = json.dumps(variables, allow_nan=False).encode()
        return transport.execute(self._finder.address(), query, [given], timeout)

    def _complain(self, about: str, outcome: str, error: Exception) -> None:
        known = isinstance(error, MindscapeError)
        why = str(error) if known else f"{type(error).__name__}: {encoding.printed(error)}"
        kind = "away" if isinstance(error, Unavailable) else getattr(error, "code", "failed")
        self._complaints.once(f"{about} {kind}", f"{outcome} {why}")


def _seconds(timeout: object) -> float:
    return encoding.number(timeout, 0.001, 86_400) or 10


def _context(answer: dict[str, Any]) -> SharedContext:
    context = answer["context"]
    findings = {
        it["track"].lower(): Finding(freshness=it["freshness"].lower(), turn=it["turn"], **it["result"])
        for it in context["entries"]
    }
    advice = [Advice(**it) for it in context["advice"]]
    return SharedContext(context["text"], advice, findings, answer.get("settled", False))
