"""What the findings on cost have in common."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from mindscape.domain.meditation.findings import Evidence, Proof, proof_of
from mindscape.domain.meditation.history import History, grouped, total
from mindscape.domain.meditation.phrases import share
from mindscape.domain.waste import Call
from mindscape.domain.wording import dollars

_LEAST, _LEAST_SHARE = Decimal("0.25"), Decimal("0.03")


class Loss(NamedTuple):
    call: Call
    amount: Decimal
    note: str


def by_agent(history: History, losses: Iterable[Loss]) -> Iterator[tuple[str, list[Loss], Decimal]]:
    """Only where the sum is worth the owner's time."""
    seen = (it for it in losses if it.call in history.calls)
    for agent, own in grouped(seen, lambda it: history.calls[it.call].agent).items():
        if is_material(history.spent, agent, amount := total(it.amount for it in own)):
            yield agent, own, amount


def is_material(spent: Mapping[str, Decimal], agent: str, amount: Decimal) -> bool:
    return amount >= max(_LEAST, _LEAST_SHARE * spent.get(agent, 0))


def of_spending(history: History, agent: str, amount: Decimal) -> str:
    return f"{share(float(amount), float(history.spent[agent]))} of the {dollars(history.spent[agent])} spent"


def proof_of_losses(history: History, losses: Iterable[Loss]) -> Proof:
    ranked = ((history.calls[it.call], it) for it in sorted(losses, key=lambda it: -it.amount))
    return proof_of(
        [
            Evidence(act.parts, act.start, f"{dollars(it.amount)}: {it.note}", act.trace, act.span)
            for act, it in ranked
        ]
    )
