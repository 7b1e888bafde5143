"""Findings, and the events that show them."""

from datetime import datetime
from decimal import Decimal

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.meditation import findings as domain
from mindscape.graphql.describing import described, object_type
from mindscape.graphql.meditation.enums import Layer
from mindscape.graphql.scalars import BigInt

CODE = "What a user or an agent wrote stands between backticks."


@object_type
class Evidence:
    """One case."""

    position: BigInt = described("Of its event.")
    at: datetime = described("When it happened.")
    text: str = described(f"What it shows. {CODE}")
    trace_id: strawberry.ID | None = described("Of its span, if it is one.")
    span_id: strawberry.ID | None = described("Of its span, if it is one.")


@object_type
class Finding:
    """Something that a meditation found."""

    id: strawberry.ID = described("The position of its event.")
    layer: Layer = described("Where it belongs.")
    topic: str = described("The rule that found it, such as `failing_tool` or `lesson`.")
    organism: strawberry.ID = described("Whom it is about.")
    title: str = described(f"One line. {CODE}")
    detail: str = described(f"Its figures. {CODE}")
    saving_usd: Decimal | None = described("What could have been saved, at list prices.")
    estimate_basis: str | None = described("What its figures rest on, if they are estimates.")
    uncomfortable: bool = described("Whether the owner may not want to hear it.")
    by_model: bool = described("It is a language model's opinion, whose citations were checked.")
    cases: int = described("How many there are in all.")
    evidence: list[Evidence] = described("The six most telling of them.")


def finding_type(position: int, it: domain.Finding) -> Finding:
    return Finding(
        id=strawberry.ID(str(position)),
        layer=it.layer,
        topic=it.topic,
        organism=strawberry.ID(it.agent),
        title=it.title,
        detail=it.detail,
        saving_usd=it.saving,
        estimate_basis=it.basis,
        uncomfortable=it.uncomfortable,
        by_model=it.by_model,
        cases=it.proof.cases,
        evidence=[
            Evidence(
                position=BigInt(each.parts[0]),
                at=from_micros(each.at_us),
                text=each.text,
                trace_id=optional_id(each.trace),
                span_id=optional_id(each.span),
            )
            for each in it.proof.evidence
        ],
    )


def optional_id(id: str | int | None) -> strawberry.ID | None:
    return None if id is None else strawberry.ID(str(id))
