"""Exports of real producers, with their true totals."""

import json
import random
from decimal import Decimal

import pytest
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from tests.support.tenant import Tenant

PROTOBUF = "application/x-protobuf"

# This instrumentor reports two tokens too many, and a receiver cannot know better.
MISREPORTED = {"captured/anthropic-openllmetry-stream": {"output_tokens": 77, "cost_usd": "0.00978"}}


def single_spans(body):
    for resource in TracesData.FromString(body).resource_spans:
        for scope in resource.scope_spans:
            for span in scope.spans:
                export = TracesData()
                export.resource_spans.add(resource=resource.resource).scope_spans.add(
                    scope=scope.scope, spans=[span]
                )
                yield export.SerializeToString()


def deliveries(way, stem):
    if way == "json":
        return [(stem.with_suffix(".json").read_bytes(), "application/json")]
    whole = stem.with_suffix(".pb").read_bytes()
    bodies = [whole] if way == "protobuf" else list(single_spans(whole))
    if way == "reversed":
        bodies.reverse()
    elif way.startswith("shuffled"):
        bodies *= 2
        random.Random(way).shuffle(bodies)
    return [(body, PROTOBUF) for body in bodies]


@pytest.mark.parametrize("way", ["protobuf", "json", "in order", "reversed", "shuffled 1", "shuffled 2"])
def test_every_sample_gives_its_true_totals(samples, shared_server, way):
    expectations = json.loads((samples / "otlp/expected.json").read_text())
    traced = {name: expected for name, expected in expectations.items() if "spans" in expected}
    assert len(traced) >= 14
    for name, expected in traced.items():
        tenant = Tenant(shared_server)
        for body, content_type in deliveries(way, samples / "otlp" / name):
            assert tenant.post(body, content_type).status_code == 200
        tenant.settle()
        usage = tenant.usage()
        mind = tenant.mind("traces { totalCount nodes { incomplete } } usageBy(by: MODEL) { key }")
        truth = expected.get("truth", {}) | MISREPORTED.get(name, {})
        cost = usage["costUsd"] and Decimal(usage["costUsd"])
        found = {
            "llm_calls": usage["llmCalls"],
            "tool_calls": usage["toolCalls"],
            "input_tokens_including_cache": sum(
                usage[f"{k}Tokens"] for k in ("input", "cacheRead", "cacheWrite")
            ),
            "uncached_input_tokens": usage["inputTokens"],
            "cache_read_tokens": usage["cacheReadTokens"],
            "cache_write_tokens": usage["cacheWriteTokens"],
            "output_tokens": usage["outputTokens"],
            "cost_usd": usage["costUsd"],
            "reported_cost_usd": cost and float(cost),
            # LangGraph's fake model goes unnamed in its spans.
            "model": next((group["key"] or "fake-model" for group in mind["usageBy"]), None),
        }
        assert {key: found[key] for key in truth} == truth, name
        assert (usage["spans"], mind["traces"]["totalCount"]) == (expected["spans"], expected["traces"]), name
        if "spans_with_missing_parent" in expected:
            assert mind["traces"]["nodes"] == [{"incomplete": expected["spans_with_missing_parent"] > 0}], (
                name
            )


def test_a_real_langgraph_pause_waits_and_resumes_as_one_run(samples, tenant):
    tenant.post((samples / "otlp/captured/langgraph-openinference.pb").read_bytes(), PROTOBUF)
    tenant.settle()
    assert tenant.mind("runs { nodes { status errorCount traces { nodes { status } } } }")["runs"][
        "nodes"
    ] == [{"status": "OK", "errorCount": 0, "traces": {"nodes": [{"status": "OK"}, {"status": "WAITING"}]}}]
