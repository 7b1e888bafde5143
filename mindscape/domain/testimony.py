"""Glimpses and notes as a source hands them over, and how they become events."""

import re
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct

from mindscape.domain.errors import Refused
from mindscape.domain.events import OBSERVED, Event, stream_id
from mindscape.domain.glimpses import INPUT, OUTPUT, SpanGlimpsed
from mindscape.domain.instants import at_offset, from_micros
from mindscape.domain.masking import mask, may_hold_secret
from mindscape.domain.notes import NoteObserved
from mindscape.domain.spans import Outcome, SpanBody, SpanKind, SpanLabel, user_key
from mindscape.domain.text import MAX_NAME, nests_deeper, preview, storable, storable_value
from mindscape.domain.workspaces import keyed_id


class Testimony(Struct, omit_defaults=True, kw_only=True):
    origin: tuple[str, str, str]
    """The source, a group within it and an item within that: the same again changes nothing."""
    name: str = ""
    input: str | None = None
    output: str | None = None
    attributes: dict[str, Any] = {}
    utc_offset: int = 0


class Glimpse(Testimony, tag="glimpse", omit_defaults=True, kw_only=True):
    span: SpanGlimpsed
    summary: str | None = None
    """What lists show for a span without output."""
    message: str | None = None
    user: str | None = None
    project: str | None = None
    branch: str | None = None
    files: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()
    links: list[dict[str, Any]] = []


class Note(Testimony, tag="note", omit_defaults=True, kw_only=True):
    note: NoteObserved


_ENCODER = msgspec.json.Encoder()
_GLIMPSE_IDS = re.compile(r"[0-9a-f]{32}(?: [0-9a-f]{16}){2,12}")
_NOTE_IDS = re.compile(r"(?:[0-9a-f]{32})? (?:[0-9a-f]{16})?")
_NAMES = (
    *("service", "agent", "run_id", "thread", "environment"),
    *("provider", "model", "response_id", "tool", "tool_call_id"),
)
_names = attrgetter(*_NAMES)
_TEXTS = ("name", "input", "output", "attributes")
_GLIMPSE_TEXTS = (*_TEXTS, "summary", "message", "user", "project", "branch", "files", "commits", "links")
_MOST = 2**31 - 1
_LAST_NANOSECOND = 2**63 - 1
_MOST_CHANGES = 200


def observe(
    testimony: Glimpse | Note, actor: str, bound_agent: str | None, key: bytes, nesting: int
) -> Event[SpanGlimpsed | NoteObserved]:
    """Raises `Refused` for one that the log or a projection could not hold."""
    nested = [*testimony.attributes.values(), *getattr(testimony, "links", ())]
    if nested and nests_deeper(nested, nesting + 1):
        raise Refused(f"an attribute is nested more than {nesting} deep (MINDSCAPE_MAX_NESTING)")
    if abs(testimony.utc_offset) >= 24 * 3600:
        raise Refused("its UTC offset must be less than a day")
    testimony = _cleaned(testimony)
    attributes = dict(testimony.attributes)
    said = {INPUT: testimony.input, OUTPUT: testimony.output}
    attributes.update((name, text) for name, text in said.items() if text)
    body = SpanBody(
        testimony.name,
        attributes,
        input=INPUT if testimony.input else None,
        output=OUTPUT if testimony.output else None,
    )
    label = SpanLabel(testimony.name[:MAX_NAME], preview(testimony.input), preview(testimony.output))
    payload: SpanGlimpsed | NoteObserved
    if isinstance(testimony, Glimpse):
        body.links = testimony.links
        label = _label(testimony, label)
        payload = _keyed(_checked_span(testimony.span), label, bound_agent, key)
        at_ns = payload.start_ns
    else:
        payload = _checked_note(testimony.note)
        at_ns = payload.at_ns
    occurred = from_micros(at_ns // 1000)
    return Event(
        stream_id(*testimony.origin),
        OBSERVED,
        payload,
        at_offset(occurred, testimony.utc_offset) if testimony.utc_offset else occurred,
        actor,
        label=_ENCODER.encode(label).decode(),
        body=_ENCODER.encode(body).decode(),
    )


def _cleaned(testimony: Glimpse | Note) -> Glimpse | Note:
    """Storable, and masked before any preview cuts a secret out of its shape."""
    names = _GLIMPSE_TEXTS if isinstance(testimony, Glimpse) else _TEXTS
    texts = {name: value for name in names if (value := getattr(testimony, name))}
    try:
        encoded = _ENCODER.encode([testimony.origin, texts])
    except UnicodeError:
        encoded = None
    if encoded is None or b"\\u0000" in encoded:
        texts = storable_value(texts)
        testimony = msgspec.structs.replace(testimony, origin=storable_value(testimony.origin), **texts)
        encoded = _ENCODER.encode(texts)
    return msgspec.structs.replace(testimony, **mask(texts)) if may_hold_secret(encoded) else testimony


def _label(glimpse: Glimpse, label: SpanLabel) -> SpanLabel:
    return SpanLabel(
        label.name,
        label.input,
        label.output or preview(glimpse.summary),
        preview(glimpse.message),
        glimpse.user and glimpse.user[:MAX_NAME],
        glimpse.project and glimpse.project[: 4 * MAX_NAME],
        glimpse.branch and glimpse.branch[:MAX_NAME],
        tuple(path[: 4 * MAX_NAME] for path in glimpse.files[:_MOST_CHANGES]),
        tuple(commit[:MAX_NAME] for commit in glimpse.commits[:_MOST_CHANGES]),
    )


def _keyed(span: SpanGlimpsed, label: SpanLabel, bound_agent: str | None, key: bytes) -> SpanGlimpsed:
    aliases = span.aliases
    if span.kind in (SpanKind.PROMPT, SpanKind.COMMAND) and label.input:
        # A hook may have no id for a prompt, but it has the same words.
        aliases = (*aliases, keyed_id(key, "words", f"{span.run_id}\0{label.input}")[:16])
    return msgspec.structs.replace(
        span,
        agent=bound_agent or span.agent,
        user_key=user_key(key, label.user) if label.user else None,
        project_key=place_key(key, "project", label.project) if label.project else None,
        branch_key=place_key(key, "branch", label.branch) if label.branch else None,
        changes=span.changes or bool(label.files or label.commits),
        aliases=aliases,
        tool_results=(),
    )


@lru_cache(maxsize=256)
def place_key(workspace_key: bytes, kind: str, name: str) -> str:
    """The id of a project or a branch, whose names are content."""
    return keyed_id(workspace_key, kind, name)[:16]


def _checked_span(span: SpanGlimpsed) -> SpanGlimpsed:
    optional = [id for id in (span.parent_id, span.cause_id) if id is not None]
    ids = (span.trace_id, span.span_id, span.call, *optional, *span.aliases)
    if not _GLIMPSE_IDS.fullmatch(joined := " ".join(ids)) or joined.count(" ") >= len(ids):
        raise Refused("its trace id must be 32 lower-case hex digits, and its other ids 16")
    _check_times(span.start_ns, span.end_ns)
    amounts = (span.result_bytes or 0, *(msgspec.structs.astuple(span.tokens) if span.tokens else ()))
    if min(amounts) < 0 or max(amounts) > _MOST:
        raise Refused(f"its counts must be from 0 to {_MOST}")
    if span.tokens and span.tokens.cache_write_1h > span.tokens.cache_write:
        raise Refused("its one-hour cache writes must be part of its cache writes")
    end_ns = span.start_ns if span.outcome is Outcome.RUNNING else max(span.start_ns, span.end_ns)
    together = "".join(filter(None, _names(span)))
    names = (
        {} if span.service and len(together) <= MAX_NAME and together.isprintable() else _mended(span, _NAMES)
    )
    return msgspec.structs.replace(span, end_ns=end_ns, **names) if names or end_ns != span.end_ns else span


def _checked_note(note: NoteObserved) -> NoteObserved:
    if not _NOTE_IDS.fullmatch(f"{note.trace_id or ''} {note.span_id or ''}"):
        raise Refused("its trace id must be 32 lower-case hex digits, and its span id 16")
    _check_times(note.at_ns)
    return msgspec.structs.replace(note, **_mended(note, ("service", "run_id")))


def _check_times(*times: int) -> None:
    if min(times) < 0 or max(times) > _LAST_NANOSECOND:
        raise Refused("its times must lie between 1970 and 2262")


def _mended(payload: SpanGlimpsed | NoteObserved, fields: tuple[str, ...]) -> dict[str, str]:
    """Names are indexed, so they are kept short."""
    if not payload.service:
        raise Refused("it must name its service")
    return {
        field: storable(name[:MAX_NAME])
        for field in fields
        if (name := getattr(payload, field)) and (len(name) > MAX_NAME or not name.isprintable())
    }
