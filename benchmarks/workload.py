"""Spans of about 1 KB in protobuf, shaped and ordered as an agent's exporter sends them."""

import json
import random
import time
from collections.abc import Iterator
from itertools import islice

from opentelemetry.proto.trace.v1.trace_pb2 import Span, TracesData

SPAN_BYTES = 1024
STEPS = 9
"""A trace is this many model and tool calls in turn, and then the agent's span above them."""

_MILLISECOND = 1_000_000
_MODELS = (("anthropic", "claude-sonnet-4-5"), ("openai", "gpt-4o"), ("anthropic", "claude-haiku-4-5"))


class _Writer:
    def __init__(self) -> None:
        self.random = random.Random(7)
        letters = "etaoinshrdlucmfwypvbgk"
        self._words = [
            "".join(self.random.choices(letters, k=self.random.randint(2, 9))) for _ in range(5000)
        ]

    def text(self, size: int) -> str:
        return " ".join(self.random.choices(self._words, k=size // 4 + 1))[:size]

    def message(self, role: str, size: int) -> str:
        return json.dumps([{"role": role, "parts": [{"type": "text", "content": self.text(size)}]}])


def _set(span: Span, attributes: dict[str, str | int]) -> None:
    for key, value in attributes.items():
        pair = span.attributes.add(key=key)
        if isinstance(value, int):
            pair.value.int_value = value
        else:
            pair.value.string_value = value


def _trace(writer: _Writer, number: int, start: int) -> Iterator[Span]:
    chance = writer.random
    trace_id, root_id = chance.randbytes(16), chance.randbytes(8)
    provider, model = _MODELS[number % len(_MODELS)]
    for step in range(STEPS + 1):
        is_root = step == STEPS
        span = Span(
            trace_id=trace_id,
            span_id=root_id if is_root else chance.randbytes(8),
            parent_span_id=b"" if is_root else root_id,
            start_time_unix_nano=start + (0 if is_root else (step * 100 + 1) * _MILLISECOND),
            end_time_unix_nano=start + (step * 100 + 90) * _MILLISECOND,
        )
        if is_root:
            # Only the root names the agent, so each of its children is attributed twice.
            span.name = "invoke_agent"
            _set(
                span,
                {"gen_ai.agent.name": f"agent-{number % 10}", "gen_ai.conversation.id": f"run-{number // 5}"},
            )
        elif step % 2:
            span.name = "execute_tool"
            _set(span, {"gen_ai.tool.name": f"tool-{step}", "gen_ai.tool.call.arguments": writer.text(200)})
        else:
            span.name = "chat"
            usage = {"input_tokens": chance.randint(2000, 9000), "output_tokens": chance.randint(10, 900)}
            usage["cache_read.input_tokens"] = 1500
            _set(span, {"gen_ai.provider.name": provider, "gen_ai.request.model": model})
            _set(span, {f"gen_ai.usage.{key}": value for key, value in usage.items()})
            _set(span, {"gen_ai.input.messages": writer.message("user", 300)})
        _set(span, {"gen_ai.operation.name": span.name})
        room = SPAN_BYTES - span.ByteSize()
        if span.name == "execute_tool":
            _set(span, {"gen_ai.tool.call.result": writer.text(room - 34)})
        else:
            _set(span, {"gen_ai.output.messages": writer.message("assistant", room - 100)})
        yield span


def batches(count: int, size: int) -> list[list[Span]]:
    writer, traces = _Writer(), count // (STEPS + 1) + 1
    first = time.time_ns() - (traces + 1) * 1000 * _MILLISECOND
    made = (span for n in range(traces) for span in _trace(writer, n, first + n * 1000 * _MILLISECOND))
    spans = list(islice(made, count))
    return [spans[start : start + size] for start in range(0, count, size)]


def export(batch: list[Span]) -> bytes:
    data = TracesData()
    resource = data.resource_spans.add()
    resource.resource.attributes.add(key="service.name").value.string_value = "benchmark"
    resource.scope_spans.add(spans=batch).scope.name = "benchmark"
    return data.SerializeToString()
