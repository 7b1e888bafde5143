"""Claude Code's own spans. They tell of calls that its other witnesses tell of too, so they are glimpses.

They are believed least: they do not name their turn, so the trace that another witness gives must stand.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from mindscape.domain.glimpses import SpanGlimpsed, Witness, short_id
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.spans import Outcome, SpanKind, SpanObserved, Tokens
from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.dialects.interpret import interpret
from mindscape.infrastructure.sources.dialects.reading import count
from mindscape.infrastructure.sources.otlp.wire import Attributes, WireSpan
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.infrastructure.sources.transcripts.claude_code.prompts import Said, classify
from mindscape.infrastructure.sources.transcripts.reading import as_text, text_in

PREFIX = "claude_code."

_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")
_SLACK_NS = 2 * 10**9
_COUNTS = ("input_tokens", "cache_read_tokens", "cache_creation_tokens", "output_tokens")


def opening(prompt: str) -> tuple[SpanKind, str]:
    """The kind of turn that a prompt opens, and its words. Outside a transcript, a command has no tags."""
    said, words = classify(prompt)
    if said is Said.COMMAND or (said is Said.PROMPT and _COMMAND.match(words)):
        return SpanKind.COMMAND, words
    return SpanKind.PROMPT if said in (Said.PROMPT, Said.NOTHING) else SpanKind.STEP, words


def title(kind: SpanKind, words: str) -> str:
    """A turn's name, as its transcript will give it."""
    if kind is SpanKind.COMMAND:
        return words.split()[0] if words.startswith("/") else "Command"
    return "Prompt" if kind is SpanKind.PROMPT else "Task notification" if words else "Continued"


def disclosed(attributes: Attributes, *keys: str) -> str | None:
    """The first of these texts that was not held back."""
    texts = (as_text(attributes.get(key)) for key in keys)
    return next((text for text in texts if text and text != "<REDACTED>"), None)


def tokens_in(attributes: Attributes) -> Tokens | None:
    """Its input leaves the cache out."""
    counts = [count(attributes.get(key)) or 0 for key in _COUNTS]
    return Tokens(*counts) if any(counts) else None


def has_failed(attributes: Attributes) -> bool:
    return attributes.get("success") in (False, "false") or attributes.get("decision") == "reject"


def span_alias(trace_id: bytes, span_id: bytes) -> str:
    """A prompt's log record names the span of its turn."""
    return short_id(ids.SERVICE, "span", trace_id.hex(), span_id.hex())


def likeness(span: SpanObserved) -> list[str]:
    """Aliases for a call that comes without an id, or that the transcript will have none for."""
    if span.run_id is None:
        return []
    if span.kind is SpanKind.TOOL:
        return [] if span.tool_call_id else _moments(f"{span.run_id}/tool/{span.tool}", span.end_ns)
    if span.outcome is Outcome.ERROR:
        return _moments(f"{span.run_id}/failure", span.end_ns)
    if span.tokens is None or span.response_id:
        return []
    counts = (span.tokens.input, span.tokens.cache_read, span.tokens.cache_write)
    return [short_id(ids.SERVICE, "usage", span.run_id, *map(str, counts))]


def _moments(run: str, at_ns: int) -> list[str]:
    """Another witness may have seen it a little before or after."""
    return sorted({ids.moment_alias(run, at_ns + slack) for slack in (-_SLACK_NS, _SLACK_NS)})


def read_spans(spans: Sequence[WireSpan]) -> Iterator[Glimpse | Note]:
    # A tool's span never fails. The span of its execution or of its permission does, and ends with it.
    failures = {
        (span.trace_id, span.parent_id): disclosed(span.attributes, "error") or span.message or "It failed."
        for span in spans
        if span.name.startswith(f"{PREFIX}tool.") and has_failed(span.attributes)
    }
    for span in spans:
        yield _read(span, failures.get((span.trace_id, span.span_id)))


def _read(span: WireSpan, failure: str | None) -> Glimpse | Note:
    whole, label, _ = interpret(span)
    attributes, call = span.attributes, span_alias(span.trace_id, span.span_id)
    said: dict[str, Any] = {
        "origin": ("otlp.span", whole.trace_id, whole.span_id),
        "name": span.name,
        "attributes": attributes | {event["name"]: event["attributes"] for event in span.events},
    }
    own: dict[str, Any]
    match span.name.removeprefix(PREFIX):
        case "interaction":
            kind, said["input"] = opening(disclosed(attributes, "user_prompt") or "")
            aliases = [call, *_moments(whole.run_id, whole.start_ns)] if whole.run_id else [call]
            if turn := text_in(attributes, "prompt.id"):
                aliases.append(ids.root_of(turn))
            own = {"kind": kind, "aliases": tuple(aliases)}
        case "llm_request":
            request = text_in(attributes, "request_id") or whole.response_id
            call = ids.request_alias(request) if request else call
            own = {
                "kind": SpanKind.LLM,
                "aliases": (call,) if request else (),
                "tokens": tokens_in(attributes) or whole.tokens,
            }
            own |= {"provider": ids.PROVIDER, "model": text_in(attributes, "model") or whole.model}
            own["response_id"] = request
        case "tool":
            use = text_in(attributes, "tool_use_id") or whole.tool_call_id
            call = ids.tool_call(use) if use else call
            own = {
                "kind": SpanKind.TOOL,
                "tool": text_in(attributes, "tool_name") or "tool",
                "tool_call_id": use,
            }
            own["outcome"] = Outcome.ERROR if failure else whole.outcome
            said["input"] = disclosed(attributes, "tool_input", "full_command", "file_path")
        case _:
            # As a span it would be left behind, alone in this trace, once its parent has joined another.
            note = NoteObserved(
                NoteKind.RECORD, whole.start_ns, ids.SERVICE, whole.run_id, whole.trace_id, whole.parent_id
            )
            return Note(note=note, **said)
    fields: dict[str, Any] = msgspec.structs.asdict(whole) | own | {"service": ids.SERVICE}
    glimpsed = SpanGlimpsed(**fields, call=call, witness=Witness.LOG)
    glimpsed = msgspec.structs.replace(glimpsed, aliases=(*glimpsed.aliases, *likeness(glimpsed)))
    return Glimpse(span=glimpsed, message=failure or label.message, user=label.user, links=span.links, **said)
