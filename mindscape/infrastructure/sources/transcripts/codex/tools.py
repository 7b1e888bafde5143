"""Tool calls. Codex has no flag for failure, so it is read from exit codes and from failed patches."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from mindscape.domain.glimpses import short_id
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Glimpse
from mindscape.infrastructure.sources.transcripts.reading import Record, as_text, commits_in, size_of, text_in
from mindscape.infrastructure.sources.transcripts.threads import Origin, Thread

_ANSWERED = ("function_call", "custom_tool_call", "local_shell_call", "tool_search_call")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})", re.MULTILINE)
_PATCHED = re.compile(r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)(?:\\n|$)", re.MULTILINE)
_REMEMBERED = 20_000


@dataclass(slots=True)
class _Use:
    key: str
    thread: Thread
    start_ns: int
    tool: str
    files: tuple[str, ...]
    failed: bool = False
    answered: bool = False


def text_of(content: Any) -> str:
    """The data of images is not kept."""
    if not isinstance(content, list):
        return as_text(content) or ""
    return "\n".join(
        "[image]" if "image" in (text_in(part, "type") or "").lower() else text_in(part, "text") or ""
        for part in content
    )


def tool_of(item: Record) -> str:
    name, namespace = text_in(item, "name") or item["type"].removesuffix("_call"), text_in(item, "namespace")
    return f"{namespace.rstrip('_')}__{name}" if namespace and namespace.startswith("mcp") else name


class Tools:
    def __init__(self, source: str, thread_id: str) -> None:
        self._group = (source, thread_id)
        self._uses: dict[str, _Use] = {}

    def call(self, item: Record, fallback_id: str, at_ns: int, thread: Thread, cause: str) -> Glimpse:
        id, tool = text_in(item, "call_id"), tool_of(item)
        given = as_text(item.get("arguments") or item.get("input") or item.get("action"))
        answered = id is not None and item["type"] in _ANSWERED
        # Some local models number their calls anew in each turn.
        key = fallback_id if id is None or id in self._uses else id
        if id is not None:
            if len(self._uses) > _REMEMBERED:
                del self._uses[next(iter(self._uses))]
            files = _PATCHED.findall(given) if given and "*** Begin Patch" in given else []
            self._uses[id] = _Use(key, thread, at_ns, tool, tuple(dict.fromkeys(files)))
        return thread.below(
            self._origin(key, "call"),
            SpanKind.TOOL,
            short_id(*self._group, "tool", key),
            at_ns,
            None if answered else at_ns,
            name=tool,
            input=given,
            tool=tool,
            tool_call_id=id,
            cause_id=cause,
            outcome=Outcome.ERROR if item.get("status") == "failed" else Outcome.OK,
        )

    def output(self, item: Record, at_ns: int) -> Iterator[Glimpse]:
        id = text_in(item, "call_id") or ""
        if use := self._uses.get(id):
            text, code = _unwrapped(item.get("output", item.get("tools")))
            use.failed = (
                use.failed or bool(code) or text.startswith(("apply_patch verification failed", "aborted"))
            )
            use.answered = True
            yield self._ended("output", use, at_ns, output=text, result_bytes=size_of(text))

    def end(self, event: Record, at_ns: int) -> Iterator[Glimpse]:
        """An event that ends a command or a patch. It may come before the output, or after."""
        id, result = text_in(event, "call_id") or "", event.get("result")
        failed = (
            event.get("exit_code")
            or event.get("success") is False
            or (isinstance(result, dict) and "Err" in result)
        )
        if failed and (use := self._uses.get(id)) and not use.failed:
            use.failed = True
            if use.answered:
                yield self._ended("end", use, at_ns)

    def _ended(self, part: str, use: _Use, at_ns: int, **seen: Any) -> Glimpse:
        return use.thread.below(
            self._origin(use.key, part),
            SpanKind.TOOL,
            short_id(*self._group, "tool", use.key),
            use.start_ns,
            at_ns,
            tool=use.tool,
            outcome=Outcome.ERROR if use.failed else Outcome.OK,
            message=seen.get("output", "")[:1000] if use.failed else None,
            files=() if use.failed else use.files,
            # A commit's output may come with any later poll of its shell.
            commits=commits_in(text) if " changed" in (text := seen.get("output", "")) else (),
            **seen,
        )

    def _origin(self, id: str, part: str) -> Origin:
        return *self._group, f"tool/{id}/{part}"


def _unwrapped(output: Any) -> tuple[str, int | None]:
    text = text_of(output)
    if text.startswith('{"output"'):
        with suppress(ValueError, LookupError, TypeError):
            wrapped = msgspec.json.decode(text)
            return text_of(wrapped["output"]), wrapped["metadata"]["exit_code"]
    found = _EXIT.search(text.partition("\nOutput:")[0])
    return text, (found and int(found[1])) or None
