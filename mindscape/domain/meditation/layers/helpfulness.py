"""Whether the agents are worth it, and tasks that come up often enough for a skill."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from mindscape.domain.meditation.commands import doing, only_reads, was_refused
from mindscape.domain.meditation.findings import Finding, Suggestion, evidence_of, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.guards import with_owners_word
from mindscape.domain.meditation.history import Act, History, Said, grouped, total
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.lessons.corrections import correction_in
from mindscape.domain.meditation.lessons.likeness import clusters, terms_in
from mindscape.domain.meditation.phrases import quoted, share, times, took, where
from mindscape.domain.meditation.skills import skill_file
from mindscape.domain.text import preview
from mindscape.domain.wording import counted, dollars

_FEWEST, _FEWEST_STEPS, _LONGEST_TASK = 3, 3, 300


def harm(history: History, agent: str | None, since: int) -> list[float]:
    """A turn counts against an agent if it failed. Each verdict of the owner's counts three times."""
    turns = (own for own in history.turns.values() if agent in (None, own[0].agent) and own[0].start >= since)
    verdicts = (it for it in history.said if agent in (None, it.agent) and it.at >= since)
    return with_owners_word(
        [any(it.failed and it.parent is None for it in own) for own in turns],
        [not it.helpful for it in verdicts if it.helpful is not None],
    )


def displeasure(history: History) -> Iterator[Finding]:
    verdicts = (it for it in history.said if it.helpful is not None and not it.action and not it.act)
    for agent, own in grouped(verdicts, lambda it: it.agent).items():
        if against := [it for it in own if not it.helpful]:
            samples = harm(history, agent, 0)
            yield Finding(
                layer=Layer.HELPFULNESS,
                topic="feedback",
                agent=agent,
                title=f"You found {quoted(agent)} unhelpful {times(len(against))}",
                detail=f"You praised it {times(len(own) - len(against))}. With each of your "
                "verdicts "
                f"weighing as much as three of its turns, {1 - fmean(samples):.0%} of its work went well.",
                proof=proof_of([evidence_of(it) for it in reversed(against)]),
                stake=stake(complaints=len(against)),
                uncomfortable=True,
            )


def recurring_tasks(history: History) -> Iterator[Finding]:
    """Only of coding agents: any other does the same task all day because that is its program."""
    asked = (
        it
        for it in history.said
        if it.act
        and it.project
        and len(it.text) < _LONGEST_TASK
        and not correction_in(it)
        and terms_in(it.text)
    )
    for (agent, project), own in grouped(asked, lambda it: (it.agent, it.project or "")).items():
        for same in clusters(own, [it.text for it in own], least=0.6):
            if (
                len({it.run for it in same}) >= _FEWEST
                and len(steps := _steps(history, same)) >= _FEWEST_STEPS
            ):
                yield _skill(history, agent, project, same, steps)


def _calls(history: History, asked: Said) -> list[Act]:
    turn = history.turns[asked.act.trace] if asked.act else []
    return [it for it in turn if it.command and not it.failed and not only_reads(it)]


def _steps(history: History, same: Sequence[Said]) -> list[Act]:
    """Of the latest turn, the commands that most of the turns ran."""
    turns = [{doing(it): it for it in _calls(history, asked)} for asked in same]
    counts = Counter(name for turn in turns for name in turn)
    return [act for name, act in turns[-1].items() if counts[name] >= max(_FEWEST, 0.6 * len(turns))]


def _skill(history: History, agent: str, project: str, same: Sequence[Said], steps: Sequence[Act]) -> Finding:
    shortest = min(same, key=lambda it: len(it.text))
    task = preview(shortest.text) or ""
    words = [it for it in re.findall(r"[a-z][a-z0-9]+", task.lower()) if terms_in(it)]
    name = "-".join(words[:3])[:50] or f"task-{history.keyed(task)[:6]}"
    usual = median(
        sum(it.seconds for it in history.turns[each.act.trace] if it.parent is None)
        for each in same
        if each.act
    )
    return Finding(
        layer=Layer.HELPFULNESS,
        topic="recurring_task",
        agent=agent,
        title=f"You asked {len(same):,} times for {quoted(task)}",
        detail=f"Each time{where(history, [project])}, it worked out the same {len(steps)} commands, "
        f"in about {took(usual)}.",
        proof=proof_of(
            [evidence_of(same[-1]), *map(evidence_of, steps[:3]), *map(evidence_of, same[:-1])], len(same)
        ),
        quotes=(*shortest.parts, *(position for it in steps for position in it.parts)),
        stake=stake(cases=2 * len(same)),
        suggestion=Suggestion(
            kind=ChangeKind.SKILL,
            matter=f"skill {name}",
            what=f"Make the skill {quoted(name)} of those commands.",
            against="They are copied from the latest run, with its arguments, and may not suit the next.",
            gauge=Gauge(Measure.TURN_SECONDS),
            name=name,
            value=skill_file(name, task, [it.command for it in steps]),
            projects=(project,),
        ),
    )


def remarks(history: History) -> list[str]:
    if not (turns := len(history.turns)):
        return []
    spent, tools = total(history.spent.values()), history.tools
    commits = sum(it.changes and bool(it.command) for it in tools)
    made = f"{counted(turns, 'turn')} in {counted(len(history.runs), 'run')}"
    bought = f"{dollars(spent)} bought {made}" if spent else f"No cost is known for {made}"
    working = sum(min(it.seconds, 600) for it in (*tools, *history.calls.values()) if not it.thread)
    corrections = sum(bool(correction_in(it)) for it in history.said)
    samples = harm(history, None, 0)
    return [
        bought + (f", with {counted(commits, 'commit')}." if commits else "."),
        f"Estimate: {took(working)} of work was done for you. It is the time of the agents' model and "
        "tool calls, "
        "each cut at ten minutes, and says nothing of how long you would have taken.",
        f"Friction: you gave {counted(corrections, 'correction')}, stopped "
        f"{counted(sum(map(was_refused, tools)), 'call')}, "
        f"and answered {counted(sum(it.word is not None for it in history.answered), 'request')}.",
        f"{share(len(samples) - sum(samples), len(samples))} of the turns ended without an error, with "
        "each of "
        "your verdicts counting as three turns.",
    ]
