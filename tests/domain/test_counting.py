"""The incremental tally against the rules as the manual states them, worked out the slow way."""

from collections import Counter

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mindscape.domain.counting import Tally
from mindscape.domain.spans import SpanKind, SpanObserved, Tokens, ToolResult
from mindscape.domain.waterfall import waterfall

LLM, TOOL, AGENT = SpanKind.LLM, SpanKind.TOOL, SpanKind.AGENT


# Made once, since making a strategy takes longer than drawing from it.
ends = st.tuples(st.integers(0, 6), st.integers(0, 6))
kinds = st.sampled_from([LLM, LLM, TOOL, AGENT, SpanKind.OTHER])
results = st.lists(st.sampled_from("xy").map(ToolResult), unique=True).map(tuple)
services, agents = st.sampled_from("aaab"), st.sampled_from([None, None, "ada", "bo"])
parents = [st.sampled_from([None, str(number - 1), str(number - 1), *"01234"]) for number in range(7)]
tokens = [st.sampled_from([None, Tokens(output=2**number)]) for number in range(7)]


@st.composite
def traces(draw):
    spans = []
    for number in range(draw(st.integers(1, 7))):
        start, end = sorted(draw(ends))
        kind = draw(kinds)
        spans.append(
            SpanObserved(
                "t",
                str(number),
                start * 1000,
                end * 1000,
                draw(services),
                parent_id=draw(parents[number]),
                kind=kind,
                agent=draw(agents),
                tokens=draw(tokens[number]),
                tool_results=draw(results) if kind is LLM else (),
            )
        )
    return draw(st.permutations(spans))


def by_the_rules(spans, at):
    rows = waterfall(span for span in spans if span.start_ns <= at * 1000)
    totals, handed = Counter(), {}

    def ended(span):
        return span.end_ns <= at * 1000

    def is_covered(path):
        for below, above in zip(path[::-1], path[-2::-1], strict=False):
            if below.kind in (TOOL, AGENT):
                return False
            if above.kind is LLM and above.tokens and ended(above):
                return True
        return False

    path = []
    for place, row in enumerate(rows):
        span, agent = row.span, row.agent
        path[row.depth :] = [span]
        totals[agent, "spans"] += 1
        if not ended(span):
            continue
        later = rows[place + 1 :]
        stop = next((n for n, each in enumerate(later) if each.depth <= row.depth), len(later))
        below, tool_depth = [], None
        for each in later[:stop]:
            if tool_depth is None or each.depth <= tool_depth:
                tool_depth = each.depth if each.span.kind is TOOL and span.kind is LLM else None
            if tool_depth is None and ended(each.span):
                below.append(each.span)
        has_tokens = span.tokens and not any(each.tokens for each in below)
        innermost = not any(each.tokens or each.kind is LLM for each in below)
        if span.kind is LLM:
            totals[agent, "llm_calls"] += bool(
                has_tokens if span.tokens else innermost and not is_covered(path)
            )
        else:
            totals[agent, "llm_calls"] += bool(span.tokens and innermost)
        totals[agent, "output"] += span.tokens.output if has_tokens else 0
        totals[agent, "tool_calls"] += span.kind is TOOL
        for result in span.tool_results:
            handed.setdefault(result.call_id, []).append((span.end_ns, span.span_id, agent))
    if not any(row.span.kind is TOOL for row in rows):
        for witnesses in handed.values():
            totals[min(witnesses)[2], "tool_calls"] += 1
    return {key: amount for key, amount in totals.items() if amount}


def summed(shares, at):
    totals = Counter()
    for share in shares:
        totals[share.agent, "spans"] += share.spans * (share.begun <= at)
        for name in ("llm_calls", "tool_calls", "output"):
            totals[share.agent, name] += getattr(share, name) * (share.ended <= at)
    return {key: amount for key, amount in totals.items() if amount}


def after_each(spans):
    """All shares so far, with those that an adoption stands for."""
    tally, shares, written = Tally(), [], {}
    for position, span in enumerate(spans, 1):
        written[position] = [share for _, share in tally.add(span, position)]
        shares += written[position]
        for origin in tally.adopted:
            [share] = written[origin]
            shares += [share.negated(), share._replace(agent=tally.nodes[span.span_id].agent)]
        yield shares


@seed(20261225)
@settings(max_examples=1500, deadline=None, database=None)
@given(traces())
def test_after_each_arrival_the_shares_follow_the_rules_at_every_instant(spans):
    for position, shares in enumerate(after_each(spans), 1):
        for at in range(7):
            assert summed(shares, at) == by_the_rules(spans[:position], at)


def test_a_chain_of_twenty_thousand_spans_needs_no_recursion():
    spans = [
        SpanObserved("t", str(n), 0, 0, "a", parent_id=str(n - 1) if n else None, agent=None if n else "ada")
        for n in range(20_000)
    ]
    *_, shares = after_each(reversed(spans))
    assert summed(shares, 0) == {("ada", "spans"): 20_000}
    assert waterfall(spans)[-1].depth == 19_999
