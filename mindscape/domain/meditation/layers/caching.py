"""Poor use of the prompt cache, and contexts that have grown long."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from mindscape.domain.meditation.findings import Finding, Suggestion, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import History, total
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.layers.money import Loss, by_agent, is_material, of_spending, proof_of_losses
from mindscape.domain.meditation.phrases import quoted, took
from mindscape.domain.spans import Tokens
from mindscape.domain.waste import LEAST_REWRITE, LONG_LIFE, SHORT_LIFE, Call, RewriteCause, rewrites
from mindscape.domain.wording import counted, dollars

LONG_CONTEXT = 100_000

_COST = Gauge(Measure.COST)


def _price(call: Call, tokens: Tokens) -> Decimal:
    return call.rate.cost(tokens, 0) if call.rate else Decimal(0)


def expired_caches(history: History) -> Iterator[Finding]:
    paused = {
        it.call: it for thread in history.threads for it in rewrites(thread) if it.cause is RewriteCause.PAUSE
    }
    losses = (
        Loss(call, it.extra, f"{it.tokens:,} tokens written again after a pause of {took(it.pause)}")
        for call, it in paused.items()
        if it.extra
    )
    for agent, own, amount in by_agent(history, losses):
        bridged = [it for it in own if paused[it.call].life < paused[it.call].pause * 10**6 <= LONG_LIFE]
        calls = [
            call for call, act in history.calls.items() if act.agent == agent and call.tokens.cache_write
        ]
        short = {call: call.tokens.cache_write - call.tokens.cache_write_1h for call in calls}
        short |= {it.call: max(0, short.get(it.call, 0) - paused[it.call].tokens) for it in bridged}
        premium = total(
            _price(call, Tokens(cache_write=size, cache_write_1h=size))
            - _price(call, Tokens(cache_write=size))
            for call, size in short.items()
        )
        net = total(it.amount for it in bridged) - premium
        replay = (
            f"A one-hour cache would have bridged {len(bridged):,} of these pauses, and its dearer "
            "writes would "
            f"have cost {dollars(premium)}: {dollars(abs(net))} {'less' if net > 0 else 'more'} in all."
        )
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="expired_cache",
            agent=agent,
            title=f"{dollars(amount)} went on caches that expired during pauses",
            detail=f"That is {of_spending(history, agent, amount)} by {quoted(agent)}. After "
            f"{counted(len(own), 'pause')} the whole conversation was paid for again.",
            proof=proof_of_losses(history, own),
            stake=stake(amount),
            saving=amount,
            basis="It is what writing those tokens cost beyond reading them. Not every pause can be avoided.",
            # Only a provider that charges for writes has a one-hour cache to price.
            suggestion=_against_pauses(history, agent, net, replay if calls else None),
        )


def _against_pauses(history: History, agent: str, net: Decimal, replay: str | None) -> Suggestion | None:
    if agent in history.coding_agents:
        return Suggestion(
            kind=ChangeKind.ADVICE,
            matter="pauses",
            what=f"Compact a long conversation with {quoted(agent)} before you step away, while its cache is "
            "warm. After a break, begin the next task in a new session.",
            against="A summary loses detail, which the agent may have to read again.",
            gauge=_COST,
            replay=replay,
        )
    if replay is None or not is_material(history.spent, agent, net):
        return None
    return Suggestion(
        kind=ChangeKind.PARAMETER,
        matter="prompt cache",
        what="Cache prompts for an hour.",
        against="Every write costs more, so it pays only while such pauses stay common.",
        gauge=_COST,
        name="prompt_cache",
        before="5m",
        value="1h",
        replay=replay,
    )


def _uncached(history: History) -> Iterator[Loss]:
    for thread in history.threads:
        if any(call.tokens.cache_read or call.tokens.cache_write for call in thread.calls):
            continue
        for before, call in pairwise(thread.calls):
            known = before.tokens.input
            grows = before.model == call.model and LEAST_REWRITE <= known < call.tokens.input
            if grows and call.start - before.start < SHORT_LIFE:
                cached = Tokens(cache_read=known, cache_write=call.tokens.input - known)
                saved = _price(call, Tokens(input=call.tokens.input)) - _price(call, cached)
                yield Loss(call, saved, f"{known:,} tokens sent again at the full price")


def unused_caches(history: History) -> Iterator[Finding]:
    for agent, own, amount in by_agent(history, _uncached(history)):
        switching_on = Suggestion(
            kind=ChangeKind.PARAMETER,
            matter="prompt cache",
            what="Switch the prompt cache on.",
            against="If the start of the prompt changes from call to call, each pays for a write and "
            "none reads.",
            gauge=_COST,
            name="prompt_cache",
            value="5m",
            replay=f"{len(own):,} calls would have cost about {dollars(amount)} less.",
        )
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="unused_cache",
            agent=agent,
            title=f"{quoted(agent)} uses no prompt cache, which could save about {dollars(amount)}",
            detail=f"That is {of_spending(history, agent, amount)}. {len(own):,} calls came within "
            "five minutes "
            "of a shorter one in the same conversation.",
            proof=proof_of_losses(history, own),
            stake=stake(amount),
            saving=amount,
            basis="Each call is taken to begin with the whole input of the call before it.",
            suggestion=None if agent in history.coding_agents else switching_on,
        )


def long_contexts(history: History) -> Iterator[Finding]:
    losses = (
        Loss(call, _price(call, Tokens(cache_read=excess)), f"a context of {call.tokens.context:,} tokens")
        for call in history.calls
        if (excess := call.tokens.cache_read - LONG_CONTEXT) > 0
    )
    for agent, own, amount in by_agent(history, losses):
        runs = counted(len({history.calls[it.call].run for it in own}), "run")
        yield Finding(
            layer=Layer.PERFORMANCE,
            topic="long_context",
            agent=agent,
            title=f"About {dollars(amount)} went on rereading very long conversations",
            detail=f"That is {of_spending(history, agent, amount)} by {quoted(agent)}: {len(own):,} calls in "
            f"{runs} each read over {LONG_CONTEXT:,} tokens.",
            proof=proof_of_losses(history, own),
            stake=stake(amount / 2),
            saving=amount,
            basis=f"It is the price of the cached tokens beyond {LONG_CONTEXT:,}. Compacting has a cost too.",
            suggestion=Suggestion(
                kind=ChangeKind.ADVICE,
                matter="long contexts",
                what=f"Give {quoted(agent)} each new task in a new session, and compact once a long one "
                "reaches a milestone.",
                against="Some tasks need all that came before.",
                gauge=_COST,
            ),
        )
