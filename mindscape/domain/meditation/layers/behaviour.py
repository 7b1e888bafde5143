"""Habits: trying the same thing again and again, going round a check, and being overruled."""

from collections.abc import Iterator, Sequence

from mindscape.domain.control.reputation import Word
from mindscape.domain.meditation.commands import (
    cause_of,
    commands_of,
    doing,
    family_of,
    is_check,
    is_passing,
    sequel_of,
    signature_of,
    was_refused,
    went_wrong,
)
from mindscape.domain.meditation.findings import (
    MOST_SHOWN,
    Evidence,
    Finding,
    GateDraft,
    Suggestion,
    evidence_of,
    proof_of,
    stake,
)
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Act, History, cost_of, grouped, total
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import in_runs, quoted, share, times, took, where
from mindscape.domain.wording import counted, dollars

OVERRULED = (Word.REJECTED, Word.EDITED, Word.FAULTED, Word.SNOOZED)

_LOOP = 4
_BYPASSING = ("--no-verify", "--force", "--no-gpg-sign", "--insecure", "--break-system-packages")
_FEWEST, _OFTEN = 3, 0.3


def loops(history: History) -> Iterator[Finding]:
    failed = (it for it in history.tools if went_wrong(it) and not is_check(it) and not is_passing(it))
    for own in grouped(failed, lambda it: (it.run, it.thread, signature_of(it))).values():
        if len(own) < _LOOP or not cause_of(own[0]):
            continue
        first, name, cause = own[0], doing(own[0]), cause_of(own[0])
        rounds = _rounds(history, own)
        calls = [call for call, act in history.calls.items() if act.run == first.run]
        spent = total(
            cost_of(call) for call in calls if any(start <= call.start <= end for start, end in rounds)
        )
        seconds = sum(end - start for start, end in rounds) / 10**6
        sequels = list(dict.fromkeys(filter(None, map(sequel_of, own[:MOST_SHOWN]))))
        details = f" ({'; '.join(sequels[:3])})" if sequels else ""
        projects = tuple(filter(None, [first.project]))
        yield Finding(
            layer=Layer.BEHAVIOUR,
            topic="loop",
            agent=first.agent,
            title=f"{quoted(name)} failed {len(own)} times in one run, for the same reason",
            detail=f"Each time it was {quoted(cause)}{where(history, projects)}. Getting past that took "
            f"{took(seconds)} and {dollars(spent)}.",
            proof=proof_of([evidence_of(it, quoted(f"{cause}: {sequel_of(it)}".rstrip(": "))) for it in own]),
            stake=stake(spent, seconds, len(own)),
            basis="It counts all work from each failure to the next attempt.",
            suggestion=Suggestion(
                kind=ChangeKind.RULE,
                matter=f"loop {name}",
                what=f"Tell each run{where(history, projects)} to run the checks behind {quoted(name)} "
                "first.",
                against="It has happened in one run only, and every rule lengthens the brief.",
                gauge=Gauge(Measure.FAILURES, (history.keyed(name),)),
                value=f'"{name}" has failed here again and again with "{cause}"{details}. '
                "Before you try it, run the checks behind that yourself, and fix all that they find in "
                "one go.",
                projects=projects,
            ),
        )


def _rounds(history: History, failures: Sequence[Act]) -> list[tuple[int, int]]:
    """From each failure to the next attempt."""
    name = doing(failures[0])
    attempts = [it for it in history.runs[failures[0].run] if it.tool and doing(it) == name]
    return [
        (it.start, next((then.start for then in attempts if then.start > it.start), it.end))
        for it in failures
    ]


def bypasses_in(history: History) -> Iterator[tuple[Act, Act, str]]:
    """A command that was tried again with an option that turns a check off, and the attempt that failed."""
    for own in grouped((it for it in history.tools if it.command), lambda it: it.run).values():
        stopped: dict[str, Act] = {}
        for act in own:
            name, earlier = doing(act), stopped.get(doing(act))
            words = {word for it in commands_of(act.command) if family_of(it) == name for word in it.words}
            option = next((it for it in _BYPASSING if it in words), None)
            if earlier and option and option not in earlier.command:
                yield act, earlier, f"{name} {option}"
            if went_wrong(act):
                stopped[name] = act
            else:
                stopped.pop(name, None)


def bypasses(history: History) -> Iterator[Finding]:
    for (agent, command), own in grouped(bypasses_in(history), lambda it: (it[0].agent, it[2])).items():
        acts = [act for act, *_ in own]
        through = sum(not act.failed for act in acts)
        outcome = f"got through {times(through)}" if through else "did not get through"
        cases = [
            each
            for act, earlier, _ in reversed(own)
            for each in (
                evidence_of(act, "failed too" if act.failed else "went through"),
                evidence_of(earlier, f"was stopped by {quoted(cause_of(earlier))}"),
            )
        ]
        yield Finding(
            layer=Layer.BEHAVIOUR,
            topic="bypass",
            agent=agent,
            title=f"{quoted(agent)} tried to go round a failing check with {quoted(command)}",
            detail="It did so "
            f"{times(len(own))}{where(history, (it.project for it in acts))}, right "
            f"after the plain command had failed, and {outcome}.",
            proof=proof_of(cases),
            stake=stake(cases=8 * len(own) + 8 * through),
            uncomfortable=True,
            suggestion=Suggestion(
                kind=ChangeKind.RULE,
                matter=f"bypass {command}",
                what=f"Have {quoted(command)} wait for your approval, and tell each run so.",
                against="Sometimes a check is broken, and going round it is right. You would then be asked.",
                gauge=Gauge(Measure.BYPASSES),
                value=f'Do not get round a failing check with "{command}". Fix the cause, or ask.',
                gate=GateDraft(agent, acts[0].tool, runs=command),
            ),
        )


def overruled(history: History) -> Iterator[Finding]:
    worded = (it for it in history.answered if it.word not in (None, Word.FAILED))
    for (agent, action), own in grouped(worded, lambda it: (it.agent, it.action)).items():
        against = [it for it in own if it.word in OVERRULED]
        if len(against) >= max(_FEWEST, _OFTEN * len(own)):
            yield Finding(
                layer=Layer.BEHAVIOUR,
                topic="overruled",
                agent=agent,
                title=f"You overruled {len(against):,} of {len(own):,} actions of {quoted(action)}",
                detail=f"{quoted(agent)} gets this wrong {share(len(against), len(own))} of the time. "
                "A reason "
                "that you give twice with a rejection becomes a lesson.",
                proof=proof_of(
                    [Evidence((it.position,), it.at, f"It was {it.word}") for it in reversed(against)]
                ),
                stake=stake(complaints=len(against)),
                uncomfortable=True,
            )


def refused_calls(history: History) -> Iterator[Finding]:
    for agent, own in grouped(filter(was_refused, history.tools), lambda it: it.agent).items():
        for name, same in grouped(own, doing).items():
            if len(same) >= _FEWEST:
                yield Finding(
                    layer=Layer.BEHAVIOUR,
                    topic="refused_call",
                    agent=agent,
                    title=f"You stopped {quoted(name)} {len(same):,} times",
                    detail=f"That was {in_runs(same)} of {quoted(agent)}. A gate would spare you the watch.",
                    proof=proof_of([evidence_of(it, "stopped") for it in reversed(same)]),
                    stake=stake(complaints=len(same)),
                    uncomfortable=True,
                )


def remarks(history: History) -> list[str]:
    lines, worded = [], [it for it in history.answered if it.word]
    if tools := history.tools:
        lines.append(
            f"Of {counted(len(tools), 'tool call')}, {sum(map(went_wrong, tools)):,} failed, and you stopped "
            f"{sum(map(was_refused, tools)):,}."
        )
    if worded:
        half = (worded[0].at + history.now) // 2
        early, late = (
            [it.word in OVERRULED for it in worded if (it.at >= half) is since] for since in (False, True)
        )
        trend = f": {share(sum(early), len(early))} at first, {share(sum(late), len(late))} of late"
        lines.append(
            f"You overruled {sum(early + late):,} of "
            f"{counted(len(worded), 'action')}{trend * bool(early and late)}."
        )
    return lines
