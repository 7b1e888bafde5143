"""How well memory understands, going by the owner's corrections, and how well it forgets."""

from collections.abc import Iterator, Sequence

from mindscape.domain.instants import DAY
from mindscape.domain.meditation.findings import Evidence, Finding, Proof, Suggestion, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import Extracted, Fault, History, grouped
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import share
from mindscape.domain.meditation.tuning import Dial
from mindscape.domain.memory.graph.confidence import PROMOTE, in_words
from mindscape.domain.memory.lane import EXTRACTOR, SCORER
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.night.cast import DECAY
from mindscape.domain.wording import counted

_FEWEST = 5
_STEP, _LONGER, _LONGEST = 5, 15, 120
_ESSENTIAL = (EntityKind.PERSON, EntityKind.PLACE)


def _proof(wrong: Sequence[Extracted]) -> Proof:
    return proof_of(
        [
            Evidence(
                (it.corrected or it.position,),
                it.at,
                f"You hid a {it.kind} of confidence {in_words(it.score)}",
            )
            for it in reversed(wrong)
        ]
    )


def wrong_entities(history: History) -> Iterator[Finding]:
    every, keep = history.extracted, history.tuning.keep
    for kind, own in grouped(every, lambda it: it.kind).items():
        wrong = [it for it in own if it.fault is Fault.WRONG]
        if len(wrong) >= max(_FEWEST, 0.6 * len(own)) and kind not in (
            *_ESSENTIAL,
            *history.tuning.dropped_kinds,
        ):
            yield _unwanted(kind, own, wrong)
            every = [it for it in every if it.kind is not kind]
    wrong = [it for it in every if it.fault is Fault.WRONG]
    if len(wrong) < _FEWEST:
        return
    yield Finding(
        layer=Layer.KNOWLEDGE,
        topic="wrong_entities",
        agent=SCORER,
        title=f"You hid {len(wrong):,} of {len(every):,} new entities as wrong",
        detail=f"A finding is kept from a confidence of {in_words(keep)}.",
        proof=_proof(wrong),
        stake=stake(complaints=len(wrong)),
        uncomfortable=True,
        suggestion=next(
            filter(None, (_raising(every, keep, it) for it in range(keep + _STEP, PROMOTE, _STEP))), None
        ),
    )


def _raising(every: Sequence[Extracted], keep: int, higher: int) -> Suggestion | None:
    """Only if it would have caught most of the wrong ones, and more of those than of others."""
    lost = [it.fault is Fault.WRONG for it in every if it.score < higher]
    wrong = sum(it.fault is Fault.WRONG for it in every)
    if sum(lost) < max(wrong, len(lost)) / 2:
        return None
    return Suggestion(
        kind=ChangeKind.PARAMETER,
        matter=Dial.KEEP,
        what=f"Keep a finding only from a confidence of {in_words(higher)}.",
        against="Some true names would be skipped until they come up again.",
        gauge=Gauge(Measure.CORRECTIONS),
        name=Dial.KEEP,
        before=str(keep),
        value=str(higher),
        dial=Dial.KEEP,
        replay=f"{sum(lost):,} of the {wrong:,} wrong entities would have been skipped, and so would "
        f"{len(lost) - sum(lost):,} that you let stand.",
    )


def _unwanted(kind: EntityKind, own: Sequence[Extracted], wrong: Sequence[Extracted]) -> Finding:
    return Finding(
        layer=Layer.KNOWLEDGE,
        topic="unwanted_kind",
        agent=EXTRACTOR,
        title=f"You hid {len(wrong):,} of {len(own):,} new entities of the kind {kind}",
        detail="That kind seems to be of no use here.",
        proof=_proof(wrong),
        stake=stake(complaints=len(wrong)),
        uncomfortable=True,
        suggestion=Suggestion(
            kind=ChangeKind.ENTITY_SCHEMA,
            matter=f"{Dial.DROPPED_KIND} {kind}",
            what=f"Keep no more entities of the kind {kind}.",
            against="The right ones would go with the wrong. Their messages would still be recalled.",
            gauge=Gauge(Measure.CORRECTIONS),
            name=Dial.DROPPED_KIND,
            value=kind,
            dial=Dial.DROPPED_KIND,
            replay=f"{len(wrong):,} wrong entities would have been skipped, and "
            f"{len(own) - len(wrong):,} others.",
        ),
    )


def early_archiving(history: History) -> Iterator[Finding]:
    revived, life = [it for it in history.archived if it.used], history.tuning.half_life_days
    if len(revived) < max(2 * _FEWEST, 0.2 * len(history.archived)) or life >= _LONGEST:
        return
    waits = {it: ((it.used_at or it.at) - it.at) // DAY for it in revived}
    yield Finding(
        layer=Layer.KNOWLEDGE,
        topic="early_archiving",
        agent=DECAY.name,
        title=f"{len(revived):,} of {len(history.archived):,} archived messages were needed again",
        detail="Recall finds an archived message, but briefs leave it out.",
        proof=proof_of(
            [
                Evidence((it.used or 0,), it.used_at or 0, f"Used {counted(waits[it], 'day')} later")
                for it in revived
            ]
        ),
        stake=stake(cases=len(revived) // 2),
        suggestion=Suggestion(
            kind=ChangeKind.MEMORY_POLICY,
            matter=Dial.HALF_LIFE,
            what=f"Let salience halve in {life + _LONGER} days, not {life}.",
            against="More stale messages would reach briefs. What is archived stays so until it is used.",
            gauge=Gauge(Measure.REVIVALS),
            name=Dial.HALF_LIFE,
            before=str(life),
            value=str(life + _LONGER),
            dial=Dial.HALF_LIFE,
            replay=f"At most {sum(wait < 3 * _LONGER for wait in waits.values()):,} of them would have been "
            "used before they were archived.",
        ),
    )


def remarks(history: History) -> list[str]:
    lines, every = [], history.extracted
    if every:
        faulted = sum(it.fault is not None for it in every)
        lines.append(
            f"You corrected {faulted:,} of the {len(every):,} entities that were mentioned "
            f"({share(faulted, len(every))}). One that nobody has looked at may still be wrong."
        )
    if archived := history.archived:
        lines.append(
            f"Of {counted(len(archived), 'archived message')}, "
            f"{sum(bool(it.used) for it in archived):,} came back."
        )
    return lines
