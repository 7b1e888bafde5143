"""What a model was handed or answered, taken apart, in whichever shape its producer recorded it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from mindscape.domain.spans import SpanBody
from mindscape.domain.text import nests_deeper, storable


class Voice(Enum):
    SYSTEM = auto()
    USER = auto()
    ASSISTANT = auto()
    THINKING = auto()
    TOOL_CALL = auto()
    TOOL_RESULT = auto()


class Piece(NamedTuple):
    voice: Voice
    text: str
    call_id: str | None = None
    tool: str | None = None

    @property
    def key(self) -> tuple[Voice, str]:
        """The same for each repetition, however it is spaced."""
        return self.voice, self.call_id or "".join(self.text.split())


_ROLES = {
    **dict.fromkeys(("system", "developer"), Voice.SYSTEM),
    **dict.fromkeys(("user", "human"), Voice.USER),
    **dict.fromkeys(("assistant", "ai", "model"), Voice.ASSISTANT),
    **dict.fromkeys(("tool", "function"), Voice.TOOL_RESULT),
}
_CALLS = ("tool_call", "tool-call", "tool_use", "function", "function_call")
_RESULTS = ("tool_call_response", "tool-result", "tool_result", "function_call_output")
_IDS = ("tool_call_id", "toolCallId", "tool_use_id", "call_id", "id")
_WHOLE_MESSAGES = ("gen_ai.input.messages", "gen_ai.output.messages")
_DEEPEST = 100
_FLAT = re.compile(r"(contents|tool_calls)\.(\d{1,9})\.(?:.*\.)?(\w+)")


def pieces_of(text: str | None, voice: Voice) -> list[Piece]:
    """`voice` is that of a plain text, and of messages that name no role."""
    if not text:
        return []
    value = _parsed(text)
    if isinstance(value, dict):
        value = _unwrapped(value)
    if isinstance(value, list) and value and all(map(_is_message, value)):
        messages = [_opened(message) for message in value]
        pieces = [piece for message in messages for piece in _pieces(message, voice)]
        # A model's structured answer may have a `role` or a `message` of its own.
        if pieces or any(str(message.get("role")) in _ROLES for message in messages):
            return pieces
    return [Piece(voice, text)]


def instructions_in(body: SpanBody) -> list[Piece]:
    parts = _parsed(body.attributes.get("gen_ai.system_instructions"))
    return list(_pieces({"parts": parts}, Voice.SYSTEM))


def logged_pieces(notes: Iterable[SpanBody], voice: Voice) -> list[Piece]:
    """A log record's note has the gist as its text, and the whole message among its attributes."""
    pieces = []
    for note in notes:
        whole = next(filter(note.attributes.get, _WHOLE_MESSAGES), None)
        speaker = _ROLES.get(str(note.attributes.get("role")), voice)
        message = _parsed(note.attributes.get("body", note.attributes.get("gen_ai.event.content")))
        pieces += (
            instructions_in(note)
            or pieces_of(note.text_of(whole), speaker)
            or (list(_pieces(_opened(message), speaker)) if isinstance(message, dict) else [])
            or pieces_of(note.text_of(note.input or note.output), speaker)
        )
    return pieces


def _parsed(value: Any) -> Any:
    if not isinstance(value, str) or not value.startswith(("[", "{")):
        return value
    try:
        parsed = json.loads(value)
    except (ValueError, RecursionError):
        return value
    return value if nests_deeper(parsed, _DEEPEST) else parsed


def _unwrapped(value: dict[str, Any]) -> Any:
    """A whole request or response, or one message."""
    if isinstance(value.get("prompt"), str):
        return [{"role": "user", "content": value["prompt"]}]
    return value.get("messages") or value.get("choices") or [value]


def _is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    known = value.keys() & {"role", "gen_ai.event.content", "toolCallId"}
    return bool(known or isinstance(_parsed(value.get("message")), dict) or _only_content(value))


def _only_content(value: dict[str, Any]) -> bool:
    """A span event or a log record leaves the role to its name."""
    return "content" in value and all(key == "content" or key.startswith("gen_ai.") for key in value)


def _opened(message: dict[str, Any]) -> dict[str, Any]:
    for key in ("gen_ai.event.content", "message"):
        if key in message:
            inner = _parsed(message[key])
            message = message | (inner if isinstance(inner, dict) else {"content": inner})
    if "toolCallId" in message and "role" not in message:
        return {"parts": [{"type": "tool-call"} | message]}
    return message


def _pieces(message: dict[str, Any], voice: Voice) -> Iterator[Piece]:
    voice = _ROLES.get(str(message.get("role")).lower(), voice)
    said: dict[Voice, list[str]] = {Voice.THINKING: [], voice: []}
    tools: dict[object, Piece] = {}
    for part in _parts(message):
        kind = part.get("type") or "text"
        if kind in _CALLS or kind in _RESULTS:
            piece = _tool_piece(part, Voice.TOOL_CALL if kind in _CALLS else Voice.TOOL_RESULT)
            tools[piece.key] = piece
        elif kind in ("thinking", "reasoning"):
            said[Voice.THINKING].append(_text(_first(part, "thinking", "text", "content")))
        elif kind in ("text", "input_text", "output_text"):
            said[voice].append(_text(_first(part, "text", "content")))
        else:
            said[voice].append(f"[{_text(kind)}]")
    for speaker, texts in said.items():
        if text := "\n\n".join(filter(None, texts)):
            own = _tool_piece(message, speaker) if speaker is Voice.TOOL_RESULT else Piece(speaker, "")
            yield own._replace(text=text)
    yield from tools.values()


def _parts(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    flat: dict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
    for key, value in message.items():
        if key in ("content", "parts", "tool_calls"):
            default = {"type": "tool_call"} if key == "tool_calls" else {}
            for part in value if isinstance(value, list) else [value]:
                yield default | part if isinstance(part, dict) else {"text": part}
        elif match := _FLAT.fullmatch(key):
            flat[match[1], int(match[2])][match[3]] = value
    for (name, _), part in sorted(flat.items(), key=lambda entry: entry[0]):
        yield part | {"type": "tool_call"} if name == "tool_calls" else part


def _tool_piece(part: dict[str, Any], voice: Voice) -> Piece:
    if isinstance(part.get("function"), dict):
        part = part | part["function"]
    fields = (
        ("arguments", "input", "args")
        if voice is Voice.TOOL_CALL
        else ("response", "result", "output", "content")
    )
    id, name = _text(_first(part, *_IDS)), _text(_first(part, "name", "toolName"))
    return Piece(voice, _text(_first(part, *fields)), id or None, name or None)


def _first(part: dict[str, Any], *keys: str) -> Any:
    return next((part[key] for key in keys if part.get(key) is not None), None)


def _text(value: Any) -> str:
    """Blocks of text are joined, and any other structure stays JSON."""
    blocks = value if isinstance(value, list) else [value]
    if blocks and all(isinstance(block, dict) and block.get("type") == "text" for block in blocks):
        value = "\n".join(str(_first(block, "text", "value", "content") or "") for block in blocks)
    return storable(
        value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    )
