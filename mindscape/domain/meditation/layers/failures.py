"""Tools that fail, and what could stand in for them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mindscape.domain.meditation.commands import cause_of, doing, is_check, signature_of, went_wrong
from mindscape.domain.meditation.findings import Finding, Suggestion, evidence_of, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Act, History, grouped
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import in_runs, quoted, share, took

_FEWEST, _OFTEN = 5, 0.2
_STANDS_IN, _RELIABLE = 0.6, 0.1


def failing_tools(history: History) -> Iterator[Finding]:
    calls = grouped((it for it in history.tools if not is_check(it)), lambda it: (it.agent, doing(it)))
    for (agent, name), own in calls.items():
        failed = list(filter(went_wrong, own))
        # Within one run, that is a loop.
        if len(failed) < max(_FEWEST, _OFTEN * len(own)) or len({it.run for it in failed}) < 2:
            continue
        commonest = max(grouped(failed, signature_of).values(), key=len)
        lost = sum(it.seconds for it in failed)
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="failing_tool",
            agent=agent,
            title=f"{quoted(name)} failed in {len(failed):,} of {len(own):,} calls",
            detail=f"That is {share(len(failed), len(own))} of the calls by {quoted(agent)}, "
            f"{in_runs(failed)}, "
            f"and took {took(lost)}. The commonest error, {len(commonest):,} times, is "
            f"{quoted(cause_of(commonest[-1]))}.",
            proof=proof_of([evidence_of(it, quoted(cause_of(it))) for it in reversed(failed)]),
            quotes=commonest[-1].parts,
            stake=stake(seconds=lost, cases=len(failed)),
            suggestion=None if agent in history.coding_agents else _rerouting(history, failed, lost),
        )


def _rerouting(history: History, failed: Sequence[Act], lost: float) -> Suggestion | None:
    """To the tool that the agent turns to after a failure, and not otherwise."""
    agent, tool = failed[0].agent, failed[0].tool or ""
    own = [it for it in history.tools if it.agent == agent]
    pairs = [pair for turn in grouped(own, lambda it: it.trace).values() for pair in pairwise(turn)]
    following = Counter((one.failed, next.tool) for one, next in pairs if one.tool == tool != next.tool)
    rescues = {other: count for (was_failure, other), count in following.items() if was_failure and other}
    if not rescues:
        return None
    other = max(rescues, key=rescues.__getitem__)
    others, succeeded = (
        [it for it in own if it.tool == other],
        sum(it.tool == tool for it in own) - len(failed),
    )
    if (
        rescues[other] < _STANDS_IN * len(failed)
        or following[False, other] > _OFTEN * succeeded
        or sum(it.failed for it in others) > _RELIABLE * len(others)
    ):
        return None
    return Suggestion(
        kind=ChangeKind.TOOL_ROUTING,
        matter=f"route {tool}",
        what=f"Call {quoted(other)} in place of {quoted(tool)}.",
        against=f"{quoted(other)} was only ever a fallback, so it may be dearer or know less.",
        gauge=Gauge(Measure.FAILURES, (tool, other)),
        name=f"route.{tool}",
        value=other,
        replay=f"{len(failed):,} failed calls, and {took(lost)}, would have been spared. In "
        f"{rescues[other]:,} of those turns the agent went on to {quoted(other)} anyway.",
    )
