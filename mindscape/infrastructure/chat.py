"""Streamed steps of a model by Anthropic's SDK, which reads its own variables for the key and the address."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from mindscape.application.clock import now
from mindscape.application.language import NoAnswer
from mindscape.application.talk.ports import Heard, Prompt, Spoken, Stop, ToolCall, ToolSpec
from mindscape.domain.language import ModelCall
from mindscape.infrastructure.language import NO_KEY, explained, output_config, schema_of, tokens_of

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic
    from anthropic.types import Message

_CACHED = {"cache_control": {"type": "ephemeral"}}
_BROKEN = "The language model's answer broke off."
_STOPS = {
    "tool_use": Stop.TOOLS,
    "refusal": Stop.REFUSED,
    "max_tokens": Stop.TOO_LONG,
    "model_context_window_exceeded": Stop.TOO_LONG,
}


class Line:
    """The one client of a process. The SDK takes a second to load, which no request should wait for."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._client: AsyncAnthropic | None = None
        self._in_turn = asyncio.Lock()

    async def warm(self) -> "AsyncAnthropic":
        async with self._in_turn:
            self._client = self._client or await asyncio.to_thread(self._open)
            return self._client

    def _open(self) -> "AsyncAnthropic":
        import anthropic

        # Its own spans would record each call a second time.
        client = anthropic.AsyncAnthropic(timeout=self.seconds, max_retries=2, open_telemetry=False)
        client.messages  # noqa: B018
        return client

    async def aclose(self) -> None:
        if self._client:
            await self._client.close()


class AnthropicChat:
    def __init__(self, line: Line, name: str, variable: str) -> None:
        self._line, self.name, self._variable = line, name, variable

    async def step(
        self, prompt: Prompt, hear: Callable[[str], None], called: Callable[[ModelCall], None]
    ) -> Spoken:
        client = await self._line.warm()
        if not (client.api_key or client.auth_token or client.credentials):
            raise NoAnswer(NO_KEY)
        began = now()
        call, failure = ModelCall("anthropic", self.name, began, began), "It was stopped."
        message: Message | None = None
        try:
            async with client.messages.stream(model=self.name, **_request(prompt)) as stream:
                async for event in stream:
                    message = stream.current_message_snapshot
                    if event.type == "text" and event.text:
                        hear(event.text)
            if message is None or message.stop_reason is None:
                raise NoAnswer(_BROKEN)
            spoken = _spoken(message)
            failure = "The language model refused." if spoken.stop is Stop.REFUSED else ""
            return spoken
        except Exception as error:
            has_begun = message is not None or isinstance(error, NoAnswer) or _status(error) == 200
            failure = _BROKEN if has_begun else explained(error, self._line.seconds, self._variable)
            raise NoAnswer(failure) from None
        finally:
            tokens = None if message is None else tokens_of(message)
            called(replace(call, ended_at=max(began, now()), tokens=tokens, failure=failure or None))


def _status(error: Exception) -> int | None:
    return getattr(error, "status_code", None)


def _request(prompt: Prompt) -> dict[str, Any]:
    """It may be cached up to the instructions, the history, and the last step."""
    request: dict[str, Any] = {
        "max_tokens": prompt.most_tokens,
        "system": [{"type": "text", "text": prompt.instructions, **_CACHED}],
        "messages": [*_messages(prompt.history, True), *_messages(prompt.turn, len(prompt.turn) > 1)],
    }
    if prompt.tools:
        request["tools"] = [_tool(tool) for tool in prompt.tools]
        request["tool_choice"] = {"type": "auto" if prompt.may_call else "none"}
    if prompt.shape:
        request["output_config"] = output_config(prompt.shape)
    return request


@cache
def _tool(tool: ToolSpec) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "input_schema": schema_of(tool.arguments)}


def _messages(steps: Sequence[Heard | Spoken], cached: bool) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [
        {"role": "user" if isinstance(step, Heard) else "assistant", "content": _blocks(step)}
        for step in steps
    ]
    if cached and messages:
        messages[-1]["content"][-1] |= _CACHED
    return messages


def _blocks(step: Heard | Spoken) -> list[dict[str, Any]]:
    if isinstance(step, Spoken):
        return list(step.blocks or [{"type": "text", "text": step.text}])
    results = [
        {"type": "tool_result", "tool_use_id": each.id, "content": each.text, "is_error": each.failed}
        for each in step.results
    ]
    return [*results, *({"type": "text", "text": text} for text in step.texts)]


def _spoken(message: "Message") -> Spoken:
    text = "".join(block.text for block in message.content if block.type == "text")
    calls = [ToolCall(it.id, it.name, it.input) for it in message.content if it.type == "tool_use"]
    blocks = [_echo(block) for block in message.content if block.type != "text" or block.text.strip()]
    return Spoken(text, calls, _STOPS.get(message.stop_reason or "", Stop.DONE), blocks)


def _echo(block: Any) -> dict[str, Any]:
    """The SDK adds fields of its own to what it streams, which the API would refuse."""
    if block.type == "text":
        return {"type": "text", "text": block.text}
    if block.type == "tool_use":
        return {"type": "tool_use", "id": block.id, "name": block.name, "input": block.input}
    echoed: dict[str, Any] = block.model_dump(exclude_none=True)
    return echoed
