"""Finding the failures and corrections that recur, and the lessons that they belong to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mindscape.domain.meditation.commands import (
    cause_of,
    commands_of,
    doing,
    family_of,
    is_check,
    is_passing,
    signature_of,
    went_wrong,
)
from mindscape.domain.meditation.findings import (
    MOST_SHOWN,
    Finding,
    GateDraft,
    Teaching,
    evidence_of,
    proof_of,
    stake,
)
from mindscape.domain.meditation.guards import weighed
from mindscape.domain.meditation.history import Act, History, Said, grouped
from mindscape.domain.meditation.kinds import Layer
from mindscape.domain.meditation.lessons.corrections import correction_in, rule_from
from mindscape.domain.meditation.lessons.lesson import Lesson, Occurrence, Origin
from mindscape.domain.meditation.lessons.likeness import Cosine, clusters, fits
from mindscape.domain.meditation.phrases import quoted, times, where
from mindscape.domain.wording import counted

_ENOUGH = 3
_RECENT_CALLS = 12
_REMEDIES = {
    "string to replace not found": "Read the lines again just before you edit them, and copy the old "
    "text exactly.",
    "has not been read yet": "Read a file before you write to it.",
    "modified since read": "Read a file again after a formatter or another tool has changed it.",
    "file does not exist": "List the folder or search for a file before you read it. Do not guess its path.",
    "exceeds maximum allowed": "Read a large file in parts, or search it.",
    "matches of the string to replace": "Give enough of the surrounding lines to make an edit's place "
    "unique.",
}


@dataclass(frozen=True, kw_only=True)
class Learnt:
    finding: Finding
    origin: Origin
    occurrences: Sequence[Occurrence]
    """All that the history holds."""
    projects: tuple[str, ...]
    known: Lesson | None
    signature: str | None = None


def learn(history: History, known: Mapping[Lesson, Teaching | None], cosine: Cosine | None) -> list[Learnt]:
    """Those with an occurrence that no lesson has yet."""
    counted_before = {it.position for lesson in known for it in lesson.occurrences}
    found = [*_of_corrections(history, known, cosine), *_of_failures(history, known)]
    fresh = (it for it in found if any(each.position not in counted_before for each in it.occurrences))
    return sorted(fresh, key=lambda it: -it.finding.stake)


def _occurrence(case: Act | Said) -> Occurrence:
    """By its first event, which stays the same as witnesses are added."""
    act, at = (case, case.start) if isinstance(case, Act) else (case.act, case.at)
    return Occurrence(min(case.parts), at, case.run, *((act.trace, act.span) if act else ()))


def _recurs(cases: Sequence[Act | Said]) -> bool:
    said = sum(isinstance(it, Said) for it in cases)
    return len({it.run for it in cases}) > 1 and weighed(len(cases) - said, said) >= _ENOUGH


def _of_failures(history: History, known: Mapping[Lesson, Teaching | None]) -> Iterator[Learnt]:
    lessons = {(it.noted.agent, it.noted.signature): it for it in known}
    tried = Counter((it.agent, doing(it)) for it in history.tools)
    failed = (it for it in history.tools if went_wrong(it) and not is_check(it) and not is_passing(it))
    for (agent, signature), own in grouped(failed, lambda it: (it.agent, signature_of(it))).items():
        name, cause, key = doing(own[-1]), cause_of(own[-1]), history.keyed(signature)
        lesson = lessons.get((agent, key))
        if len(cause) < 10 or not (lesson or _recurs(own)):
            continue
        places = {it.project for it in own} | set(lesson.noted.projects if lesson else ())
        # What goes wrong in several projects is the agent's own habit.
        is_general = len(places) > 1 or (lesson is not None and not lesson.noted.projects)
        projects = () if is_general else tuple(filter(None, places))
        remedy = next((rule for sign, rule in _REMEDIES.items() if sign in cause.lower()), None)
        rule = remedy or f'"{name}" keeps failing with "{cause}". See to that first, or take another way.'
        gate = (
            GateDraft(agent, own[0].tool, runs=name)
            if own[0].command and len(own) >= 0.8 * tried[agent, name]
            else None
        )
        runs = counted(len({it.run for it in own}), "run")
        finding = Finding(
            layer=Layer.BEHAVIOUR,
            topic="lesson",
            agent=agent,
            title=f"{quoted(name)} keeps failing with {quoted(cause, 80)}",
            detail=f"{quoted(agent)} made this mistake {times(len(own))}, in {runs}{where(history, places)}.",
            proof=proof_of([evidence_of(it, quoted(cause_of(it))) for it in reversed(own)]),
            stake=stake(seconds=sum(min(it.seconds, 60) for it in own), cases=len(own)),
            teaching=Teaching(rule=rule, paths=_paths(history, projects), gate=gate),
        )
        occurrences = list(map(_occurrence, own))
        yield Learnt(
            finding=finding,
            origin=Origin.FAILURE,
            occurrences=occurrences,
            projects=projects,
            known=lesson,
            signature=key,
        )


def _of_corrections(
    history: History, known: Mapping[Lesson, Teaching | None], cosine: Cosine | None
) -> Iterator[Learnt]:
    texts = {said: text for said in history.said if (text := correction_in(said))}
    owners = {each.position: lesson for lesson in known for each in lesson.occurrences}

    def lesson_of(said: Said) -> Lesson | None:
        taught = ((it, words) for it, words in known.items() if words and it.noted.agent == said.agent)
        alike = (it for it, words in taught if fits(texts[said], words.examples, cosine=cosine))
        return owners.get(min(said.parts)) or next(alike, None)

    by_lesson = grouped(texts, lesson_of)
    groups: list[tuple[Lesson | None, list[Said]]] = [(it, own) for it, own in by_lesson.items() if it]
    for own in grouped(by_lesson.get(None, ()), lambda it: it.agent).values():
        groups += [
            (None, it) for it in clusters(own, [texts[it] for it in own], cosine=cosine) if _recurs(it)
        ]
    for lesson, own in groups:
        # Only words that stand among the evidence may be kept, since they are erased with it.
        examples = tuple(texts[it] for it in own[-MOST_SHOWN:])
        places = {it.project for it in own} | set(lesson.noted.projects if lesson else ())
        projects = () if None in places else tuple(sorted(filter(None, places)))
        rule, runs = rule_from(examples), counted(len({it.run for it in own}), "run")
        finding = Finding(
            layer=Layer.BEHAVIOUR,
            topic="lesson",
            agent=own[0].agent,
            title=f"You keep correcting {quoted(own[0].agent)}: {quoted(examples[-1], 80)}",
            detail=f"You said so {times(len(own))}, in {runs}{where(history, places)}.",
            proof=proof_of([evidence_of(it) for it in reversed(own)]),
            stake=stake(complaints=len(own)),
            uncomfortable=lesson is not None,
            teaching=Teaching(
                rule=rule, examples=examples, paths=_paths(history, projects), gate=_gate(history, own)
            ),
        )
        yield Learnt(
            finding=finding,
            origin=Origin.CORRECTION,
            occurrences=list(map(_occurrence, own)),
            projects=projects,
            known=lesson,
        )


def _paths(history: History, projects: Sequence[str]) -> tuple[str, ...]:
    return tuple(history.places[it] for it in projects if it in history.places)


def _gate(history: History, corrections: Sequence[Said]) -> GateDraft | None:
    """On a command that a correction names, that ran just before two of them, and not right after any."""
    agent = corrections[0].agent
    words = {word.strip("`'\".,;:!?") for it in corrections for word in it.text.lower().split()}
    before, after = Counter[tuple[str | None, str]](), set[tuple[str | None, str]]()
    for said in corrections:
        calls = [it for it in history.runs.get(said.run, ()) if it.command]
        earlier, later = (
            [it for it in calls if it.start <= said.at],
            [it for it in calls if it.start > said.at],
        )
        before.update(_named(earlier[-_RECENT_CALLS:], words))
        after |= _named(later[:_RECENT_CALLS], words)
    blamed = [(count, -len(it[1]), it) for it, count in before.items() if count > 1 and it not in after]
    if not blamed:
        return None
    tool, runs = max(blamed)[2]
    return GateDraft(agent, tool, runs=runs)


def _named(calls: Sequence[Act], words: set[str]) -> set[tuple[str | None, str]]:
    found: set[tuple[str | None, str]] = set()
    for act in calls:
        for command in commands_of(act.command):
            family = family_of(command)
            options = [it for it in command.words[1:] if it.startswith("--") and {it, it[2:]} & words]
            names = [f"{family} {options[0]}"] if options else []
            names += [family] if family.split()[-1] in words and not options else []
            names += [command.program] if command.program in words - {"git"} and not options else []
            found.update((act.tool, name) for name in names)
    return found
