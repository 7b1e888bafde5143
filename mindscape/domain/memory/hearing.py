"""Which words of a turn are messages, and which of those are remembered already."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from mindscape.domain.chat import Piece, Voice
from mindscape.domain.glimpses import Witness, long_id
from mindscape.domain.matching import compact
from mindscape.domain.memory.messages import Author
from mindscape.domain.spans import Outcome, SpanBody, SpanKind, SpanObserved
from mindscape.domain.workspaces import keyed_id

SPEAKERS = {Author.PERSON: "user", Author.AGENT: "assistant"}

OPENING = (SpanKind.PROMPT, SpanKind.COMMAND, SpanKind.STEP)
"""A hook leaves the turn's last reply on its root, which is of one of these kinds."""

SPEAKING = (*OPENING, SpanKind.LLM, SpanKind.OTHER)

_AUTHORS = {Voice.USER: Author.PERSON, Voice.ASSISTANT: Author.AGENT}
_PLACEHOLDERS = ("[image]", "[document]", "[image_url]", "[blob]", "[file]", "[uri]", "[redacted_thinking]")


@dataclass(frozen=True)
class Utterance:
    author: Author
    text: str
    span: SpanObserved
    parts: tuple[int, ...]

    @property
    def at_ns(self) -> int:
        return self.span.start_ns if self.author is Author.PERSON else self.span.end_ns


@dataclass
class Told:
    """A message of the turn. One without a position is still to be remembered."""

    author: Author
    text: str | None
    """None if it is erased."""
    holders: set[int]
    position: int | None = None
    source: Utterance | None = None
    sighted: set[int] = field(default_factory=set)
    """Further observations that were found to hold it."""


def may_speak(span: SpanObserved) -> bool:
    """For a glimpse. All that a subagent is told and answers is a tool's input and output."""
    own = getattr(span, "witness", Witness.SELF) is Witness.SELF
    return not own and span.thread is None and span.kind in SPEAKING


def _has_words(text: str | None) -> bool:
    return any(word not in _PLACEHOLDERS for word in (text or "").split())


def utterances_of(span: SpanObserved, body: SpanBody, parts: tuple[int, ...]) -> Iterator[Utterance]:
    """Of a span merged from glimpses."""
    asked, answered = body.text_of(body.input) or "", body.text_of(body.output) or ""
    if span.kind is SpanKind.PROMPT and _has_words(asked):
        yield Utterance(Author.PERSON, asked.strip(), span, parts)
    is_no_reply = span.outcome is Outcome.ERROR or span.tool_call_id or span.result_bytes is not None
    if _has_words(answered) and not (span.kind is SpanKind.OTHER and is_no_reply):
        yield Utterance(Author.AGENT, answered.strip(), span, parts)


def reconcile(utterances: Sequence[Utterance], known: Sequence[Told], roots: Collection[int]) -> list[Told]:
    """The known messages and the new, in the order said. A reply that has grown adds only what is new.

    `roots` are the observations, erased ones too, in which a hook may have echoed a reply.
    """
    told = list(known)
    # A model call's own words go before a hook's echo of them.
    for each in sorted(utterances, key=lambda u: u.author is Author.AGENT and u.span.kind in OPENING):
        alike = [message for message in told if message.author is each.author]
        own = [message for message in alike if not message.holders.isdisjoint(each.parts)]
        if each.author is Author.PERSON:
            held, rest = own, "" if own else each.text
        elif each.span.kind in OPENING:
            held, rest = _covering(each.text, alike[::-1])
        else:
            echoes = [message for message in alike if not message.holders.isdisjoint(roots)]
            held, rest = _covering(each.text, own + echoes)
        for message in held:
            message.sighted |= set(each.parts) - message.holders
        if rest:
            told.append(Told(each.author, rest, set(each.parts), source=each))
    return sorted(told, key=lambda message: message.source.at_ns if message.source else 0)


def _covering(text: str, messages: Sequence[Told]) -> tuple[list[Told], str]:
    """The messages that have these words between them, and what is left over."""
    held = []
    for message in messages:
        if not text or message.text is None:
            continue
        if compact(text) == compact(message.text) or _without(message.text, text) is not None:
            text = ""
        elif (rest := _without(text, message.text)) is not None:
            text = rest
        else:
            continue
        held.append(message)
    return held, text


def _without(text: str, passage: str) -> str | None:
    """None unless the passage stands in the text as whole lines."""
    lines = text.splitlines()
    filled = [(number, words) for number, line in enumerate(lines) if (words := compact(line))]
    sought = [words for line in passage.splitlines() if (words := compact(line))]
    for start, (first, words) in enumerate(filled):
        stretch = filled[start : start + len(sought)] if words == sought[0] else []
        if [words for _, words in stretch] == sought:
            rest = "\n".join(lines[:first] + lines[stretch[-1][0] + 1 :]).strip()
            return again if (again := _without(rest, passage)) is not None else rest
    return None


def turn_key(workspace_key: bytes, source: Utterance, text: str) -> str:
    words = keyed_id(workspace_key, "heard", f"{source.author}\0{text}")
    return long_id(source.span.trace_id, source.span.span_id, words)


def keyed_history(
    workspace_key: bytes, conversation: str, pieces: Sequence[Piece]
) -> Iterator[tuple[str, Author, str]]:
    """Each message of a model call with its key, which is the same in every call that repeats it."""
    repeats: Counter[str] = Counter()
    for piece in pieces:
        if (author := _AUTHORS.get(piece.voice)) and _has_words(piece.text):
            said = f"{conversation}\0{author}\0{compact(piece.text)}"
            repeats[said] += 1
            yield keyed_id(workspace_key, "heard", f"{said}\0{repeats[said]}"), author, piece.text.strip()
