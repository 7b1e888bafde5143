import json

import pytest

from mindscape.domain.spans import Tokens
from mindscape.infrastructure.sources.otlp.export import read_export
from tests.support.otlp import export, key_values, span

CASES = {
    "GenAI, current": (
        {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": "openai",
            "gen_ai.request.model": "gpt-4o",
            "gen_ai.response.model": "gpt-4o-2024-08-06",
            "gen_ai.usage.input_tokens": 30,
            "gen_ai.usage.output_tokens": 9,
            "gen_ai.usage.cache_write.input_tokens": 20,
            "gen_ai.usage.reasoning.output_tokens": 4,
            "gen_ai.conversation.id": "c",
            "gen_ai.input.messages": [
                {"role": "user", "parts": [{"type": "text", "content": "Hello\n there"}]}
            ],
            "gen_ai.output.messages": '[{"role":"assistant","parts":[{"type":"tool_call","name":"wave"}]}]',
        },
        {"kind": "llm", "model": "gpt-4o-2024-08-06", "run_id": "c", "tokens": Tokens(10, 0, 20, 9, 0, 4)},
        {"input": "Hello there", "output": "Calls wave"},
    ),
    "GenAI, old": (
        {
            "gen_ai.system": "openai",
            "gen_ai.request.model": "gpt-4o",
            "gen_ai.usage.prompt_tokens": "30",
            "gen_ai.usage.completion_tokens": 9.0,
            "gen_ai.prompt": "Hello",
            "gen_ai.completion": "Hi",
        },
        {"kind": "llm", "provider": "openai", "tokens": Tokens(30, 0, 0, 9)},
        {"input": "Hello", "output": "Hi"},
    ),
    "OpenInference call": (
        {
            "openinference.span.kind": "LLM",
            "llm.model_name": "m",
            "llm.token_count.prompt": 30,
            "llm.token_count.prompt_details.cache_read": 25,
            "llm.input_messages.0.message.role": "user",
            "llm.input_messages.0.message.contents.0.message_content.text": "Hello",
            "session.id": 7,
            "user.id": "ann",
        },
        {"kind": "llm", "model": "m", "run_id": "7", "tokens": Tokens(5, 25)},
        {"input": "Hello", "user": "ann"},
    ),
    "OpenInference tool": (
        {"openinference.span.kind": "TOOL", "tool.name": "search", "input.value": "tides"},
        {"kind": "tool", "tool": "search", "tokens": None},
        {"input": "tides"},
    ),
    "OpenLLMetry call": (
        {
            "llm.request.type": "chat",
            "gen_ai.usage.prompt_tokens": 30,
            "gen_ai.usage.cache_read_input_tokens": 25,
            "gen_ai.prompt.0.role": "user",
            "gen_ai.prompt.0.content": "Hello",
            "gen_ai.completion.0.role": "assistant",
            "gen_ai.completion.0.content": "Hi",
            "traceloop.association.properties.session_id": "c",
        },
        {"kind": "llm", "run_id": "c", "tokens": Tokens(5, 25)},
        {"input": "Hello", "output": "Hi"},
    ),
    "OpenLLMetry agent": (
        {"traceloop.span.kind": "agent", "traceloop.entity.name": "ada"},
        {"kind": "agent", "agent": "ada", "tool": None},
        {},
    ),
    "Vercel call": (
        {
            "ai.operationId": "ai.streamText.doStream",
            "ai.model.provider": "openai.chat",
            "ai.model.id": "gpt-4o",
            "ai.usage.inputTokens": 30,
            "ai.usage.cachedInputTokens": 25,
            "ai.telemetry.functionId": "ada",
            "ai.response.text": "Hi",
        },
        {"kind": "llm", "agent": "ada", "tokens": Tokens(5, 25)},
        {"output": "Hi"},
    ),
    "Vercel tool": (
        {"ai.operationId": "ai.toolCall", "ai.toolCall.name": "search", "ai.toolCall.id": "c1"},
        {"kind": "tool", "tool": "search", "tool_call_id": "c1"},
        {},
    ),
    "none of them": (
        {"db.system": "postgresql", "model": "T", "input_tokens": 3},
        {"kind": "other", "model": None, "tokens": None},
        {"input": None},
    ),
}


def read(*spans):
    return read_export(json.dumps(export(*spans)).encode(), is_json=True, nesting=64).spans


@pytest.mark.parametrize(("attributes", "payload", "label"), CASES.values(), ids=CASES)
def test_each_dialect_is_understood_and_its_attributes_kept(attributes, payload, label):
    [found] = read(span(1, attributes))
    assert {name: getattr(found.payload, name) for name in payload} == payload
    assert {name: getattr(found.label, name) for name in label} == label
    assert json.loads(found.body)["attributes"] == attributes


@pytest.mark.parametrize(
    "events",
    [
        {
            "gen_ai.content.prompt": {"gen_ai.prompt": '[{"role": "user", "content": "Hello"}]'},
            "gen_ai.content.completion": {"gen_ai.completion": "Hi"},
        },
        {"gen_ai.user.message": {"content": "Hello"}, "gen_ai.choice": {"message": '{"content": "Hi"}'}},
        {
            "gen_ai.user.message": {"gen_ai.event.content": '{"content": "Hello"}'},
            "gen_ai.choice": {"gen_ai.event.content": '{"message": {"content": "Hi"}}'},
        },
    ],
)
def test_messages_in_span_events_are_the_input_and_output(tenant, events):
    sent = [{"name": name, "attributes": key_values(attributes)} for name, attributes in events.items()]
    tenant.send(span(1, {"gen_ai.request.model": "m"}, events=sent))
    [found] = tenant.spans("inputPreview outputPreview input output")
    assert (found["inputPreview"], found["outputPreview"]) == ("Hello", "Hi")
    assert "Hello" in found["input"]
    assert "Hi" in found["output"]


def test_flattened_messages_are_given_as_a_list(tenant):
    tenant.send(
        span(1, {"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": "Hi"})
    )
    assert json.loads(tenant.spans("input")[0]["input"]) == [{"role": "user", "content": "Hi"}]


def test_a_turn_of_claude_code_is_a_prompt(tenant):
    tenant.send(span(1, {"user_prompt": "Fix it"}, name="claude_code.interaction"))
    assert tenant.usage()["prompts"] == 1


@pytest.mark.parametrize(
    "messages",
    [
        '[{"role": "user", "parts": 5}]',
        '[{"role": [], "content": {}}]',
        "[[[",
        '{"messages": 3}',
        "[" * 5000,
        '[{"role": "tool", "tool_call_id": "\\u0000\\ud800"}]',
        '[{"role": "user", "content": "\\ud800\\u0000"}]',
    ],
    ids=range(7),
)
def test_messages_of_any_shape_leave_the_span_whole(tenant, messages):
    tenant.send(span(1, {"gen_ai.operation.name": "chat", "gen_ai.input.messages": messages}))
    assert tenant.spans("input") == [{"input": messages}]
