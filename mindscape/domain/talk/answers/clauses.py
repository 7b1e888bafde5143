"""The sentences that all answers are made of."""

import re
from collections.abc import Sequence

from mindscape.domain.spans import SpanKind
from mindscape.domain.talk.bundle import Figures, Line, Listed, Step, Thing
from mindscape.domain.talk.cuts import CUT
from mindscape.domain.talk.measures import ratio_to
from mindscape.domain.talk.phrasing import Words, capital, closed, in_a_row, joined, times, took
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import Kind
from mindscape.domain.text import preview
from mindscape.domain.wording import counted, dollars

ALIKE = 1.5
"""Lengths within this factor of each other are told as about the same."""

_TEXTS = (Kind.SPAN, Kind.TRACE, Kind.RUN, Kind.EVENT)
_CLUTTER = re.compile(r"</?tool_use_error>|(\\n)+(?![a-z])")
_MARK = re.compile(rf" ?{re.escape(CUT)}: [^\]]*\]")


def short(text: str, most: int = 160) -> str:
    """On one line. For a person, an ellipsis is the mark of a cut."""
    return preview(_CLUTTER.sub(" ", _MARK.sub("…", text)).strip(), most) or ""


def named(name: str, key: str | None) -> Part:
    """The name of a step is often a sentence or a command, and would run into ours."""
    is_text = bool(key and key.startswith(_TEXTS)) and " " in name
    return Part(f"“{short(name, 70)}”" if is_text else short(name, 70), key)


def link(it: Thing | Step) -> Part:
    return named(it.name, it.key)


def line(it: Line) -> Words:
    if it.says.startswith(CUT):
        return closed(capital(it.says.removeprefix(f"{CUT}: ").removesuffix("]")))
    says = short(it.says, 300)
    if it.subject is None:
        return says
    is_step = bool(it.key and it.key.startswith(Kind.SPAN))
    return [named(it.subject, it.key) if is_step else Part(short(it.subject, 70), it.key), f" {says}"]


def lines(found: Listed[Line] | None, most: int, between: str = " ") -> Words:
    return joined(map(line, found.shown[:most]), between) if found else ""


def bullets(items: Sequence[Words]) -> Words:
    return [["\n- ", each] for each in items]


def against_usual(ms: float | None, usual: Figures | None) -> str | None:
    """None if too few like it have gone before."""
    if (ratio := ratio_to(usual, ms)) is None or usual is None or ms is None:
        return None
    norm = took(usual.median_ms or 0)
    if ratio < 1 / ALIKE:
        return f"less than the usual {norm}"
    if ratio < ALIKE:
        return f"about the usual {norm}"
    if ms <= (usual.p95_ms or 0):
        return f"above the usual {norm}, but within the usual range of up to {took(usual.p95_ms or 0)}"
    return f"{times(ratio)} the usual {norm}"


def slowest(thing: Thing, whose: str = "Its") -> Words:
    if (step := thing.slowest) is None or step.duration_ms is None:
        return ""
    whole = thing.figures and thing.figures.duration_ms
    part = step.duration_ms / whole if whole else 0
    share = f" ({part:.0%} of the whole)" if 0.01 <= part <= 1 else ""
    usual = against_usual(step.duration_ms, step.usual)
    if usual and step.usual and step.kind == SpanKind.TOOL:
        usual += f" for {step.usual.of}"
    reason = f" Its recorded reason: “{short(step.reason)}”" if step.reason else ""
    said = f", at {took(step.duration_ms)}{share}{f': {usual}' if usual else ''}.{reason}"
    return [f"{whose} slowest step was ", link(step), said]


def failure(step: Step) -> Words:
    return [link(step), f": {closed(short(step.error, 100))}" if step.error else "."]


def failures(thing: Thing, most: int = 1) -> Words:
    """More than one make a list."""
    if (failed := thing.failures) is None:
        return ""
    shown, head = [failure(it) for it in failed.shown[:most]], f"{counted(failed.total, 'step')} failed"
    if len(shown) > 1:
        return [head, ":" if len(shown) == failed.total else ". The latest:", bullets(shown)]
    return [head, [", " if failed.total == 1 else ", most recently ", shown] if shown else "."]


def cost(figures: Figures) -> str | None:
    """An unknown cost never reads as none."""
    if not figures.model_calls:
        return None
    calls = counted(figures.model_calls, "model call")
    if figures.cost_usd is None:
        return f"{calls} without a known price"
    unpriced = f" ({figures.unpriced_calls:,} without a price)" if figures.unpriced_calls else ""
    return f"{dollars(figures.cost_usd)} for {calls}{unpriced}"


def tally(figures: Figures) -> Words:
    said = [
        counted(figures.steps, "step"),
        *([f"a median of {took(figures.median_ms)}"] if figures.median_ms and figures.steps > 1 else []),
        counted(figures.errors, "failure") if figures.errors else "no failure",
        *filter(None, [cost(figures)]),
    ]
    return [in_a_row(said), " (counting only the latest)" if figures.cut else ""]


def missing(thing: Thing) -> str:
    if thing.problem:
        return f"I could not read {thing.name}. {thing.problem}"
    return f"I find nothing of {thing.name} in the log, as of the instant viewed."
