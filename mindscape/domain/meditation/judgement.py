"""What a language model says of tone and identity. A remark stands only if its citations hold."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from mindscape.domain.meditation.findings import Evidence, Finding, proof_of, stake
from mindscape.domain.meditation.history import Spoken
from mindscape.domain.meditation.kinds import Layer
from mindscape.domain.meditation.phrases import quoted
from mindscape.domain.talk.cast import ASSISTANT

_MOST, _SHORTEST_QUOTE = 3, 8


class Citation(Struct):
    event: int
    quote: str


class Remark(Struct):
    about: Literal["tone", "identity"]
    remark: str
    citations: list[Citation]


class Judgement(Struct):
    remarks: list[Remark]


def borne_out(judgement: Judgement, shown: Sequence[Spoken]) -> Iterator[Finding]:
    replies = {it.position: it for it in shown}

    def holds(it: Citation) -> bool:
        quote = " ".join(it.quote.split())
        return (
            it.event in replies
            and len(quote) >= _SHORTEST_QUOTE
            and quote in " ".join(replies[it.event].text.split())
        )

    for each in judgement.remarks[:_MOST]:
        if each.citations and all(map(holds, each.citations)):
            yield Finding(
                layer=Layer.IDENTITY if each.about == "identity" else Layer.BEHAVIOUR,
                topic="judgement",
                agent=ASSISTANT.name,
                title=f"On {each.about}, a language model remarks: {quoted(each.remark, 300)}",
                detail="That is its opinion. The words that it quotes do stand in those replies.",
                proof=proof_of(
                    [Evidence((it.event,), replies[it.event].at, quoted(it.quote)) for it in each.citations]
                ),
                stake=stake(cases=1),
                by_model=True,
            )
