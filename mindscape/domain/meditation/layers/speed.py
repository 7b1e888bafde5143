"""Where the time goes: steps that have slowed, steps that hang, and checks that come too late."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from mindscape.domain.meditation.commands import doing
from mindscape.domain.meditation.findings import Evidence, Finding, Suggestion, evidence_of, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Act, History, grouped
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import quoted, took
from mindscape.domain.meditation.tuning import Dial
from mindscape.domain.night.cast import BACKUP, GARDEN
from mindscape.domain.spans import SpanKind

STAGES = (SpanKind.TOOL, SpanKind.STEP, SpanKind.RETRIEVAL, SpanKind.MILESTONE, SpanKind.MICRO_STEP)

_FEWEST, _SLOWER, _HANGS, _LEAST_LOST = 8, 2, 10, 60
_LATE_BACKUP = 600


def _stages(history: History) -> list[Act]:
    """Only the innermost, or one slow tool would be found again in each step around it."""
    parents = {(it.trace, it.parent) for it in history.acts if it.kind in STAGES}
    return [it for it in history.acts if it.kind in STAGES and (it.trace, it.span) not in parents]


def slow_stages(history: History) -> Iterator[Finding]:
    for (agent, name), own in grouped(_stages(history), lambda it: (it.agent, doing(it))).items():
        if agent in history.coding_agents:
            # Its tool calls include the wait for a permission, so only commands that are slow as a rule tell.
            found = own[0].command and len(own) >= 2 * _FEWEST and _slowed(name, own)
        else:
            found = len(own) >= 2 * _FEWEST and (_slowed(name, own) or _hanging(history, name, own))
        if found:
            yield found


def _timed(acts: Sequence[Act]) -> list[Evidence]:
    return [evidence_of(it, took(it.seconds)) for it in sorted(acts, key=lambda it: -it.seconds)]


def _slowed(name: str, own: Sequence[Act]) -> Finding | None:
    """The cut is where the logarithms of the times differ most."""
    logs, run, best = [math.log(it.seconds + 0.001) for it in own], 0.0, (0.0, 0)
    whole = sum(logs)
    for cut, each in enumerate(logs[:-_FEWEST], 1):
        run += each
        if cut >= _FEWEST:
            best = max(best, ((whole * cut / len(own) - run) / math.sqrt(cut * (len(own) - cut)), cut))
    if not (cut := best[1]):
        return None
    before, since = median(it.seconds for it in own[:cut]), median(it.seconds for it in own[cut:])
    slow = [it for it in own[cut:] if it.seconds > 1.5 * before]
    lost = (since - before) * len(own[cut:])
    if since < _SLOWER * before or lost < _LEAST_LOST or len(slow) < 0.8 * len(own[cut:]):
        return None
    return Finding(
        layer=Layer.PERFORMANCE,
        topic="slow_stage",
        agent=own[0].agent,
        title=f"{quoted(name)} has slowed from {took(before)} to {took(since)}",
        detail=f"Those are the medians of its first {cut:,} calls by {quoted(own[0].agent)}, and of the "
        f"{len(own) - cut:,} since, which lost {took(lost)}. Look at what changed before the first of these.",
        proof=proof_of(_timed(slow[:1]) + _timed(slow[1:])),
        stake=stake(seconds=lost),
    )


def _hanging(history: History, name: str, own: Sequence[Act]) -> Finding | None:
    usual = median(it.seconds for it in own)
    hung = [it for it in own if it.seconds > max(_HANGS * usual, 10)]
    if len(hung) < 3:
        return None
    limit = math.ceil(2 * max(it.seconds for it in own if it.seconds <= max(_HANGS * usual, 10)))
    if (saved := sum(max(0, it.seconds - limit) for it in hung)) < _LEAST_LOST:
        return None
    cut = [it for it in hung if it.seconds > limit]
    return Finding(
        layer=Layer.PERFORMANCE,
        topic="hanging_stage",
        agent=own[0].agent,
        title=f"{quoted(name)} hung in {len(hung):,} of {len(own):,} calls",
        detail=f"It usually takes {took(usual)}, but these took {took(sum(it.seconds for it in hung))} "
        "in all.",
        proof=proof_of(_timed(hung)),
        stake=stake(seconds=saved),
        suggestion=Suggestion(
            kind=ChangeKind.PARAMETER,
            matter=f"timeout {name}",
            what=f"Give {quoted(name)} up after {limit} s.",
            against="A slow call may be doing real work, and giving it up half way may leave that undone.",
            gauge=Gauge(Measure.SECONDS, (history.key_of(own[0]),)),
            name=f"timeout.{name}",
            value=str(limit),
            replay=f"{len(cut):,} calls would have been cut short, saving {took(saved)}. "
            f"{sum(not it.failed for it in cut):,} of them went on to succeed.",
        ),
    )


def late_checks(history: History) -> Iterator[Finding]:
    """A quick step that often ends the turn, after a slow one whose work is then thrown away."""
    stages = (it for it in _stages(history) if it.agent not in history.coding_agents)
    siblings = grouped(stages, lambda it: (it.trace, it.parent)).values()
    pairs = [(one, next, next is own[-1]) for own in siblings for one, next in pairwise(own)]
    for (agent, slow, quick), own in grouped(pairs, lambda it: (it[0].agent, *map(doing, it[:2]))).items():
        wasted = [(one, next) for one, next, is_last in own if is_last and next.failed and not one.failed]
        lost = sum(one.seconds for one, _ in wasted)
        if len(wasted) < max(5, 0.2 * len(own)) or lost < _LEAST_LOST or slow == quick:
            continue
        if median(it[0].seconds for it in own) < 5 * median(it[1].seconds for it in own):
            continue
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="late_check",
            agent=agent,
            title=f"{quoted(quick)} throws away the work of {quoted(slow)}",
            detail=f"It ended {len(wasted):,} of {len(own):,} turns, after {took(lost)} spent on that step.",
            proof=proof_of([evidence_of(next, f"failed after {took(one.seconds)}") for one, next in wasted]),
            stake=stake(seconds=lost),
            suggestion=Suggestion(
                kind=ChangeKind.STAGE_ORDER,
                matter=f"order {slow}",
                what=f"Run {quoted(quick)} before {quoted(slow)}.",
                against=f"The log cannot show whether {quoted(quick)} needs what {quoted(slow)} makes.",
                gauge=Gauge(Measure.TURN_SECONDS),
                name=f"before.{slow}",
                value=quick,
                replay=f"{len(wasted):,} turns would have ended {took(lost)} sooner in all.",
            ),
        )


def late_backups(history: History) -> Iterator[Finding]:
    late = [night for night in history.nights if night.before_backup > _LATE_BACKUP]
    if len(late) < max(3, len(history.nights) / 2) or history.tuning.first_step:
        return
    usual = took(median(night.before_backup for night in late))
    yield Finding(
        layer=Layer.PERFORMANCE,
        topic="late_backup",
        agent=GARDEN.name,
        title=f"The backup waits {usual} for the rest of the night",
        detail=f"That was so on {len(late)} of {len(history.nights)} nights. Until then, the day has "
        "no copy.",
        proof=proof_of([Evidence((it.position,), it.at, f"After {took(it.before_backup)}") for it in late]),
        stake=stake(cases=len(late)),
        suggestion=Suggestion(
            kind=ChangeKind.STAGE_ORDER,
            matter=Dial.FIRST_STEP,
            what="Begin each night with the backup.",
            against="A backup then lacks its own night's work, which a restored installation does again.",
            gauge=Gauge(Measure.BACKUP_WAIT),
            name=Dial.FIRST_STEP,
            value=BACKUP.name,
            dial=Dial.FIRST_STEP,
            replay=f"{len(late)} backups would have been made about {usual} sooner.",
        ),
    )
