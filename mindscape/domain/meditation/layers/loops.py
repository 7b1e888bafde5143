"""Trying the same thing again and again in one run."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mindscape.domain.meditation.commands import (
    cause_of,
    doing,
    is_check,
    is_passing,
    sequel_of,
    signature_of,
    went_wrong,
)
from mindscape.domain.meditation.findings import MOST_SHOWN, Finding, Suggestion, evidence_of, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Act, History, cost_of, grouped, total
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import quoted, took, where
from mindscape.domain.waste import Call
from mindscape.domain.wording import counted, dollars

_LOOP = 4
_HOOKED = ("git commit", "git push")
"""They fail because a check does, which the agent could run itself."""


def loops(history: History) -> Iterator[Finding]:
    """Of those that are alike, only the longest with something new, or one habit would fill the report."""
    failed = (it for it in history.tools if went_wrong(it) and not is_check(it) and not is_passing(it))
    same = grouped(failed, lambda it: (it.run, it.thread, signature_of(it))).values()
    found = (own for own in same if len(own) >= _LOOP and cause_of(own[0]))
    calls = grouped(history.calls, lambda call: history.calls[call].run)
    for alike in grouped(found, lambda own: (own[0].agent, own[0].project, signature_of(own[0]))).values():
        own = max(alike, key=lambda own: (any(max(it.parts) > history.after for it in own), len(own)))
        others = len({it[0].run for it in alike}) - 1
        yield _loop(history, own, calls.get(own[0].run, []), others)


def _loop(history: History, own: Sequence[Act], calls: Sequence[Call], others: int) -> Finding:
    first, name, cause, rounds = own[0], doing(own[0]), cause_of(own[0]), _rounds(history, own)
    spent = total(cost_of(call) for call in calls if any(start <= call.start <= end for start, end in rounds))
    seconds = sum(end - start for start, end in rounds) / 10**6
    sequels = list(dict.fromkeys(filter(None, map(sequel_of, own[:MOST_SHOWN]))))
    details = f" ({'; '.join(sequels[:3])})" if sequels else ""
    projects = tuple(filter(None, [first.project]))
    what, remedy = (
        (
            f"run the checks behind {quoted(name)} first",
            "Before you try it, run the checks behind that yourself, and fix all that they find in one go.",
        )
        if name in _HOOKED
        else (
            f"find out why {quoted(name)} fails before it tries again",
            "If it does, find the cause before you try it again.",
        )
    )
    return Finding(
        layer=Layer.BEHAVIOUR,
        topic="loop",
        agent=first.agent,
        title=f"{quoted(name)} failed {len(own)} times in one run, for the same reason",
        detail=f"Each time it was {quoted(cause)}{where(history, projects)}. Getting past that took "
        + took(seconds)
        + (f" and {dollars(spent)}." if spent else ".")
        + f" It was so in {counted(others, 'other run')} too." * bool(others),
        proof=proof_of([evidence_of(it, quoted(f"{cause}: {sequel_of(it)}".rstrip(": "))) for it in own]),
        stake=stake(spent, seconds, len(own) + _LOOP * others),
        basis="It counts all work from each failure to the next attempt in that turn.",
        suggestion=Suggestion(
            kind=ChangeKind.RULE,
            matter=f"loop {name}",
            what=f"Tell each run{where(history, projects)} to {what}.",
            against="Every rule lengthens the brief." + " It has happened in one run only." * (not others),
            gauge=Gauge(Measure.FAILURES, (history.keyed(name),)),
            value=f'"{name}" has failed here again and again with "{cause}"{details}. {remedy}',
            projects=projects,
        ),
    )


def _rounds(history: History, failures: Sequence[Act]) -> list[tuple[int, int]]:
    """From each failure to the next attempt. Between two turns, the user may have been away for days."""
    name, following = doing(failures[0]), dict[Act, int]()
    for trace in {it.trace for it in failures}:
        attempts = [it for it in history.turns[trace] if it.tool and doing(it) == name]
        following |= {it: then.start for it, then in pairwise(attempts)}
    return [(it.start, following.get(it, it.end)) for it in failures]
