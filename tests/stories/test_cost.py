"""Sonnet lists at $3 a million tokens in, $0.30 read, $3.75 written, $6 written for an hour and $15 out."""

import json

from mindscape.domain.spans import Tokens
from mindscape.infrastructure.price_list import GenaiPrices
from tests.support.glimpses import glimpse, note
from tests.support.otlp import SONNET, agent, chat, conversation, instant, span, tool

SHOP = {"run_id": "a", "project": "/src/shop", "branch": "main"}
BANK = {"run_id": "b", "project": "C:\\src\\bank", "branch": "main", "trace": 2}
DAY = 86_400


def call(number, start, tokens, model=SONNET, **fields):
    return glimpse(
        number, "llm", start=start, end=start + 1, model=model, tokens=tokens, **{"parent": 1} | fields
    )


def two_projects(tenant):
    scout = {"agent": "scout", "thread": "t1", **SHOP}
    tenant.testify(
        glimpse(1, "prompt", end=60, input="Mend the cart \x1b[31m", **SHOP),
        call(2, 1, Tokens(0, 0, 100_000, 0, 100_000), **SHOP),
        glimpse(3, "agent", parent=1, start=3, end=9, input="Find the tests", **scout),
        call(4, 4, Tokens(100_000), parent=3, **scout),
        glimpse(5, "prompt", start=DAY, end=DAY + 9, input="Count the coins", **BANK),
        call(6, DAY + 1, Tokens(output=10_000), parent=5, **BANK),
        call(7, DAY + 3, Tokens(5), model="home-made", parent=5, **BANK),
        note("title", "Carts", run_id="a"),
    )


def groups(tenant, by, filter="{}", **when):
    selection = f"cost(filter: {filter}) {{ groups(by: {by}) {{ nodes {{ label usage {{ costUsd }} }} }} }}"
    nodes = tenant.mind(selection, **when)["cost"]["groups"]["nodes"]
    return [(node["label"], node["usage"]["costUsd"]) for node in nodes]


def test_cost_is_grouped_filtered_and_named(tenant):
    two_projects(tenant)
    assert groups(tenant, "PROJECT") == [("/src/shop", "0.9"), ("C:\\src\\bank", "0.15")]
    assert groups(tenant, "BRANCH") == [("main", "0.9"), ("main", "0.15")]
    assert groups(tenant, "MODEL") == [(SONNET, "1.05"), ("home-made", None)]
    assert groups(tenant, "RUN") == [("Carts", "0.9"), ("Count the coins", "0.15")]
    assert groups(tenant, "PROMPT", '{project: "bank"}') == [("Count the coins", "0.15")]
    assert groups(tenant, "SUBAGENT") == [("scout: Find the tests", "0.3")]
    assert groups(tenant, 'DAY timeZone: "Pacific/Auckland"') == [
        ("2026-03-03", "0.9"),
        ("2026-03-04", "0.15"),
    ]
    assert groups(tenant, "AGENT", '{runId: "a"}') == [("coder", "0.6"), ("scout", "0.3")]
    assert groups(tenant, "RUN", f'{{since: "{instant(2)}", until: "{instant(9)}"}}') == [("Carts", "0.3")]
    assert groups(tenant, "RUN", at=instant(3)) == [("Carts", "0.6")]
    assert groups(tenant, "DAY", '{project: "nowhere"}') == []
    assert tenant.mind(
        "cost { unpriced { model calls } usage { cacheWriteOneHourTokens costParts { cacheWriteOneHour } } }"
    )["cost"] == {
        "unpriced": [{"model": "home-made", "calls": 1}],
        "usage": {"cacheWriteOneHourTokens": 100_000, "costParts": {"cacheWriteOneHour": "0.6"}},
    }


def test_among_whole_spans_a_subagent_is_an_agent_that_another_began(tenant):
    tenant.send(
        span(1, agent("boss") | conversation("c"), end=9),
        span(2, chat(100_000, write=20_000), parent=1),
        span(3, tool("delegate"), parent=1, start=2, end=6),
        span(4, agent("clerk"), parent=3, start=2, end=6),
        span(5, chat(10_000), parent=4, start=3),
        span(6, chat(10_000), parent=5, start=3),
        span(7, chat(100_000, write=20_000), parent=1, start=7),
    )
    assert groups(tenant, "SUBAGENT") == [("clerk", "0.03")]
    assert rewrites(tenant) == [(20_000, "0.069", "CONTEXT_CHANGE")]


def rewrites(tenant, filter="{}"):
    selection = f"cost(filter: {filter}) {{ cacheRewrites {{ nodes {{ tokens extraCostUsd cause }} }} }}"
    return [tuple(node.values()) for node in tenant.mind(selection)["cost"]["cacheRewrites"]["nodes"]]


def test_cache_rewrites_are_ranked_with_their_cause_and_extra_cost(tenant):
    tenant.testify(
        call(2, 0, Tokens(0, 0, 100_000), **SHOP),
        call(3, 5, Tokens(0, 0, 50_000), agent="scout", thread="t1", **SHOP),
        call(4, 6, Tokens(9000), model="claude-haiku-4-5", **SHOP),
        call(5, 10, Tokens(0, 100_000, 10_000), **SHOP),
        call(6, 1000, Tokens(0, 10_000, 120_000, 0, 120_000), **SHOP | {"trace": 3}),
        call(7, 3000, Tokens(0, 100_000, 30_000), **SHOP | {"trace": 3}),
        glimpse(8, "compaction", start=3010, end=3020, **SHOP | {"trace": 3}),
        call(9, 3030, Tokens(0, 10_000, 20_000), **SHOP | {"trace": 3}),
        call(10, 3040, Tokens(0, 0, 40_000), model="claude-haiku-4-5", **SHOP | {"trace": 3}),
        call(11, 0, Tokens(1000, 8000), model="gpt-5-codex", **BANK),
        call(12, 900, Tokens(9500), model="gpt-5-codex", **BANK),
    )
    assert rewrites(tenant) == [
        (100_000, "0.57", "PAUSE"),
        (30_000, "0.1035", "CONTEXT_CHANGE"),
        (20_000, "0.069", "COMPACTION"),
        (30_000, "0.0345", "MODEL_CHANGE"),
        (8000, "0.009", "PAUSE"),
    ]
    assert rewrites(tenant, f'{{since: "{instant(999)}", until: "{instant(1001)}"}}') == [
        (100_000, "0.57", "PAUSE")
    ]


def test_a_large_result_costs_for_each_later_call_of_its_thread_until_a_compaction(tenant):
    reading = Tokens(0, 150_000)
    tenant.testify(
        glimpse(1, "tool", tool="Read", input="big.log", result_bytes=40_000, **SHOP),
        glimpse(2, "tool", tool="Read", input="small.log", result_bytes=400, **SHOP),
        call(3, 2, reading, **SHOP),
        call(4, 4, reading, agent="scout", thread="t1", **SHOP),
        call(5, 6, reading, **SHOP | {"trace": 3}),
        glimpse(6, "compaction", start=8, end=9, **SHOP | {"trace": 3}),
        call(7, 10, reading, **SHOP | {"trace": 3}),
        glimpse(8, "tool", tool="Bash", start=12, end=13, result_bytes=80_000, **SHOP | {"trace": 3}),
    )
    fields = "nodes { call { summary } estimatedTokens laterCalls estimatedCostUsd }"
    found = tenant.mind(
        f"cost {{ toolResults {{ {fields} }} bySize: toolResults(order: SIZE) {{ {fields} }} }}"
    )
    ranked = found["cost"]["toolResults"]["nodes"]
    assert [tuple(node.values()) for node in ranked] == [
        ({"summary": "Read: big.log"}, 10_000, 2, "0.006"),
        ({"summary": "Bash"}, 20_000, 0, "0"),
    ]
    assert found["cost"]["bySize"]["nodes"] == ranked[::-1]


def test_the_price_list_has_one_hour_writes_and_the_models_of_coding_agents():
    def rate(provider, model):
        return GenaiPrices().history(provider, model)[-1][1][0].rates[0]

    for model in (SONNET, "claude-opus-4-6", "claude-haiku-4-5-20251001"):
        assert rate("anthropic", model).cache_write_1h == 2 * rate("anthropic", model).input
    assert rate("anthropic", "us.anthropic.claude-sonnet-4-5-20250929-v1:0").input > 0
    for model in ("gpt-5-codex", "gpt-5.3-codex", "gpt-5.4"):
        assert 0 < rate("openai", model).cache_read < rate("openai", model).input


def test_the_command_fits_a_terminal_and_says_what_its_figures_are(tenant):
    two_projects(tenant)
    environment = tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name, "TZ": "Pacific/Auckland"}
    shown = tenant.cli("cost", env=environment | {"COLUMNS": "80"}).stdout
    for words in (
        "$1.05",
        "not a subscription's bill",
        "one-hour",
        "home-made (1)",
        "2026-03-04",
        "cart \\x1b[31m",
    ):
        assert words in shown
    assert max(map(len, shown.splitlines())) <= 80
    answer = json.loads(tenant.cli("cost", "--by", "run", "--json", "--at", instant(3)).stdout)
    assert "List prices" in answer["basis"]
    assert answer["position"] == answer["head"]
    assert [(run["key"], run["usage"]["costUsd"]) for run in answer["run"]["nodes"]] == [("a", "0.6")]
    refused = tenant.cli("cost", "--time-zone", "Mars/Olympus")
    assert refused.returncode == 2
    assert "not a time zone" in refused.stderr
