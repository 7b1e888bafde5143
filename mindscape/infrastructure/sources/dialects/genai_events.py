"""OpenTelemetry's GenAI events, as log records."""

from collections.abc import Iterator
from typing import Any

import msgspec

from mindscape.domain.glimpses import long_id, short_id
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.testimony import Note
from mindscape.infrastructure.sources.dialects.interpret import interpret
from mindscape.infrastructure.sources.dialects.messages import gist, structured
from mindscape.infrastructure.sources.otlp.wire import Attributes, BadSpan, WireRecord, WireSpan

_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_CHOICE = "gen_ai.choice"
_DETAILS = "gen_ai.client.inference.operation.details"
_MESSAGES = {
    "gen_ai.system_instructions": (NoteKind.INPUT, "system"),
    "gen_ai.input.messages": (NoteKind.INPUT, "user"),
    "gen_ai.output.messages": (NoteKind.OUTPUT, "assistant"),
}
_ERROR = 2


def read(record: WireRecord, id: str) -> Iterator[WireSpan | Note]:
    body = structured(record.body)
    # Some instrumentations put the conventions' attributes in the body.
    fields = record.attributes | {k: v for k, v in _fields(body).items() if k.startswith("gen_ai.")}
    has_span = any(record.trace_id) and any(record.span_id)
    call = _as_span(record, fields, id)
    told, _, _ = interpret(call)
    if told.tokens is not None and has_span:
        # Below its span, it counts in place of the usage that the span itself may report.
        same = told.response_id or (
            id if record.name == _DETAILS else str(msgspec.structs.astuple(told.tokens))
        )
        call.trace_id, call.parent_id = record.trace_id, record.span_id
        call.span_id = bytes.fromhex(short_id("otlp.log", record.span_id.hex(), same))
        call.attributes = {key: value for key, value in fields.items() if key not in _MESSAGES}
    is_call = told.tokens is not None or (record.name == _DETAILS and not has_span)
    if is_call:
        yield call
    where: tuple[str | None, str | None]
    if has_span:
        where = record.trace_id.hex(), record.span_id.hex()
    elif is_call and record.name == _DETAILS:
        return
    elif is_call or told.run_id:
        where = (told.trace_id, told.span_id) if is_call else (None, None)
    else:
        raise BadSpan("a GenAI event needs a span, a gen_ai.conversation.id or usage, to belong somewhere")
    for number, (kind, text, attributes) in enumerate(_notes(record, body, fields)):
        yield Note(
            origin=("otlp.log", where[0] or "", f"{id} {number}"),
            note=NoteObserved(kind, record.time_ns, told.service, told.run_id, *where),
            name=record.name,
            input=text if kind is NoteKind.INPUT else None,
            output=None if kind is NoteKind.INPUT else text,
            attributes=attributes,
        )


def _fields(value: Any) -> Attributes:
    return value if isinstance(value, dict) else {}


def _as_span(record: WireRecord, fields: Attributes, id: str) -> WireSpan:
    """The call that an event tells of, in a trace of its own."""
    response = fields.get("gen_ai.response.id")
    # Some local servers reuse the ids of their responses.
    usage = sorted(f"{key}={value}" for key, value in fields.items() if key.startswith("gen_ai.usage."))
    name, error = f"{response} {usage}" if response else id, fields.get("error.type")
    return WireSpan(
        bytes.fromhex(long_id("otlp.log", name)),
        bytes.fromhex(short_id("otlp.log", name)),
        b"",
        record.name,
        0,
        record.time_ns,
        record.time_ns,
        _ERROR if error and not any(record.span_id) else 0,
        str(error or ""),
        "",
        fields,
        [],
        [],
        record.resource,
        record.scope,
    )


def _notes(record: WireRecord, body: Any, fields: Attributes) -> Iterator[tuple[NoteKind, str, Attributes]]:
    """Each has what was said as its text, and the whole message among its attributes."""
    rest = {key: value for key, value in fields.items() if key not in _MESSAGES}
    if record.name in _ROLES or record.name == _CHOICE:
        role = _ROLES.get(record.name, "assistant")
        whole = structured(fields.get("gen_ai.event.content")) if body is None else body
        message = _fields(whole).get("message", whole)
        message = message if isinstance(message, dict) else {"content": message}
        text = gist([message | {"role": role}], role) if any(message.values()) else ""
        kind = NoteKind.OUTPUT if record.name == _CHOICE else NoteKind.INPUT
        yield kind, text, rest | {"role": role} | ({} if body is None else {"body": record.body})
    elif keys := [key for key in _MESSAGES if key in fields]:
        for key in keys:
            kind, role = _MESSAGES[key]
            messages = structured(fields[key])
            if role == "system":
                messages = [{"role": role, "parts": messages}]
            yield kind, gist(messages, role), rest | {key: fields[key]}
    else:
        yield NoteKind.RECORD, gist(body, "assistant"), fields
