"""The assistant against its Soul.md. Rules can check only a few kinds of promise, and say which."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from mindscape.domain.meditation.findings import Evidence, Finding, Suggestion, evidence_of, proof_of, stake
from mindscape.domain.meditation.gauges import Gauge, Measure
from mindscape.domain.meditation.history import History, Said, Spoken
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import quoted
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.wording import counted

_FEWEST, _OFTEN, _LONG = 3, 0.25, 250
_FLATTERY = re.compile(
    r"(?i)\b((great|excellent|brilliant|fantastic) (question|idea|point)|absolutely right)\b"
)
_BRIEF = r"\b(brief|concise|short|terse)\b"
_THOROUGH = r"\b(thorough|detailed|in full|in depth)\b"


class Promise(NamedTuple):
    name: str
    made_by: str
    is_broken: Callable[[Spoken], bool]
    broken: str
    remedy: str


_PROMISES = (
    Promise(
        "brevity",
        _BRIEF,
        lambda it: len(it.text.split()) > _LONG,
        f"ran over {_LONG} words",
        "Answer in at most 150 words, unless you are asked for more.",
    ),
    Promise(
        "no flattery",
        r"flatter|sycophan",
        lambda it: bool(_FLATTERY.search(it.text)),
        "flattered you",
        "Never praise a question or an idea. Begin with the answer.",
    ),
    Promise(
        "truth to the record",
        r"record shows|honest|truth|evidence",
        lambda it: it.invented,
        "cited what the log does not hold",
        "Cite only keys that you were given, copied exactly.",
    ),
)


class Wish(NamedTuple):
    asked_by: str
    against: str
    """What a Soul.md says that it contradicts."""
    line: str


WISHES = {
    "shorter": Wish(
        r"(?i)too (long|wordy|verbose)|\b(shorter|briefer)\b|wall of text",
        _THOROUGH,
        "I keep my answers short.",
    ),
    "fuller": Wish(
        r"(?i)too (short|brief|terse|curt)|more detail|in more depth",
        _BRIEF,
        "I give the details too, even where that makes an answer long.",
    ),
}


def complaints(history: History, wish: str) -> list[Said]:
    return [
        it for it in history.said if it.agent == ASSISTANT.name and re.search(WISHES[wish].asked_by, it.text)
    ]


def _promises(soul: str) -> dict[Promise, str]:
    """Each with the line that makes it."""
    lines = soul.splitlines()
    made = {
        it: next((line for line in lines if re.search(it.made_by, line, re.IGNORECASE)), "")
        for it in _PROMISES
    }
    return {promise: line.lstrip("-* ") for promise, line in made.items() if line}


def drift(history: History) -> Iterator[Finding]:
    """In an audit, the promises of the first Soul.md count too, though it no longer makes them."""
    today = _promises(history.soul)
    for promise, line in (_promises(history.first_soul or "") | today).items():
        broken = list(filter(promise.is_broken, history.spoken))
        if len(broken) < max(_FEWEST, _OFTEN * len(history.spoken)):
            continue
        correcting = Suggestion(
            kind=ChangeKind.STYLE,
            matter="style",
            what=f"Add to the assistant's instructions: {quoted(promise.remedy)}",
            against="You may like the replies as they are. Then it is the Soul.md that should change.",
            gauge=Gauge(Measure.COMPLAINTS, (promise.name,)),
            value=promise.remedy,
        )
        yield Finding(
            layer=Layer.IDENTITY,
            topic="drift" if promise in today else "audit",
            agent=ASSISTANT.name,
            title=f"{len(broken):,} of {len(history.spoken):,} replies {promise.broken}",
            detail=f"{'Soul.md says' if promise in today else 'The first Soul.md said'} {quoted(line)}",
            proof=proof_of([Evidence((it.position,), it.at, quoted(it.text)) for it in reversed(broken)]),
            stake=stake(cases=len(broken)),
            uncomfortable=True,
            suggestion=correcting if promise in today else None,
        )


def lapses(history: History, name: str, since: int) -> list[float]:
    """For the gauge: of a promise by reply, and of a wish by turn."""
    if name in WISHES:
        asked = complaints(history, name)
        return [it in asked for it in history.said if it.agent == ASSISTANT.name and it.at >= since]
    return [
        it.is_broken(said)
        for it in _PROMISES
        if it.name == name
        for said in history.spoken
        if said.at >= since
    ]


def wishes(history: History) -> Iterator[Finding]:
    for name, wish in WISHES.items():
        if len(asked := complaints(history, name)) < _FEWEST or wish.line in history.soul:
            continue
        lines = history.soul.rstrip("\n").split("\n")
        clash = next(
            (at for at, line in enumerate(lines) if re.search(wish.against, line, re.IGNORECASE)), None
        )
        gauge, against = Gauge(Measure.COMPLAINTS, (name,)), "You may have meant only those answers."
        if clash is None:
            what = f"Add to the assistant's instructions: {quoted(wish.line)}"
            suggestion = Suggestion(
                kind=ChangeKind.STYLE,
                matter="style",
                what=what,
                against=against,
                gauge=gauge,
                value=wish.line,
            )
        else:
            kept = [
                it
                for it in re.split(r"(?<=\.) ", lines[clash].lstrip("-* "))
                if not re.search(wish.against, it, re.IGNORECASE)
            ]
            suggestion = Suggestion(
                kind=ChangeKind.SOUL,
                matter="style",
                what="Change one line of Soul.md.",
                against=f"{against} And it changes who the assistant is, beyond how it words things.",
                gauge=gauge,
                before=history.soul,
                value="\n".join(
                    [*lines[:clash], f"- {' '.join([wish.line, *kept])}", *lines[clash + 1 :], ""]
                ),
            )
        yield Finding(
            layer=Layer.IDENTITY,
            topic="wish",
            agent=ASSISTANT.name,
            title=f"You asked {len(asked):,} times for {name} answers",
            detail="Soul.md does not speak of that."
            if clash is None
            else f"But Soul.md says {quoted(lines[clash].lstrip('-* '))}",
            proof=proof_of([evidence_of(it) for it in reversed(asked)]),
            stake=stake(complaints=len(asked)),
            suggestion=suggestion,
        )


def remarks(history: History) -> list[str]:
    lines = []
    if history.spoken:
        checked = ", ".join(it.name for it in _promises(history.soul))
        aligned = (
            "Drift was found in"
            if any(it.topic == "drift" for it in drift(history))
            else "No drift was found in"
        )
        lines.append(
            f"{aligned} {counted(len(history.spoken), 'turn')} that a model answered. Rules checked "
            f"{checked}."
            if checked
            else "Soul.md makes no promise that rules can check."
        )
    if (first := history.first_soul) is not None:
        kept = sum(
            it.size
            for it in SequenceMatcher(None, first.split(), history.soul.split(), False).get_matching_blocks()
        )
        gone = [it.name for it in _promises(first) if it not in _promises(history.soul)]
        state = (
            "is as it first was"
            if first == history.soul
            else f"keeps {kept / max(1, len(first.split())):.0%} of its first words"
        )
        lines.append(
            f"Monthly audit: Soul.md {state}." + f" It no longer promises {', '.join(gone)}." * bool(gone)
        )
    if lines and not history.spoken:
        lines.append("No model has written a reply, so there is no conduct to hold against it.")
    return lines
