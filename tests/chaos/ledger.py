"""All that the clients, the subscribers and the world outside saw, and what the product held at the end."""

import re
from dataclasses import dataclass, field


@dataclass
class Write:
    """One event that a client meant to cause."""

    topic: str
    mark: str
    """A word in its text, or an id in its payload, that no other event of the topic has."""
    position: int | None
    """As acknowledged. None if no answer came, when it may be in the log once or not at all."""
    exact: bool = False
    """The position is its own, not one by which it was there."""


@dataclass
class Logged:
    position: int
    topic: str
    hash: str
    at: float
    marks: list[str]


@dataclass
class Hit:
    fault: str
    at: float
    during: list[str]


@dataclass
class Ledger:
    writes: list[Write] = field(default_factory=list)
    erased: list[str] = field(default_factory=list)
    totals: dict[str, int] = field(default_factory=dict)
    """What projections should count."""
    streams: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    """The position and hash of each event, as each subscriber got them."""
    reconnects: int = 0
    resends: int = 0
    outward: list[tuple[str, str]] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)
    """Answers and logs that no fault excuses."""
    hits: list[Hit] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    log: list[Logged] = field(default_factory=list)
    counted: dict[str, int] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)
    """Those of `mindscape verify`, and files that are not whole."""

    @staticmethod
    def marks_in(text, kind="[a-z]"):
        return re.findall(rf"zq{kind}\d+x", text)
