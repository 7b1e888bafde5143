"""Work that a cheaper model could do."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from mindscape.domain.meditation.commands import only_reads
from mindscape.domain.meditation.findings import Finding, Suggestion, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Act, History, cost_of, grouped, total
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.layers.money import Loss, by_agent, of_spending, proof_of_losses
from mindscape.domain.meditation.phrases import quoted, share
from mindscape.domain.meditation.tuning import Dial
from mindscape.domain.portals import portal_of
from mindscape.domain.spans import SpanKind
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.waste import Call
from mindscape.domain.wording import counted, dollars

_SMALLER = (
    (r"claude.*(opus|sonnet)", "anthropic", "claude-haiku-4-5"),
    (r"gpt-5(?!.*(mini|nano))", "openai", "gpt-5-mini"),
    (r"gpt-4(?!.*(mini|nano))", "openai", "gpt-4.1-mini"),
    (r"gemini.*pro", "google", "gemini-2.5-flash"),
)
_WINDOW, _SHORT_ANSWER = 200_000, 100
_FEWEST, _MOSTLY = 20, 0.8
_READING = ("files", "web", "search", "planning")
_BASIS = "The same tokens are priced at the smaller model's list price. Nobody has tried it on this work."


def smaller_than(model: str) -> tuple[str, str] | None:
    """Its provider and its name."""
    return next(((provider, name) for pattern, provider, name in _SMALLER if re.search(pattern, model)), None)


def _losses(history: History, calls: Iterable[Call]) -> Iterator[Loss]:
    for call in calls:
        small = history.cheaper.get(call.model or "")
        if (
            small
            and call.tokens.context < _WINDOW
            and (saved := cost_of(call) - small.rate.cost(call.tokens, 1)) > 0
        ):
            yield Loss(
                call, saved, f"saved on a call to {quoted(call.model)} with {call.tokens.output:,} tokens out"
            )


def _choice(history: History, losses: list[Loss], amount: Decimal) -> tuple[str, str, str]:
    """The commonest model, the smaller one, and the replay."""
    [(model, _)] = Counter(it.call.model or "" for it in losses).most_common(1)
    small, spent = history.cheaper[model].model, total(cost_of(it.call) for it in losses)
    return (
        model,
        small,
        f"{len(losses):,} calls would have cost {dollars(spent - amount)}, not {dollars(spent)}.",
    )


def _looks_only(act: Act) -> bool:
    if act.command:
        return only_reads(act)
    return not act.changes and portal_of(act.tool or "").name in _READING


def reading_subagents(history: History) -> Iterator[Finding]:
    tools = grouped((it for it in history.tools if it.thread), lambda it: (it.run, it.thread))
    looking = {key for key, own in tools.items() if all(map(_looks_only, own))}
    calls = (call for call, act in history.calls.items() if (act.run, act.thread) in looking)
    for agent, own, amount in by_agent(history, _losses(history, calls)):
        model, small, replay = _choice(history, own, amount)
        subagents = counted(len({history.calls[it.call].thread for it in own}), "subagent")
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="cheaper_model",
            agent=agent,
            title=f"Subagents that only read and search could cost about {dollars(amount)} less",
            detail=f"That is {of_spending(history, agent, amount)} by {quoted(agent)}. {subagents} ran "
            "on a large "
            f"model, mostly {quoted(model)}, and wrote no file.",
            proof=proof_of_losses(history, own),
            stake=stake(amount),
            saving=amount,
            basis=_BASIS,
            suggestion=Suggestion(
                kind=ChangeKind.RULE,
                matter="subagents' model",
                what=f"Tell each run to give reading and searching to subagents on {quoted(small)}.",
                against="A small model may miss what matters, and its summary is all that the agent sees.",
                gauge=Gauge(Measure.COST),
                value=f"When a subagent only has to read or search, run it on the small model ({small}).",
                replay=replay,
            ),
        )


def simple_calls(history: History) -> Iterator[Finding]:
    """Of an agent whose calls nearly all give a short answer, and use no tool."""
    busy = {it.trace for it in history.acts if it.kind is SpanKind.TOOL or it.failed}
    every = Counter(act.agent for act in history.calls.values())
    simple = (
        call
        for call, act in history.calls.items()
        if call.tokens.output <= _SHORT_ANSWER
        and act.trace not in busy
        and act.agent not in history.coding_agents
    )
    for agent, own, amount in by_agent(history, _losses(history, simple)):
        if len(own) < max(_FEWEST, _MOSTLY * every[agent]):
            continue
        model, small, replay = _choice(history, own, amount)
        dial = Dial.TALK_MODEL if agent == ASSISTANT.name else None
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="cheaper_model",
            agent=agent,
            title=f"{quoted(agent)} could do its short answers for about {dollars(amount)} less",
            detail=f"That is {of_spending(history, agent, amount)}. {share(len(own), every[agent])} of "
            "its calls "
            f"used no tool, and had {quoted(model)} write at most {_SHORT_ANSWER} tokens.",
            proof=proof_of_losses(history, own),
            stake=stake(amount),
            saving=amount,
            basis=_BASIS,
            suggestion=Suggestion(
                kind=ChangeKind.MODEL,
                matter="model",
                what=f"Use {'the cheap model' if dial else quoted(small)} in place of {quoted(model)}.",
                against="A short answer can be a hard one. Only failures and your feedback would show "
                "a loss.",
                gauge=Gauge(Measure.COST),
                name=dial or "model",
                before=model,
                value="MINDSCAPE_LLM_MODEL" if dial else small,
                dial=dial,
                replay=replay,
            ),
        )
