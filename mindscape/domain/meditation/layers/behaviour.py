"""Habits: going round a check, and being overruled."""

from collections.abc import Iterator

from mindscape.domain.control.reputation import Word
from mindscape.domain.meditation.commands import (
    cause_of,
    commands_of,
    doing,
    family_of,
    was_refused,
    went_wrong,
)
from mindscape.domain.meditation.findings import (
    Evidence,
    Finding,
    GateDraft,
    Suggestion,
    evidence_of,
    proof_of,
    stake,
)
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Act, History, grouped
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import in_runs, quoted, share, times, where
from mindscape.domain.wording import counted

OVERRULED = (Word.REJECTED, Word.EDITED, Word.FAULTED, Word.SNOOZED)

_BYPASSING = ("--no-verify", "--force", "--no-gpg-sign", "--insecure", "--break-system-packages")
_FEWEST, _OFTEN = 3, 0.3


def bypasses_in(history: History) -> Iterator[tuple[Act, Act, str]]:
    """A command that was tried again with an option that turns a check off, and the attempt that failed."""
    for own in grouped((it for it in history.tools if it.command), lambda it: it.run).values():
        stopped: dict[str, Act] = {}
        for act in own:
            if earlier := stopped.get(name := doing(act)):
                own_commands = (it for it in commands_of(act.command) if family_of(it) == name)
                words = {word for it in own_commands for word in it.words}
                option = next((it for it in _BYPASSING if it in words), None)
                if option and option not in earlier.command:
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
            proof=proof_of(cases, len(own)),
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
