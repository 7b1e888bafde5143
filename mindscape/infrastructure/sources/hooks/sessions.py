"""What hooks have told of each session, since a hook alone does not say what it belongs to.

It is only a cache: what is forgotten costs detail until the transcript is read.
"""

from collections import OrderedDict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock

from mindscape.domain.spans import SpanKind

MOST_SESSIONS = 500
MOST_CALLS = 100


@dataclass(slots=True)
class Turn:
    id: str
    kind: SpanKind | None
    """None if it has no root span."""
    words: int | None = None
    """The hash of its prompt."""
    open: bool = True
    stops: int = 0
    """Another hook may send the agent back to work, so that a turn stops again."""


@dataclass(slots=True)
class Call:
    """A tool call or a subagent."""

    id: str
    kind: SpanKind
    turn: str
    parent: str | None
    name: str
    agent: str | None
    thread: str | None
    given: int | None = None
    """The hash of a tool's input, by which alone a request for permission names it."""
    spawns: str | None = None
    open: bool = True
    waiting: bool = False
    runs: int = 0


@dataclass(slots=True)
class Session:
    turn: Turn | None = None
    earlier: deque[Turn] = field(default_factory=lambda: deque(maxlen=8))
    calls: dict[str, Call] = field(default_factory=dict)
    project: str | None = None
    """The folder in which the turn began. Each hook names that of the moment."""
    seen_ns: int = 0
    last_prompt: tuple[int, int] | None = None
    """The hash of its words and its time, for as long as nothing has followed it."""

    def begin(self, turn: Turn) -> Turn:
        if self.turn:
            self.earlier.append(self.turn)
        self.turn = turn
        return turn

    def turn_named(self, id: str) -> Turn | None:
        return next((turn for turn in (self.turn, *self.earlier) if turn and turn.id == id), None)

    def remember(self, call: Call) -> Call:
        if len(self.calls) >= MOST_CALLS:
            del self.calls[min(self.calls, key=lambda id: self.calls[id].open)]
        self.calls[call.id] = call
        return call


class Sessions:
    def __init__(self) -> None:
        self._sessions: OrderedDict[tuple[str, str], Session] = OrderedDict()
        self._lock = Lock()

    def knows(self, workspace: str, id: str | None) -> bool:
        return (workspace, id) in self._sessions

    @contextmanager
    def visit(self, workspace: str, id: str) -> Iterator[Session]:
        with self._lock:
            session = self._sessions.setdefault((workspace, id), Session())
            self._sessions.move_to_end((workspace, id))
            if len(self._sessions) > MOST_SESSIONS:
                self._sessions.popitem(last=False)
            yield session
