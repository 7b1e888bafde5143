"""What talk needs from the outside."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from mindscape.domain.language import ModelCall


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    arguments: type
    """A msgspec struct."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class ToolResult:
    id: str
    text: str
    failed: bool


class Stop(StrEnum):
    DONE = "done"
    TOOLS = "tools"
    TOO_LONG = "too_long"
    REFUSED = "refused"


@dataclass(frozen=True)
class Spoken:
    """One step of the model."""

    text: str
    calls: Sequence[ToolCall] = ()
    stop: Stop = Stop.DONE
    blocks: Any = None
    """As the provider gave them, which wants them back unchanged."""


@dataclass(frozen=True)
class Heard:
    """What the model is given before a step."""

    texts: Sequence[str] = ()
    results: Sequence[ToolResult] = ()


@dataclass(frozen=True)
class Prompt:
    instructions: str
    """Ours and the owner's alone. They go with every step."""
    history: Sequence[Heard | Spoken]
    """It is the same in the next turn, and so worth caching."""
    turn: Sequence[Heard | Spoken]
    most_tokens: int
    tools: Sequence[ToolSpec] = ()
    may_call: bool = True
    shape: type | None = None
    """A msgspec struct, for an answer in JSON."""


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    async def step(
        self, prompt: Prompt, hear: Callable[[str], None], called: Callable[[ModelCall], None]
    ) -> Spoken:
        """`hear` gets the text as it comes. Raises `NoAnswer`. `called` is told even if it is cancelled."""


class Commons(Protocol):
    """What all nodes share. It may lose all of it, and raises `Unavailable` while away."""

    async def get(self, key: str) -> bytes | None: ...

    async def set(self, key: str, value: bytes, seconds: int) -> None: ...


class Relay(Protocol):
    """To all nodes, this one too. It raises `Unavailable` while away."""

    async def send(self, message: bytes) -> None: ...

    def receive(self) -> AsyncIterator[bytes]: ...


class Queries(Protocol):
    """The product's own GraphQL, within one reader's rights."""

    async def ask(self, query: str, variables: Mapping[str, Any] | None = None) -> Any:
        """For a query of our own. Raises the first error."""

    def search(self, words: str) -> dict[str, Any]:
        """The `matches` among the types and fields that `run` reaches."""

    async def run(self, query: str, variables: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """For a model's query, within the allowlist. Gives `data` and any `errors`, or raises `Refused`."""
