"""One turn's spans, read as a conversation.

Over OTLP each model call repeats the history, and two libraries may trace one call. So a message
is told only when a call's input holds it more often than it has been told.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mindscape.domain.chat import Piece, Voice
from mindscape.domain.entries import EXPLAINED, Entry, EntryKind, Seen, Text
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.steps import AFTER, CHOSEN, REASON
from mindscape.domain.text import preview
from mindscape.domain.waterfall import waterfall

_SPOKEN = {
    Voice.SYSTEM: EntryKind.CONTEXT,
    Voice.USER: EntryKind.PROMPT,
    Voice.ASSISTANT: EntryKind.REPLY,
    Voice.THINKING: EntryKind.THINKING,
}
_MODELS_OWN = (Voice.ASSISTANT, Voice.THINKING, Voice.TOOL_CALL)
_NAMED = {
    SpanKind.DECISION: EntryKind.DECISION,
    SpanKind.WITHHELD: EntryKind.WITHHELD,
    SpanKind.THOUGHT: EntryKind.THINKING,
    **dict.fromkeys((SpanKind.MILESTONE, SpanKind.MICRO_STEP, SpanKind.CHANGE), EntryKind.STEP),
}
_CALLED = (SpanKind.TOOL, SpanKind.RETRIEVAL, SpanKind.MEMORY)


@dataclass
class _Open:
    """A span whose children are being read."""

    seen: Seen
    organism: str
    depth: int
    first_entry: int
    entry: Entry | None = None
    answered_below: bool = False
    errors: set[str] = field(default_factory=set)


def entries_of(spans: Sequence[Seen], *, opens_run: bool, has_tool_spans: bool) -> list[Entry]:
    """Without tool spans, tool calls are read from the models' messages."""
    reading = _Reading(opens_run, has_tool_spans)
    rows = waterfall(spans)
    for row in rows:
        while len(reading.path) > row.depth:
            reading.leave()
        reading.enter(row.span, row.agent or row.span.service)
    while reading.path:
        reading.leave()
    return reading.entries


class _Reading:
    def __init__(self, opens_run: bool, has_tool_spans: bool) -> None:
        self.entries: list[Entry] = []
        self.path: list[_Open] = []
        self._history_told = not opens_run
        self._has_tool_spans = has_tool_spans
        self._told: Counter[tuple[Voice, str]] = Counter()
        self._typed: Counter[str | None] = Counter()
        self._calls: dict[str, Entry] = {}
        self._responses: set[str] = set()

    def _add(self, slot: str, kind: EntryKind, *, at_end: bool = False, **fields: Any) -> Entry:
        own = self.path[-1]
        span, parts = own.seen.span, None if own.seen.is_note else own.seen.parts
        at_ns = span.end_ns if at_end else span.start_ns
        entry = Entry(
            f"{span.trace_id}/{span.span_id}/{slot}", kind, at_ns, own.depth, own.organism, parts, **fields
        )
        self.entries.append(entry)
        return entry

    def enter(self, seen: Seen, organism: str) -> None:
        span, name, above = seen.span, seen.label.name, self.path[-1] if self.path else None
        delegated = span.kind is SpanKind.AGENT and (span.thread is not None or self._delegated(organism))
        own = _Open(seen, organism, above.depth if above else 0, len(self.entries))
        self.path.append(own)
        both: dict[str, Any] = {"text": seen.input, "result": seen.output}
        if seen.is_note:
            self._add("note", EntryKind.CONTEXT, name=name, text=seen.output)
        elif delegated:
            own.entry = self._add("span", EntryKind.SUBAGENT, name=span.agent or name, **both)
            own.depth += 1
        elif span.kind in (SpanKind.PROMPT, SpanKind.COMMAND):
            self._typed[seen.label.input] += 1
            self._add("span", EntryKind(span.kind), text=seen.input)
        elif span.kind in _CALLED:
            own.entry = self._add("span", EntryKind.TOOL_CALL, name=span.tool or name, **both)
        elif span.kind is SpanKind.COMPACTION:
            own.entry = self._add("span", EntryKind.COMPACTION, name=name, result=seen.output)
        elif span.kind in _NAMED:
            result = _explanation(seen) if span.kind in EXPLAINED else seen.output
            own.entry = self._add("span", _NAMED[span.kind], text=name, result=result)
        elif span.kind is SpanKind.STEP and isinstance(span, SpanGlimpsed) and seen.input:
            self._add("span", EntryKind.CONTEXT, name=name, text=seen.input)
        self._handed(seen.given)

    def _delegated(self, organism: str) -> bool:
        return any(
            above.seen.span.kind is SpanKind.TOOL or (above.seen.agent or organism) != organism
            for above in self.path
        )

    def leave(self) -> None:
        own = self.path[-1]
        seen, span = own.seen, own.seen.span
        if seen.answered and not own.answered_below and span.response_id not in self._responses:
            self._responses.update(filter(None, [span.response_id]))
            for number, piece in enumerate(seen.answered):
                self._tell(f"out{number}", piece, at_end=True)
        if (
            span.parent_id is None
            and span.kind is not SpanKind.LLM
            and own.entry is None
            and not seen.is_note
        ):
            self._fall_back_on_root(own)
        if seen.ended and span.outcome is Outcome.ERROR:
            error = seen.label.message or "It failed."
            if own.entry is not None:
                own.entry.error = error
            # An exception fails each span that it passes on its way up.
            elif error not in own.errors:
                self._add(
                    "error", EntryKind.ERROR, at_end=True, name=seen.label.name, text=error, error=error
                )
            own.errors.add(error)
        self.path.pop()
        if self.path:
            self.path[-1].errors |= own.errors
            if span.kind is not SpanKind.TOOL:
                self.path[-1].answered_below |= own.answered_below or bool(seen.answered)

    def _fall_back_on_root(self, own: _Open) -> None:
        """Where the model calls kept no text, the root may have."""
        seen, below = own.seen, self.entries[own.first_entry :]
        if seen.input and not self._told and not any(entry.parts == seen.parts for entry in below):
            self._add("in", EntryKind.PROMPT, text=seen.input)
            self.entries.insert(own.first_entry, self.entries.pop())
        if seen.output and not own.answered_below:
            self._add("out", EntryKind.REPLY, at_end=True, text=seen.output)

    def _handed(self, pieces: list[Piece]) -> None:
        if not pieces:
            return
        if self._history_told:
            # All up to the model's last word was told by the turns before.
            last = max((n for n, piece in enumerate(pieces) if piece.voice in _MODELS_OWN), default=-1)
            old = (piece for n, piece in enumerate(pieces) if n <= last or piece.voice is Voice.SYSTEM)
            self._told.update(piece.key for piece in old)
            self._history_told = False
        tools = {piece.call_id: piece.tool for piece in pieces if piece.voice is Voice.TOOL_CALL}
        held: Counter[tuple[Voice, str]] = Counter()
        for number, piece in enumerate(pieces):
            key = piece.key
            held[key] += 1
            if held[key] > self._told[key]:
                self._tell(f"in{number}", piece._replace(tool=piece.tool or tools.get(piece.call_id)))

    def _tell(self, slot: str, piece: Piece, *, at_end: bool = False) -> None:
        self._told[piece.key] += 1
        if piece.voice is Voice.USER and self._typed[preview(piece.text)] > 0:
            self._typed[preview(piece.text)] -= 1
        elif piece.voice in _SPOKEN:
            name = "System prompt" if piece.voice is Voice.SYSTEM else None
            self._add(slot, _SPOKEN[piece.voice], at_end=at_end, name=name, text=piece.text)
        elif self._has_tool_spans:
            return
        elif piece.voice is Voice.TOOL_CALL:
            entry = self._add(slot, EntryKind.TOOL_CALL, at_end=at_end, name=piece.tool, text=piece.text)
            self._calls[piece.call_id or piece.tool or ""] = entry
        elif call := self._calls.pop(piece.call_id or piece.tool or "", None):
            call.result = piece.text
        else:
            self._add(slot, EntryKind.TOOL_CALL, name=piece.tool, result=piece.text)


def _explanation(seen: Seen) -> Text:
    attributes = seen.body.attributes if seen.body and seen.ended else {}
    said = (("Chose", CHOSEN), ("Now", AFTER), ("Reason", REASON))
    return "\n".join(f"{word}: {attributes[key]}" for word, key in said if key in attributes) or seen.output
