"""What a conversation is made of, and the spans that it is read from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from mindscape.domain.chat import Piece, Voice, instructions_in, logged_pieces, pieces_of
from mindscape.domain.glimpses import THINKING, Witness
from mindscape.domain.spans import SpanBody, SpanKind, SpanLabel, SpanObserved
from mindscape.domain.text import preview
from mindscape.domain.wording import gist


class EntryKind(StrEnum):
    PROMPT = "prompt"
    COMMAND = "command"
    CONTEXT = "context"
    THINKING = "thinking"
    REPLY = "reply"
    TOOL_CALL = "tool_call"
    SUBAGENT = "subagent"
    COMPACTION = "compaction"
    DECISION = "decision"
    WITHHELD = "withheld"
    STEP = "step"
    ERROR = "error"


class Stored(NamedTuple):
    """A text that is read from a body only when it is asked for."""

    parts: tuple[int, ...]
    field: Literal["input", "output"]
    preview: str | None


Text = str | Stored | None


def preview_of(text: Text) -> str | None:
    return text.preview if isinstance(text, Stored) else preview(text)


@dataclass(slots=True)
class Entry:
    id: str
    kind: EntryKind
    at_ns: int
    depth: int
    organism: str
    parts: tuple[int, ...] | None
    """Of the span that it is read from."""
    name: str | None = None
    text: Text = None
    result: Text = None
    error: str | None = None

    @property
    def preview(self) -> str | None:
        start = preview_of(self.text)
        return gist(start) if start and self.kind is EntryKind.TOOL_CALL else start


EXPLAINED = frozenset({SpanKind.DECISION, SpanKind.WITHHELD, SpanKind.CHANGE})
"""The kinds of span whose entries need the body, as those of model calls do."""


@dataclass(slots=True)
class Seen:
    """A span of a turn, or a note of context in the shape of one. Only what has happened is filled in."""

    span: SpanObserved
    label: SpanLabel
    parts: tuple[int, ...]
    ended: bool
    is_note: bool = False
    body: SpanBody | None = None
    given: list[Piece] = field(default_factory=list)
    answered: list[Piece] = field(default_factory=list)

    def listen(self, inputs: Sequence[SpanBody], outputs: Sequence[SpanBody]) -> None:
        """Read a model call's messages: its own, or else those of the log records about it."""
        own = self.body if self.body and self.span.kind is SpanKind.LLM else SpanBody("")
        given = pieces_of(own.text_of(own.input), Voice.USER) or logged_pieces(inputs, Voice.USER)
        instructed = any(piece.voice is Voice.SYSTEM for piece in given)
        self.given = given if instructed else instructions_in(own) + given
        if not self.ended:
            return
        text, thinking = own.text_of(own.output), own.attributes.get(THINKING)
        if getattr(self.span, "witness", None) is Witness.TRANSCRIPT:
            self.answered = [Piece(Voice.ASSISTANT, text)] if text and text.strip() else []
        else:
            self.answered = pieces_of(text, Voice.ASSISTANT) or logged_pieces(outputs, Voice.ASSISTANT)
        if thinking and isinstance(thinking, str):
            self.answered.insert(0, Piece(Voice.THINKING, thinking))

    @property
    def span_id(self) -> str:
        return self.span.span_id

    @property
    def parent_id(self) -> str | None:
        return self.span.parent_id

    @property
    def start_ns(self) -> int:
        return self.span.start_ns

    @property
    def service(self) -> str:
        return self.span.service

    @property
    def agent(self) -> str | None:
        return self.span.agent

    @property
    def input(self) -> Stored | None:
        return Stored(self.parts, "input", self.label.input) if self.label.input else None

    @property
    def output(self) -> Stored | None:
        return Stored(self.parts, "output", self.label.output) if self.label.output and self.ended else None
