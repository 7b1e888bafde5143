"""What a writing tool is made of. It writes nothing itself: it gives the events, which the gate saves."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from mindscape.application.control.actions import Making
from mindscape.application.talk.question import Question
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Right, Role
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.projections.snapshot import Snapshot

A = TypeVar("A")
F = TypeVar("F")


@dataclass(frozen=True)
class Bench:
    workspace: Workspace
    snapshot: Snapshot
    """The present, under no ceiling."""
    most_bytes: int
    """Of a message."""


@dataclass(frozen=True, kw_only=True)
class Work(Generic[A, F]):
    tool: str
    description: str
    action: str
    """Its class at the trust gate."""
    right: Right
    asked: type[A]
    """The tool's arguments."""
    filed: type[F]
    """The request's, which the owner may edit. They are all that is left of the turn by then."""
    settle: Callable[[Question, A], Awaitable[tuple[F, str]]]
    """Within the reader's rights. The words complete "It was asked to …"."""
    plan: Callable[[Bench, F], Awaitable[Making]]


def assistant_in(workspace: Workspace) -> Principal:
    """No token has this actor, so the log tells the assistant's own requests from any others."""
    return Principal(ASSISTANT.name, Role.AGENT, workspace.name, ASSISTANT.name)
