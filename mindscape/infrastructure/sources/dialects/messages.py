"""Lists of chat messages, in the shapes that producers give them."""

from typing import Any

import msgspec

from mindscape.domain.spans import find_value
from mindscape.infrastructure.sources.otlp.json import parse_json
from mindscape.infrastructure.sources.otlp.wire import WireSpan

Message = dict[str, Any]

_RESULT_TYPES = ("tool_call_response", "tool-result", "tool_result")
_ID_KEYS = ("tool_call_id", "toolCallId", "tool_use_id", "id")


def structured(value: Any) -> Any:
    """The value that a JSON string holds; anything else as it is."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        try:
            return parse_json(value)
        except (ValueError, RecursionError):
            return value
    return value


def value_at(span: WireSpan, key: str, role: str) -> Any:
    """`role` is that of messages which name none, as those in span events do not."""
    if key in span.attributes:
        return structured(span.attributes[key])
    value = find_value(span.attributes, span.events, key)
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        return structured(value)
    return [_unflattened({"role": role} | _opened(fields)) for fields in value]


def _opened(fields: Message) -> Message:
    """An event may hold its message as JSON, and a choice holds its own under `message`."""
    for key in ("gen_ai.event.content", "message"):
        if key in fields:
            inner = structured(fields[key])
            fields = fields | (inner if isinstance(inner, dict) else {"content": inner})
    return fields


def _unflattened(fields: Message) -> Message:
    parts: list[Message] = [{"text": text} for key, text in fields.items() if key.endswith("content.text")]
    for key, value in fields.items():
        if key.startswith("tool_calls.") and key.endswith(".id"):
            stem = key.removesuffix("id")
            name = fields.get(f"{stem}function.name") or fields.get(f"{stem}name")
            parts.append({"type": "tool_call", "id": value, "name": name})
    return {**fields, "parts": parts} if parts else fields


def _messages(value: Any) -> list[Message]:
    if isinstance(value, dict):
        value = value.get("messages")
    return (
        [each for each in value if isinstance(each, dict) and "role" in each]
        if isinstance(value, list)
        else []
    )


def _parts(message: Message) -> list[Message]:
    parts: list[Message] = []
    for key in ("content", "parts", "tool_calls"):
        if (inner := message.get(key)) is None:
            continue
        if isinstance(inner, str):
            parts.append({"text": inner})
        elif isinstance(inner, list):
            parts += [part for part in inner if isinstance(part, dict)]
    return parts


def _said(message: Message) -> str:
    texts = []
    for part in _parts(message):
        if part.get("type", "text") == "text" and isinstance(
            text := part.get("text") or part.get("content"), str
        ):
            texts.append(text)
    return " ".join(texts)


def _tool_name(part: Message) -> str | None:
    function = part.get("function")
    name = part.get("name") or part.get("toolName") or (isinstance(function, dict) and function.get("name"))
    return name if isinstance(name, str) else None


def gist(value: Any, role: str) -> str:
    """What `role` said last, or else the value itself as text."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict) and isinstance(value.get("prompt"), str):
        return str(value["prompt"])
    for message in reversed(_messages(value)):
        if message["role"] == role:
            if said := _said(message):
                return said
            if role == "assistant" and (
                tools := [name for part in _parts(message) if (name := _tool_name(part))]
            ):
                return f"Calls {', '.join(tools)}"
    try:
        return "" if value is None else msgspec.json.encode(value).decode()
    except (UnicodeError, RecursionError):
        return ""


def fresh_tool_results(value: Any) -> dict[str, str | None]:
    """The ids and tools of the results after the model's last turn: earlier ones are only history."""
    ids: list[str] = []
    for message in reversed(_messages(value)):
        if message["role"] == "assistant":
            names = {_call_id(part): _tool_name(part) for part in _parts(message)}
            return {id: names.get(id) for id in reversed(ids)}
        results = [part for part in _parts(message) if part.get("type") in _RESULT_TYPES]
        if not results and message["role"] == "tool":
            results = [message]
        if results:
            ids.extend(id for result in results if (id := _call_id(result)))
    return dict.fromkeys(reversed(ids))


def _call_id(part: Message) -> str | None:
    return next((part[key] for key in _ID_KEYS if isinstance(part.get(key), str)), None)
