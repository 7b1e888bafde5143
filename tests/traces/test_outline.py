import pytest

from tests.support.otlp import agent, chat, instant, span, span_id, tool, trace_id

FIELDS = "id depth detached agent service kind status offsetMs durationMs"
USAGE = "usage { inputTokens cacheReadTokens cacheWriteTokens outputTokens costUsd unpricedCalls }"


def test_the_outline_says_what_the_spans_say_at_every_instant(tenant):
    tenant.send(
        span(1, agent("planner"), end=9),
        span(2**64 - 1, chat(1000, 200, read=300), parent=1, start=1, end=3),
        span(3, chat(50, 5, model="home-made"), parent=1, start=3, end=5),
        span(4, tool("search"), parent=3, start=4, end=6, error="No route"),
        span(5, parent=99, start=2),
    )
    for at in (instant(2), instant(4.5), None):
        expected = []
        for row in tenant.spans(f"{FIELDS} {USAGE}", at=at):
            id, depth, detached, named, service, *bar, usage = row.values()
            *tokens, cost, unpriced = usage.values()
            amounts = sum(tokens), pytest.approx(float(cost or 0)), unpriced
            expected.append([id, depth, detached, named or service, *bar, *amounts])
        assert tenant.trace("outline", at=at)["outline"] == expected
    assert [line[8] for line in expected] == [0, 1200, 55, 0, 0]


def test_briefs_come_in_the_order_asked_for_and_only_of_spans_that_have_begun(tenant):
    tenant.send(span(1, end=9), span(2, parent=1, start=1), span(3, parent=1, start=5), span(4, trace=2))
    ids = ", ".join(f'"{span_id(number)}"' for number in (2, 3, 4, 1))
    found = tenant.trace(f"briefs(spanIds: [{ids}]) {{ summary }}", at=instant(2))
    assert [brief["summary"] for brief in found["briefs"]] == ["span 2", "span 1"]


def test_no_more_briefs_than_fit_on_a_page(tenant):
    tenant.send(span(1))
    briefs = "briefs(spanIds: $ids) { name }"
    query = f'query($ids: [ID!]!) {{ mind {{ trace(id: "{trace_id(1)}") {{ {briefs} }} }} }}'
    assert "at most 500 spans" in str(tenant.error(query, ids=[span_id(1)] * 501))
