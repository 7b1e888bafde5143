"""The port to a language model. There is none unless `MINDSCAPE_LLM` switches one on."""

from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from mindscape.domain.errors import Unavailable
from mindscape.domain.language import ModelCall

T = TypeVar("T")


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T
    call: ModelCall


class NoAnswer(Unavailable):
    """It refused, failed or could not be reached. The message says which, and quotes nothing."""

    def __init__(self, message: str, call: ModelCall | None = None) -> None:
        super().__init__(message)
        self.call = call
        """None if no request was made."""


class LanguageModel(Protocol):
    def ask(self, instructions: str, data: Any, shape: type[T], most_tokens: int) -> Answer[T]:
        """`shape` is a msgspec struct. Raises `NoAnswer`. Several threads may call it at once.

        `instructions` are ours alone. Users' text belongs in `data`, which is sent apart, as JSON.
        """
