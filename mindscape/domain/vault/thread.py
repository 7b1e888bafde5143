"""A run's conversation as callouts, within a ceiling and a size that Obsidian opens."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime

from mindscape.domain.entries import EntryKind
from mindscape.domain.matching import Spoken
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.vault.markup import callout, code, inline, prose
from mindscape.domain.wording import counted

SPEECH = frozenset({EntryKind.PROMPT, EntryKind.COMMAND, EntryKind.REPLY})
NOISE = frozenset({EntryKind.CONTEXT, EntryKind.THINKING})

_LONGEST_SPEECH, _LONGEST_DETAIL = 12_000, 2000
_ROOM, _ROOM_FOR_DETAILS = 500_000, 300_000
_CALLOUTS, _CALLOUTS_FOR_DETAILS = 1000, 600
_MARGIN = 300
"""What a rule looks for may lie across a cut."""

_WITHHELD = "*Withheld.*"
_SPEAKERS = {EntryKind.PROMPT: "question", EntryKind.COMMAND: "question", EntryKind.REPLY: "note"}
_DETAILS = {
    EntryKind.TOOL_CALL: ("example", "Tool"),
    EntryKind.SUBAGENT: ("abstract", "Subagent"),
    EntryKind.COMPACTION: ("abstract", "Compaction"),
    EntryKind.DECISION: ("tip", "Decision"),
    EntryKind.WITHHELD: ("warning", "Not done"),
    EntryKind.STEP: ("info", "Step"),
    EntryKind.ERROR: ("failure", "Error"),
    EntryKind.PROMPT: ("quote", "Told"),
    EntryKind.COMMAND: ("quote", "Told"),
    EntryKind.REPLY: ("quote", "Said"),
}


@dataclass(frozen=True, kw_only=True)
class Line:
    """An entry with its texts."""

    kind: EntryKind
    at: datetime
    depth: int
    organism: str
    name: str | None
    gist: str | None
    text: str | None
    result: str | None
    error: str | None
    barred: bool
    """Its span holds a message that is above the ceiling."""
    vouched: bool
    """The owner has set the sensitivity of its span's messages, which outranks the rules."""

    @property
    def is_speech(self) -> bool:
        return self.kind in SPEECH and not self.depth


class Discretion:
    """A text must pass the classifier's rules, and repeat nothing withheld."""

    def __init__(self, ceiling: Sensitivity, withheld: Collection[str]) -> None:
        self._ceiling = ceiling
        self._withheld = Spoken(withheld) if withheld else None

    def admits(self, text: str) -> bool:
        repeats = self._withheld is not None and self._withheld.are_in([text])
        return not repeats and classify_text(text).level.rank <= self._ceiling.rank


class Thread:
    def __init__(self, discretion: Discretion, begun: date) -> None:
        self.blocks: list[str] = []
        self.opening: str | None = None
        """The first prompt, or task of a subagent, that is shown."""
        self.withheld = 0
        self.guarded = False
        """The present turn has words above the ceiling, which its tools may put in other words."""
        self._discretion = discretion
        self._day = begun
        self._size = 0
        self._skipped = 0

    @property
    def is_full(self) -> bool:
        return self._size > _ROOM or len(self.blocks) >= _CALLOUTS

    @property
    def takes_details(self) -> bool:
        return self._size < _ROOM_FOR_DETAILS and len(self.blocks) < _CALLOUTS_FOR_DETAILS

    def add(self, lines: Iterable[Line]) -> None:
        for line in lines:
            if self.is_full or not (line.is_speech or self.takes_details):
                self._skipped += 1
            else:
                self._mark_skipped()
                self._put(self._speech(line) if line.is_speech else self._detail(line))

    def close(self, turns_left: int) -> None:
        self._mark_skipped()
        if turns_left:
            self._put(callout("warning", f"Cut for length: {counted(turns_left, 'further turn')}"))

    def _mark_skipped(self) -> None:
        if self._skipped:
            self._put(f"*Cut for length: {counted(self._skipped, 'step')}.*")
            self._skipped = 0

    def _put(self, block: str) -> None:
        self.blocks.append(block)
        self._size += len(block.encode())

    def _speech(self, line: Line) -> str:
        text, who = line.text or "", inline(line.organism) if line.kind is EntryKind.REPLY else "User"
        when = f"{line.at:%H:%M}" if line.at.date() == self._day else f"{line.at:%Y-%m-%d %H:%M}"
        self._day = line.at.date()
        if not line.barred and (line.vouched or self._discretion.admits(text[: _LONGEST_SPEECH + _MARGIN])):
            said = [*prose(text[:_LONGEST_SPEECH]), *_cut(text, _LONGEST_SPEECH)]
            if line.kind is EntryKind.PROMPT:
                self.opening = self.opening or text[:_LONGEST_DETAIL]
        else:
            self.withheld, self.guarded, said = self.withheld + 1, True, [_WITHHELD]
        return callout(_SPEAKERS[line.kind], f"{who} · {when}", said)

    def _detail(self, line: Line) -> str:
        kind, noun = _DETAILS[line.kind]
        # A summary retells all that came before it.
        closed = self.guarded or line.barred or (line.kind is EntryKind.COMPACTION and self.withheld > 0)

        def fit(text: str) -> bool:
            return not closed and self._discretion.admits(text[: _LONGEST_DETAIL + _MARGIN])

        asked = _arguments(line.text) if line.kind is EntryKind.TOOL_CALL else line.text
        failure = None if line.result or line.error == line.text else line.error
        parts = [(text, fit(text)) for text in (asked, line.result, failure) if text and text.strip()]
        self.withheld += not all(shown for _, shown in parts)
        body: list[str] = []
        write = code if line.kind in (EntryKind.TOOL_CALL, EntryKind.ERROR) else prose
        for text, shown in parts:
            written = [*write(text[:_LONGEST_DETAIL]), *_cut(text, _LONGEST_DETAIL)] if shown else [_WITHHELD]
            body += ["", *written] if body else written
        named = line.name and (line.kind is EntryKind.TOOL_CALL or fit(line.name))
        title = "↳ " * line.depth + (inline(line.name or "", 60) if named else noun)
        if line.gist and asked and parts and parts[0][1] and fit(line.gist):
            title += f": {inline(line.gist, 80)}"
            if line.kind is EntryKind.SUBAGENT:
                self.opening = self.opening or line.gist
        return callout("failure" if line.error else kind, title, body, folded=bool(body))


def _cut(text: str, most: int) -> list[str]:
    return ["", f"*Cut for length: {counted(len(text) - most, 'character')}.*"] if len(text) > most else []


def _arguments(text: str | None) -> str | None:
    """JSON, with each argument on lines of its own and its line breaks as such."""
    try:
        given = json.loads(text or "")
        if not isinstance(given, dict):
            return text
        shown = {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in given.items()}
    except (ValueError, RecursionError):
        return text
    lines = (f"{name}:\n{value}" if "\n" in value else f"{name}: {value}" for name, value in shown.items())
    return "\n".join(lines).encode(errors="replace").decode()
