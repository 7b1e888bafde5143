"""Whether autonomy fits the record, and whether the owner keeps up with what is asked."""

from collections.abc import Iterator

from mindscape.domain.control.dimensions import DIMENSIONS
from mindscape.domain.control.reputation import Word
from mindscape.domain.meditation.findings import Evidence, Finding, Suggestion, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import History, grouped
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import quoted
from mindscape.domain.wording import counted

_FEWEST, _OFTEN, _MOVED = 3, 0.3, 0.1


def promotions(history: History) -> Iterator[Finding]:
    for position, last, ahead in history.standings:
        if not (ahead and ahead.proposed):
            continue
        agent, action, held = last.agent, last.action, last.standing.tier
        own = [it for it in history.answered if (it.agent, it.action) == (agent, action) and it.word]
        good = [it for it in reversed(own) if it.word in (Word.APPROVED, Word.ENDORSED)]
        cases = [Evidence((it.position,), it.at, f"It was {it.word}") for it in good]
        yield Finding(
            layer=Layer.TRUST,
            topic="promotion",
            agent=agent,
            title=f"{quoted(agent)} has earned {ahead.tier.name} for {quoted(action)}",
            detail=f"It holds {held.name}, and its score has reached the next mark.",
            proof=proof_of(
                cases or [Evidence((position,), last.standing.reputation.at_us, "Its last weighing")]
            ),
            stake=stake(cases=len(good) // 2),
            suggestion=Suggestion(
                kind=ChangeKind.TRUST,
                matter=f"tier {action}",
                what=f"Promote it to {ahead.tier.name} for {quoted(action)}.",
                against="You would see less of what it does, and approvals may have become a habit.",
                gauge=Gauge(Measure.REFUSALS, (action,)),
                name=action,
                before=held.name,
                value=ahead.tier.name,
                tier=ahead.tier,
                replay=f"You would have been spared {counted(len(own), 'answer')}, of which "
                f"{len(own) - len(good):,} changed or stopped something.",
            ),
        )


def demotions(history: History) -> Iterator[Finding]:
    for (agent, action), own in grouped(history.demotions, lambda it: (it.agent, it.action)).items():
        ahead = next(
            (it.ahead for it in history.standings if (it.last.agent, it.last.action) == (agent, action)), None
        )
        back = (
            f" It needs {counted(ahead.approvals_needed, 'approval')} for {ahead.tier.name}." if ahead else ""
        )
        yield Finding(
            layer=Layer.TRUST,
            topic="demotion",
            agent=agent,
            title=f"{quoted(agent)} lost a tier for {quoted(action)}",
            detail=f"It had more freedom than its record bore out.{back}",
            proof=proof_of([Evidence((it.position,), it.at, "It was demoted") for it in reversed(own)]),
            stake=stake(complaints=2 * len(own)),
            uncomfortable=True,
        )


def unanswered(history: History) -> Iterator[Finding]:
    for agent, own in grouped(history.answered, lambda it: it.agent).items():
        if len(expired := [it for it in own if it.word is None]) >= max(_FEWEST, _OFTEN * len(own)):
            yield Finding(
                layer=Layer.TRUST,
                topic="unanswered",
                agent=agent,
                title=f"You let {len(expired):,} requests of {quoted(agent)} expire",
                detail="It can neither act nor earn trust without an answer. Notifications may help, "
                "or a gate "
                "for what you never want.",
                proof=proof_of(
                    [Evidence((it.position,), it.at, quoted(it.action)) for it in reversed(expired)]
                ),
                stake=stake(cases=len(expired)),
                uncomfortable=True,
            )


def remarks(history: History) -> list[str]:
    if not history.standings:
        return []
    moves = [
        f"{DIMENSIONS[aspect].title} of {quoted(agent)} went from {before.value:.0%} to "
        f"{now.value:.0%} in a week."
        for (agent, aspect), (before, now) in history.dimensions.items()
        if before.value is not None and now.value is not None and abs(now.value - before.value) >= _MOVED
    ]
    pairs = f"Trust is kept for {counted(len(history.standings), 'pair')} of an agent and an action."
    return [pairs, *(moves[:6] or ["No dimension has moved by ten points in a week."])]
