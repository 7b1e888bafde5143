"""The micro-steps of understanding. Each uses the words of one message, and the telling ones come first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mindscape.application.memory.journal import Milestone
from mindscape.domain.memory.graph.building import Known
from mindscape.domain.memory.graph.confidence import PROMOTE, Factors, in_words
from mindscape.domain.memory.graph.findings import Join, Mentioned, Skip, Stated, Understood
from mindscape.domain.memory.graph.joining import REASONS
from mindscape.domain.memory.graph.naming import shown
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.readings import SINGLE_VALUED, Reading
from mindscape.domain.wording import counted

_SKIPS = {
    Skip.ECHO: "it repeats what is already remembered",
    Skip.SYSTEM: "system text backs nothing",
    Skip.DISMISSED: "the owner marked this entity as wrong",
    Skip.RETRACTED: "the owner retracted this fact",
    Skip.UNWANTED: "the owner wants no entity of this kind",
    Skip.FOREIGN: "outside text gives only people, places and topics",
    Skip.UNFOUNDED: "its subject or object was skipped",
}
_MOST_NAMED = 12


def extraction(milestone: Milestone, readings: Sequence[tuple[Episode, Reading]]) -> None:
    for episode, reading in readings:
        for call in reading.calls:
            milestone.called(call)
        for remark in reading.remarks:
            milestone.step([episode.position], f"Left something out of message {episode.position}", remark)
    for episode, reading in sorted(readings, key=lambda pair: not pair[1].mentions):
        found = (f"{shown(m.name)} ({m.kind}, by {m.method})" for m in reading.mentions[:_MOST_NAMED])
        name = f"Found {_tally(len(reading.mentions), len(reading.claims))} in message {episode.position}"
        milestone.step([episode.position], name, "; ".join(found) or "It names nothing.")
    mentions = sum(len(reading.mentions) for _, reading in readings)
    milestone.summary = _tally(mentions, sum(len(reading.claims) for _, reading in readings))


def scoring(milestone: Milestone, built: Sequence[Understood], keep: int) -> None:
    found = [(each.payload.message, name, finding) for each in built for name, finding in _findings(each)]
    for message, name, finding in sorted(found, key=lambda each: not each[2].skipped):
        confidence = f"confidence {in_words(finding.factors.score)}"
        if finding.skipped is None:
            title = f"Kept {name}: {confidence}"
        else:
            title = f"Skipped {name}: {_SKIPS.get(finding.skipped, f'{confidence} under {in_words(keep)}')}"
        milestone.step([message], title, _spelled_out(finding.factors))
    skipped = sum(finding.skipped is not None for *_, finding in found)
    milestone.summary = f"{len(found) - skipped:,} kept, {skipped:,} skipped"


def building(milestone: Milestone, built: Sequence[Understood], known: Mapping[str, Known]) -> None:
    steps: list[tuple[str, int, str, str]] = []
    for each in built:
        message, scope = each.payload.message, known[each.payload.scope]
        for name, finding in _findings(each):
            if not finding.skipped:
                told = _of_fact(name, finding) if isinstance(finding, Stated) else _of_mention(name, finding)
                steps.append((told[0], message, *told[1:]))
            if isinstance(finding, Mentioned) and finding.promotes:
                root = scope.curation.resolve(finding.entity, finding.named, message)
                if root not in scope.promoted:
                    scope.promoted.add(root)
                    why = f"Confidence {in_words(finding.factors.score)} reaches {in_words(PROMOTE)}."
                    steps.append(("promoted", message, f"Promoted {name} to L1", why))
    order = ("merged", "promoted", "stated", "new", "known")
    for _, message, name, why in sorted(steps, key=lambda step: order.index(step[0])):
        milestone.step([message], name, why)
    counts = Counter(step[0] for step in steps)
    milestone.summary = (
        ", ".join(f"{counts[sort]:,} {sort}" for sort in order if counts[sort]) or "Nothing new"
    )


def _findings(understood: Understood) -> Iterator[tuple[str, Mentioned | Stated]]:
    names = [names[0] for names in understood.words.names]
    yield from zip(names, understood.payload.mentions, strict=True)
    for relation, fact in zip(understood.words.relations, understood.payload.facts, strict=True):
        yield f"“{names[fact.subject]} {relation.replace('_', ' ')} {names[fact.object]}”", fact


def _of_mention(name: str, mention: Mentioned) -> tuple[str, str, str]:
    why = REASONS[mention.join]
    if mention.join in (Join.NEW, Join.AMBIGUOUS):
        return "new", f"Added the {mention.kind} {name}", why
    if mention.join is Join.NAME:
        return "known", f"Recognised the {mention.kind} {name}", why
    return "merged", f"Merged {name} into a known {mention.kind}", why


def _of_fact(name: str, fact: Stated) -> tuple[str, str, str]:
    if fact.denied:
        return "stated", f"Ended {name}", "The message says that it holds no more."
    if fact.relation in SINGLE_VALUED:
        return "stated", f"Recorded {name}", "Only one holds at a time, so it ends any earlier one."
    return "stated", f"Recorded {name}", "It stands beside the subject's other facts."


def _tally(mentions: int, claims: int) -> str:
    return f"{counted(mentions, 'mention')} and {counted(claims, 'claim')}"


def _spelled_out(factors: Factors) -> str:
    return (
        ", ".join(f"{name} {in_words(value)}" for name, value in factors._asdict().items()).capitalize() + "."
    )
