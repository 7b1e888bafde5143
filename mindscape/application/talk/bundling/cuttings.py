"""A span with those in it and around it, as a thing of the bundle."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mindscape.application.talk.bundling.look import Gathering
from mindscape.application.talk.bundling.steps import RUNNING, step_of, usual_for
from mindscape.domain.explanations import change_in, decision_in, detail_in, text_in
from mindscape.domain.spans import MODEL_CALLS, Outcome, SpanKind
from mindscape.domain.talk.bundle import Figures, Line, Listed, Step, Thing, listed
from mindscape.domain.talk.cuts import begun
from mindscape.domain.talk.phrasing import closed, took
from mindscape.domain.talk.selection import Kind, Selected, key_of
from mindscape.domain.waterfall import Row
from mindscape.domain.wording import counted
from mindscape.projections.talk.timings import Placed
from mindscape.projections.traces.content import WholeSpan, whole_spans

_NOUNS = {
    SpanKind.LLM: "model call",
    SpanKind.TOOL: "tool call",
    SpanKind.PROMPT: "turn",
    SpanKind.OTHER: "step",
}


@dataclass(frozen=True)
class Cutting:
    """The spans of a selection, and those around it."""

    own: Placed
    organism: str
    inside: Sequence[Placed]
    parent: Placed | None = None
    before: Sequence[Placed] = ()
    after: Sequence[Placed] = ()


def cutting_at(rows: Sequence[Row[Placed]], place: int) -> Cutting:
    row = rows[place]
    end = next((at for at in range(place + 1, len(rows)) if rows[at].depth <= row.depth), len(rows))
    parent = next((it.span for it in reversed(rows[:place]) if it.depth < row.depth), None)
    before, after = (
        [it.span for it in side if it.span.parent_id == row.span.parent_id]
        for side in (reversed(rows[:place]), rows[end:])
    )
    inside = [it.span for it in rows[place + 1 : end]]
    return Cutting(row.span, row.agent or row.span.service, inside, parent, before, after)


def cutting_of(spans: Sequence[Placed]) -> Cutting:
    lead = min(spans, key=lambda it: (it.parent_id is not None, it.start_ns, it.span_id))
    return Cutting(lead, lead.agent or lead.service, [it for it in spans if it is not lead])


def _leaves(gathering: Gathering, spans: Sequence[Placed]) -> list[Placed]:
    """Those that have ended and have no step of any length in them, the longest first."""
    lasting = [it for it in spans if it.start_ns < it.end_ns <= gathering.snapshot.cut_ns]
    parents = {(it.trace_id, it.parent_id) for it in spans if it.start_ns < it.end_ns}
    leaves = (it for it in lasting if (it.trace_id, it.span_id) not in parents)
    return sorted(leaves, key=lambda it: (it.start_ns - it.end_ns, it.span_id))


def time_spent(gathering: Gathering, spans: Sequence[Placed]) -> list[Line]:
    spent: Counter[str] = Counter()
    many: Counter[str] = Counter()
    for it in _leaves(gathering, spans):
        noun = (
            "model call"
            if it.kind in MODEL_CALLS
            else "tool call"
            if it.kind == SpanKind.TOOL
            else "other step"
        )
        spent[noun] += it.end_ns - it.start_ns
        many[noun] += 1
    if many.total() < 2:
        return []
    shares = ", ".join(f"{took(ns / 1e6)} in {counted(many[noun], noun)}" for noun, ns in spent.most_common())
    return [Line(says=f"Its steps add up to {shares}.")]


async def _nothing() -> None:
    return None


async def thing_of(gathering: Gathering, selected: Selected, cutting: Cutting) -> Thing:
    snapshot, own, most = gathering.snapshot, cutting.own, gathering.items
    leaves = _leaves(gathering, cutting.inside)
    slowest, parent = leaves[0] if leaves else None, cutting.parent if most else None
    failed = [it for it in cutting.inside if it.outcome == Outcome.ERROR and it.end_ns <= snapshot.cut_ns]
    failed.sort(key=lambda it: -it.start_ns)
    lists = {
        "failures": ("failed steps in it, the latest first", failed),
        "within": ("its other innermost steps, the longest first", leaves[1:]),
        "before": ("steps before it, the nearest first", cutting.before),
        "after": ("steps after it, the nearest first", cutting.after),
    }
    opened = [tuple(it.parts) for it in (own, slowest) if it]
    shown = [*(it for _, spans in lists.values() for it in spans[:most]), *([parent] if parent else [])]

    def usual(it: Placed | None) -> Awaitable[Figures | None]:
        return usual_for(snapshot, it, tuple(it.parts)) if it else _nothing()

    read, its_usual, slowests_usual = await asyncio.gather(
        whole_spans(snapshot, {*opened, *(tuple(it.parts) for it in shown)}, opened),
        usual(own),
        usual(slowest),
    )
    everything = [own, *cutting.inside, *cutting.before, *cutting.after]
    heard = min(max(it.end_ns for it in everything) // 1000, max(it.recorded_us for it in everything))

    def step(it: Placed) -> Step:
        return step_of(snapshot, read[tuple(it.parts)], heard)

    def listing(of: str, spans: Sequence[Placed]) -> Listed[Step] | None:
        return listed(of, [step(it) for it in spans[:most]], len(spans))

    whole, me = read[tuple(own.parts)], step(own)
    has_ended, tokens = own.end_ns <= snapshot.cut_ns, whole.span.tokens
    facts = [*(_explained(whole) if has_ended else ()), *time_spent(gathering, cutting.inside)]
    steps, errors = 1 + len(cutting.inside), len(failed) + (me.status == Outcome.ERROR)
    ms = None if me.status == RUNNING else me.duration_ms
    return Thing(
        selected.key,
        selected.kind,
        me.name,
        found=True,
        what=_NOUNS.get(SpanKind(own.kind), own.kind.replace("_", "-")),
        organism=key_of(Kind.ORGANISM, cutting.organism),
        status=me.status,
        began_at=me.began_at,
        duration_ms=me.duration_ms,
        error=me.error,
        reason=me.reason,
        input=_text(whole, "input"),
        output=_text(whole, "output") if has_ended else None,
        tokens=tokens.context + tokens.output if tokens and has_ended else 0,
        facts=listed("facts", facts),
        figures=Figures("it and all its steps", steps, errors, duration_ms=ms),
        usual=its_usual,
        slowest=slowest and replace(step(slowest), usual=slowests_usual),
        part_of=parent and step(parent),
        failures=listing(*lists["failures"]),
        before=listing(*lists["before"]),
        after=listing(*lists["after"]),
        within=listing(*lists["within"]),
    )


def _text(whole: WholeSpan, part: str) -> str | None:
    """A span whose body has expired still has the start of each."""
    if whole.body and (text := whole.body.text_of(getattr(whole.body, part))):
        return text
    return (start := getattr(whole.label, part)) and begun(start)


def _explained(whole: WholeSpan) -> list[Line]:
    attributes, said = whole.body.attributes if whole.body else {}, []
    if decision := decision_in(attributes):
        others = [it for it in decision.considered if it != decision.chosen]
        said.append(
            f"It chose {decision.chosen}" if decision.chosen else f"It considered {', '.join(others)}"
        )
        said += [f"It rejected {it.option}{f': {it.why}' if it.why else ''}" for it in decision.rejected]
        if decision.chosen and others and not decision.rejected:
            said.append(f"It also considered {', '.join(others)}")
    if any(change := change_in(attributes)):
        said.append(f"It changed {change[0] or 'nothing'} to {change[1] or 'nothing'}")
    if detail := detail_in(attributes):
        said.append(f"It reported {text_in(detail)}")
    return [Line(says=closed(each)) for each in said]
