import json
from datetime import UTC, datetime
from itertools import permutations

import pytest

from tests.support.otlp import (
    SONNET,
    agent,
    chat,
    conversation,
    export,
    handed_result,
    instant,
    seconds_to,
    span,
    tool,
    trace_id,
)


def pick(usage, *names):
    return tuple(usage[name] for name in names)


def buckets(usage):
    return pick(usage, "inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens")


def groups(tenant, by, field, arguments=""):
    found = tenant.mind(f"usageBy(by: {by} {arguments}) {{ key usage {{ {field} }} }}")["usageBy"]
    return [(group["key"], group["usage"][field]) for group in found]


def test_input_that_includes_the_cache_is_split_and_each_bucket_priced_once(tenant):
    tenant.send(span(1, chat(9000, 100, read=8000, write=990)))
    usage = tenant.usage()
    assert buckets(usage) == (10, 8000, 990, 100)
    assert usage["costUsd"] == "0.0076425"  # 10 * 3 + 8000 * 0.30 + 990 * 3.75 + 100 * 15, per million


def test_nothing_is_subtracted_for_a_producer_whose_input_leaves_the_cache_out(tenant):
    reported = {"input_tokens": 9000, "cache_read_input_tokens": 800, "cache_creation_input_tokens": 100}
    reported["cache_creation"] = {"ephemeral_1h_input_tokens": 100}
    vercel = {
        "ai.operationId": "ai.generateText.doGenerate",
        "ai.model.provider": "anthropic.messages",
        "ai.model.id": SONNET,
        "ai.usage.promptTokens": 9000,
        "ai.response.providerMetadata": json.dumps({"anthropic": {"usage": reported}}),
    }
    claude_code = {
        "model": SONNET,
        "input_tokens": 9000,
        "cache_read_tokens": 800,
        "cache_creation_tokens": 100,
    }
    tenant.send(span(1, vercel), scope="ai")
    tenant.send(span(1, claude_code, trace=2, name="claude_code.llm_request"))
    tenant.send(span(1, chat(20, read=800, write=100), trace=3))
    found = [tenant.usage(f'traceId: "{trace_id(number)}"') for number in (1, 2, 3)]
    assert [buckets(usage) for usage in found] == [
        (9000, 800, 100, 0),
        (9000, 800, 100, 0),
        (20, 800, 100, 0),
    ]
    assert [usage["costUsd"] for usage in found[:2]] == ["0.02784", "0.027615"]  # One-hour writes cost more.


def test_repeated_sums_and_calls_traced_twice_count_once_in_any_order_of_arrival(tenant):
    parts = [
        (1, chat(300, 30) | agent("ada"), None),
        (2, chat(100, 10), 1),
        (3, chat(100, 10), 2),
        (4, chat(200, 20), 1),
    ]
    for trace, order in enumerate(permutations(parts), 1):
        for number, attributes, parent in order:
            tenant.post(export(span(number, attributes, parent=parent, trace=trace)))
    tenant.settle()
    traces = tenant.mind("traces { nodes { usage { llmCalls inputTokens outputTokens costUsd } } }")["traces"]
    once = {"llmCalls": 2, "inputTokens": 300, "outputTokens": 30, "costUsd": "0.00135"}
    assert traces["nodes"] == [{"usage": once}] * 24
    assert groups(tenant, "AGENT", "spans") == [("ada", 96)]
    assert [each["usage"]["outputTokens"] for each in tenant.spans("usage { outputTokens }")] == [
        0,
        0,
        10,
        20,
    ]


def test_an_unknown_model_or_usage_under_unknown_names_is_unpriced_and_never_zero(tenant):
    tenant.send(span(1, chat(10, 5, model="home-made")), span(2, chat() | {"acme.tokens_in": 70}))
    assert pick(tenant.usage(), "llmCalls", "unpricedCalls", "inputTokens", "costUsd") == (2, 2, 10, None)
    assert tenant.spans("attributes")[1]["attributes"]["acme.tokens_in"] == 70

    tenant.send(span(3, chat(1000, 0)))
    assert pick(tenant.usage(), "unpricedCalls", "costUsd") == (2, "0.003")
    assert pick(tenant.usage('service: "nobody"'), "spans", "costUsd") == (0, "0")


def test_a_failed_call_without_tokens_costs_nothing_and_hides_no_unknown_price(tenant):
    tenant.send(span(1, chat(), error="429"))
    assert pick(tenant.usage(), "llmCalls", "unpricedCalls", "costUsd") == (1, 0, "0")
    tenant.send(span(2, chat(1, 1, model="home-made")))
    assert pick(tenant.usage(), "llmCalls", "unpricedCalls", "costUsd") == (2, 1, None)


def test_an_embedding_or_a_tools_own_call_does_not_stand_for_the_chat_above_it(tenant):
    embedding = chat(8) | {"gen_ai.operation.name": "embeddings"}
    tenant.send(span(1, chat(100_000)), span(2, embedding, parent=1), span(3, tool("ask"), parent=1))
    tenant.send(span(4, chat(30), parent=3))
    assert pick(tenant.usage(), "llmCalls", "inputTokens") == (3, 100_038)


def test_a_price_added_later_with_a_past_date_prices_history_anew(tenant):
    before = tenant.send(*(span(n, chat(1_000_000, 0, model="Home-Made"), start=n * 3600) for n in (1, 2, 3)))
    set_at = tenant.command("setPrice", model="home-made", input="2", output="0", effectiveFrom=instant(7200))
    assert pick(tenant.usage(position=set_at["position"]), "costUsd", "unpricedCalls") == ("4", 1)
    assert tenant.usage(at=instant(7300), position=set_at["position"])["costUsd"] == "2"
    assert tenant.usage(position=before)["costUsd"] is None


def test_the_owners_price_comes_before_the_lists(tenant):
    tenant.command("setPrice", model=SONNET, input="1", output="1")
    tenant.send(span(1, chat(600, 400)))
    assert tenant.usage()["costUsd"] == "0.001"


def test_a_call_is_priced_at_its_own_date_and_its_own_length(tenant):
    may, july = (seconds_to(datetime(2025, month, 1, tzinfo=UTC)) for month in (5, 7))
    tenant.send(
        span(1, chat(100_000, 0, model="o3"), start=may), span(2, chat(100_000, 0, model="o3"), start=july)
    )
    tenant.send(span(3, chat(150_000, 0)), span(4, chat(150_000, 0)), span(5, chat(250_000, 0)))
    assert groups(tenant, "DAY", "costUsd") == [
        ("2025-05-01", "1"),
        ("2025-07-01", "0.2"),
        ("2026-03-02", "2.4"),
    ]


def test_a_span_counts_from_its_start_and_its_usage_from_its_end(tenant):
    tenant.send(span(1, chat(10, 5), start=10, end=20, error="late failure"))
    seen = [
        pick(tenant.usage(at=instant(at)), "spans", "llmCalls", "errors")
        for at in (9.999999, 10, 19.999999, 20)
    ]
    assert seen == [(0, 0, 0), (1, 0, 0), (1, 0, 0), (1, 1, 1)]


def test_usage_is_grouped_by_model_agent_tool_day_and_service(tenant):
    late = 11.5 * 3600
    tenant.send(
        span(2, chat(10, 1), parent=1),
        span(3, chat(20, 2, model="gpt-4o"), parent=4, start=late),
        span(4, agent("bo"), parent=1),
        span(5, tool("search"), parent=1, error="timeout"),
        span(1, agent("ada")),
    )
    tenant.send(span(6, tool("search"), parent=1), service="index")
    assert groups(tenant, "MODEL", "inputTokens") == [("gpt-4o", 20), (SONNET, 10)]
    assert groups(tenant, "AGENT", "spans") == [("bo", 2), ("ada", 3), ("index", 1)]
    assert groups(tenant, "TOOL", "toolCalls") == [("search", 2)]
    assert groups(tenant, "TOOL", "errors") == [("search", 1)]
    assert groups(tenant, "SERVICE", "spans") == [("shop", 5), ("index", 1)]
    assert groups(tenant, "DAY", "spans") == [("2026-03-02", 6)]
    assert groups(tenant, "DAY", "spans", 'timeZone: "Asia/Kathmandu"') == [
        ("2026-03-02", 5),
        ("2026-03-03", 1),
    ]
    assert tenant.usage(f'since: "{instant(1)}" until: "{instant(late + 1)}"')["spans"] == 1
    assert (
        "not a time zone"
        in tenant.error('{ mind { usageBy(by: DAY, timeZone: "../x") { key } } }')["message"]
    )


def test_a_run_holds_its_subagents_and_the_spans_that_do_not_name_it(tenant):
    tenant.send(
        span(3, chat(10, 1) | conversation("inner"), parent=1, start=1), span(2, chat(5, 1), parent=1)
    )
    tenant.send(span(1, conversation("outer")), span(1, chat(1, 1) | conversation("outer"), trace=2))
    assert pick(tenant.usage('runId: "outer"'), "spans", "inputTokens") == (4, 16)
    assert tenant.mind("runs { nodes { id traceCount } }")["runs"]["nodes"] == [
        {"id": "outer", "traceCount": 2}
    ]


def test_a_tool_that_has_no_span_counts_once_by_its_result(tenant):
    tenant.send(*(span(n, chat(1, 1) | handed_result("call-1", "search"), parent=9) for n in (1, 2)))
    assert groups(tenant, "TOOL", "toolCalls") == [("search", 1)]
    tenant.send(span(3, tool("search"), parent=9))
    assert groups(tenant, "TOOL", "toolCalls") == [("search", 1)]


@pytest.mark.parametrize("count", [-5, 2**40, "many", True, [3]])
def test_a_token_count_that_is_no_count_leaves_the_call_unpriced(tenant, count):
    tenant.send(span(1, chat(count)))
    assert pick(tenant.usage(), "inputTokens", "unpricedCalls") == (0, 1)
