"""Merging, held against a plain statement of what a view must show."""

from collections import Counter

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mindscape.domain.glimpses import Part, Witness, gather, merge
from mindscape.domain.revisions import Knot
from mindscape.domain.spans import Outcome, SpanKind, Tokens
from tests.support.glimpses import glimpse
from tests.support.otlp import nanos

HOOK, OTLP = Witness.HOOK, Witness.OTLP


def merged(*glimpses):
    calls = gather([Part(position, each.span) for position, each in enumerate(glimpses)])
    return [merge([part.glimpse for part in parts]) for _, parts in sorted(calls.items())]


def test_tokens_are_the_most_seen_and_all_else_is_the_best_witnesss():
    seen = [
        glimpse(1, "llm", start=5, end=9, aliases=[1], tokens=Tokens(3, output=2)),
        glimpse(
            2,
            "llm",
            start=4,
            end=8,
            aliases=[1],
            tokens=Tokens(output=159),
            model="big",
            witness=OTLP,
            trace=2,
        ),
    ]
    for order in (seen, seen[::-1]):
        [span] = merged(*order)
        assert (span.start_ns, span.end_ns, span.trace_id) == (nanos(5), nanos(9), seen[0].span.trace_id)
        assert (span.tokens, span.model) == (Tokens(3, output=159), "big")


def test_a_lesser_witness_ends_what_a_better_one_only_saw_start():
    [span] = merged(
        glimpse(1, "tool", start=1, end=None), glimpse(1, "tool", end=7, outcome="error", witness=HOOK)
    )
    assert (span.start_ns, span.end_ns, span.outcome) == (nanos(1), nanos(7), Outcome.ERROR)


def test_the_same_words_typed_twice_stay_two_prompts():
    hooks = [
        glimpse(call, "prompt", start=at, end=None, aliases=[1], witness=HOOK)
        for call, at in ((1, 0), (2, 9))
    ]
    lines = [glimpse(call, "prompt", start=at, end=None, aliases=[1]) for call, at in ((3, 0.1), (4, 9.1))]
    assert [len(merged(*hooks, *lines[:count])) for count in (0, 1, 2)] == [2, 2, 2]


times = st.integers(0, 4)
glimpses = st.builds(
    glimpse,
    st.integers(1, 3),
    st.sampled_from(["prompt", "llm", "tool"]),
    trace=st.integers(1, 2),
    start=times,
    end=st.none() | st.integers(4, 6),
    aliases=st.lists(st.integers(1, 2), max_size=2),
    witness=st.sampled_from(Witness),
    outcome=st.sampled_from(["ok", "error"]),
    tokens=st.none() | st.builds(Tokens, st.integers(0, 3)),
)


@seed(3)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(glimpses, max_size=7))
def test_revisions_and_shares_give_at_each_instant_what_its_glimpses_alone_would(seen):
    knot, revisions, shares = Knot(), [], []
    for position, each in enumerate(seen):
        revised, owed = knot.add(Part(position, each.span))
        revisions += [(revision.since, position, revision) for revision in revised]
        shares += owed
    for second in range(7):
        cut = nanos(second) // 1000
        spans = merged(*(each for each in seen if each.span.start_ns <= nanos(second)))
        latest = {
            revision.call: revision
            for since, _, revision in sorted(revisions, key=lambda r: r[:2])
            if since <= cut
        }
        assert [r.merged.span for _, r in sorted(latest.items()) if not r.withdrawn] == spans

        totals, expected = Counter(), Counter()
        for owner, share in shares:
            totals["spans", owner.trace_id] += share.spans * (share.begun <= cut)
            for name in ("prompts", "tool_calls", "errors", "input"):
                totals[name, owner.trace_id] += getattr(share, name) * (share.ended <= cut)
        for span in spans:
            ended = span.end_ns <= nanos(second)
            expected["spans", span.trace_id] += 1
            expected["prompts", span.trace_id] += span.kind is SpanKind.PROMPT
            expected["tool_calls", span.trace_id] += ended and span.kind is SpanKind.TOOL
            expected["errors", span.trace_id] += ended and span.outcome is Outcome.ERROR
            expected["input", span.trace_id] += ended * (span.tokens or Tokens()).input
        assert totals == expected
