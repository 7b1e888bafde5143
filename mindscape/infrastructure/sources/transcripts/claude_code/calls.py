"""Model calls and tool calls, from the lines of assistants and the results in those of users."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from mindscape.domain.glimpses import THINKING
from mindscape.domain.spans import Outcome, SpanKind, Tokens
from mindscape.domain.testimony import Glimpse
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.infrastructure.sources.transcripts.claude_code.tools import (
    content_text,
    files_written,
    may_commit,
)
from mindscape.infrastructure.sources.transcripts.reading import (
    Record,
    as_text,
    commits_in,
    count_in,
    object_in,
    size_of,
    text_in,
)
from mindscape.infrastructure.sources.transcripts.threads import Origin, Thread

T = TypeVar("T")

_REMEMBERED = 20_000
_WITHHELD = "REDACTED"
"""Entire's copies put this in the place of whatever looks like a secret, ids among it."""


@dataclass(frozen=True, slots=True)
class _Use:
    thread: Thread
    start_ns: int
    tool: str
    files: tuple[str, ...]
    may_commit: bool


def blocks_of(message: Record) -> list[Record]:
    content = message.get("content")
    if isinstance(content, list):
        return [block if isinstance(block, dict) else {"type": "text", "text": block} for block in content]
    return [{"type": "text", "text": content}] if content else []


def _id_in(record: Record, key: str) -> str | None:
    id = text_in(record, key)
    return None if id is None or _WITHHELD in id else id


def _tokens(usage: Record) -> Tokens | None:
    if not usage:
        return None
    written = count_in(usage, "cache_creation_input_tokens")
    return Tokens(
        count_in(usage, "input_tokens"),
        count_in(usage, "cache_read_input_tokens"),
        written,
        count_in(usage, "output_tokens"),
        min(written, count_in(object_in(usage, "cache_creation"), "ephemeral_1h_input_tokens")),
    )


def _remember(memory: dict[str, T], key: str, value: T) -> T:
    if len(memory) > _REMEMBERED:
        for old in list(memory)[: _REMEMBERED // 2]:
            del memory[old]
    return memory.setdefault(key, value)


class Calls:
    def __init__(self) -> None:
        self._messages: dict[str, tuple[Thread, int]] = {}
        self._uses: dict[str, _Use] = {}

    def reply(self, record: Record, line: Origin, at_ns: int, thread: Thread) -> Iterator[Glimpse]:
        """One of a message's lines. The call began when the thread's line before its first was written."""
        message, request = object_in(record, "message"), _id_in(record, "requestId")
        id, usage = _id_in(message, "id") or request or line[2], object_in(message, "usage")
        tokens, blocks, call = _tokens(usage), blocks_of(message), ids.message_call(id)
        thread, start_ns = _remember(self._messages, id, (thread, min(thread.last_ns, at_ns)))
        uses = [block for block in blocks if block.get("type") == "tool_use"]
        others = [
            b for b in blocks if b.get("type") not in ("text", "thinking", "redacted_thinking", "tool_use")
        ]
        attributes = {
            THINKING: "\n\n".join(filter(None, (text_in(block, "thinking") for block in blocks))),
            "blocks": content_text(others),
            "stop_reason": text_in(message, "stop_reason"),
            "request_id": request,
            "speed": text_in(usage, "speed"),
        }
        model = text_in(message, "model")
        yield thread.below(
            line,
            SpanKind.LLM,
            call,
            start_ns,
            at_ns,
            name=model or "Model call",
            output=content_text([block for block in blocks if block.get("type") == "text"]),
            summary=(uses and f"Calls {', '.join(text_in(use, 'name') or 'a tool' for use in uses)}") or None,
            attributes={key: value for key, value in attributes.items() if value},
            aliases=(ids.request_alias(request),) if request else (),
            provider=ids.PROVIDER,
            model=model,
            response_id=id,
            tokens=tokens,
        )
        iterations = usage.get("iterations")
        for number, extra in enumerate(iterations if isinstance(iterations, list) else ()):
            if text_in(extra, "type") == "advisor_message":
                yield thread.below(
                    _part(line, f"advisor/{number}"),
                    SpanKind.LLM,
                    ids.message_call(f"{id}/advisor/{number}"),
                    start_ns,
                    at_ns,
                    name="Advisor",
                    cause_id=call,
                    provider=ids.PROVIDER,
                    model=text_in(extra, "model"),
                    tokens=_tokens(extra),
                )
        for number, use in enumerate(uses):
            yield self._use(use, _part(line, str(number)), at_ns, thread, call)

    def _use(self, block: Record, origin: Origin, at_ns: int, thread: Thread, cause: str) -> Glimpse:
        id, tool, given = _id_in(block, "id"), text_in(block, "name") or "unknown", block.get("input")
        if id is not None:
            use = _Use(thread, at_ns, tool, files_written(tool, given), may_commit(tool, given))
            _remember(self._uses, id, use)
        return thread.below(
            origin,
            SpanKind.TOOL,
            ids.tool_call(id or origin[2]),
            at_ns,
            None if id else at_ns,
            name=tool,
            input=as_text(given),
            tool=tool,
            tool_call_id=id,
            cause_id=cause,
        )

    def result(self, block: Record, line: Origin, number: int, at_ns: int, thread: Thread) -> Glimpse:
        id, origin = _id_in(block, "tool_use_id"), _part(line, str(number))
        text, failed = content_text(block.get("content")), block.get("is_error") is True
        seen: dict[str, Any] = {
            "output": text,
            "outcome": Outcome.ERROR if failed else Outcome.OK,
            "message": text[:1000] if failed else None,
            "result_bytes": size_of(text),
            "tool_call_id": id,
        }
        call = ids.tool_call(id or origin[2])
        if (use := self._uses.get(id or "")) is None:
            # Its call may stand in another file, which is then believed first.
            return thread.below(
                origin, SpanKind.OTHER, call, at_ns, at_ns, name="Tool result", copy=True, **seen
            )
        files, commits = () if failed else use.files, commits_in(text) if use.may_commit else ()
        return use.thread.below(
            origin,
            SpanKind.TOOL,
            call,
            use.start_ns,
            at_ns,
            tool=use.tool,
            files=files,
            commits=commits,
            **seen,
        )


def _part(line: Origin, part: str) -> Origin:
    return line[0], line[1], f"{line[2]}/{part}"
