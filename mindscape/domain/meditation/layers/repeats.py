"""Calls that asked again for what the agent already had."""

import math
from collections.abc import Iterator

from mindscape.domain.meditation.commands import doing, only_reads
from mindscape.domain.meditation.findings import Finding, Suggestion, evidence_of, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Act, History, grouped
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import in_runs, quoted, share, took
from mindscape.domain.spans import SpanKind

_FEWEST, _OFTEN = 5, 0.1


def repeats_in(history: History) -> dict[Act, Act]:
    """Each with the call that it repeats: same thread, input and result, and nothing written between."""
    found = {}
    for own in grouped(history.acts, lambda it: (it.run, it.thread)).values():
        seen: dict[tuple[str | None, str], Act] = {}
        for act in own:
            if act.changes or act.kind is SpanKind.COMPACTION or (act.command and not only_reads(act)):
                seen.clear()
            elif act.exchange and not act.failed:
                first = seen.setdefault((act.tool, act.exchange), act)
                if first is not act:
                    found[act] = first
    return found


def repeated_calls(history: History) -> Iterator[Finding]:
    repeats = repeats_in(history)
    for (agent, name), own in grouped(history.tools, lambda it: (it.agent, doing(it))).items():
        again = [it for it in own if it in repeats]
        if len(again) < max(_FEWEST, _OFTEN * len(own)):
            continue
        gaps = {it: (it.start - repeats[it].start) / 10**6 for it in again}
        lost, life = sum(it.seconds for it in again), math.ceil(min(3600, max(gaps.values())))
        caching = Suggestion(
            kind=ChangeKind.PARAMETER,
            matter=f"cache {name}",
            what=f"Keep each result of {quoted(name)} for {life} s, and answer a repeat from that.",
            against="A result that changes within that time would be stale, and a call with an effect would "
            "be left out.",
            gauge=Gauge(Measure.REPEATS, (own[0].tool or name,)),
            name=f"cache.{name}",
            value=str(life),
            replay=f"{sum(gap <= life for gap in gaps.values()):,} calls would have been spared.",
        )
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="repeated_call",
            agent=agent,
            title=f"{quoted(name)} was called {len(again):,} times for a result that the agent already had",
            detail=f"That is {share(len(again), len(own))} of its calls by {quoted(agent)}, "
            f"{in_runs(again)}, "
            f"and took {took(lost)}. Input and result were the same, and nothing was written in between.",
            proof=proof_of([evidence_of(it, f"again after {took(gaps[it])}") for it in reversed(again)]),
            stake=stake(seconds=lost, cases=len(again) // 4),
            suggestion=None if agent in history.coding_agents else caching,
        )
