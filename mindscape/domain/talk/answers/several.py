"""Several things at once."""

from collections.abc import Collection, Sequence
from datetime import tzinfo

from mindscape.domain.talk.answers import clauses
from mindscape.domain.talk.answers.clauses import against_usual, bullets, link
from mindscape.domain.talk.answers.telling import NO_ADVICE, WORKLOADS, opening_of
from mindscape.domain.talk.bundle import Thing
from mindscape.domain.talk.cuts import CUT
from mindscape.domain.talk.intents import Focus
from mindscape.domain.talk.measures import is_outlier, ratio_to
from mindscape.domain.talk.phrasing import Words, in_a_row, joined
from mindscape.domain.talk.selection import Kind


def about_several(things: Sequence[Thing], foci: Collection[Focus], zone: tzinfo) -> Words:
    found = [it for it in things if it.found]
    ends = [_common(found), NO_ADVICE if Focus.ADVICE in foci else ""]
    rows = [_brief(it, zone) if it.found else clauses.missing(it) for it in things]
    return joined([[f"The {len(things)} that you selected:", bullets(rows)], joined(ends)], "\n\n")


def _brief(thing: Thing, zone: tzinfo) -> Words:
    if thing.problem and thing.problem.startswith(CUT) and thing.figures is None:
        return [link(thing), " is in the log. Select fewer to hear more of it."]
    if thing.figures and thing.kind is Kind.PERIOD:
        return [link(thing), " had ", clauses.tally(thing.figures), "."]
    if thing.figures and thing.kind in WORKLOADS:
        work = [f"In {thing.figures.of}: ", clauses.tally(thing.figures), "."]
        return joined([opening_of(thing, zone), work, clauses.slowest(thing)])
    usual = against_usual(thing.duration_ms, thing.usual)
    spent = thing.figures and clauses.cost(thing.figures)
    return joined(
        [
            opening_of(thing, zone),
            f"That is {usual}." if usual else "",
            clauses.slowest(thing),
            clauses.failures(thing, 1),
            f"It used {spent}." if spent else "",
        ]
    )


def _common(things: Sequence[Thing]) -> Words:
    timed = [it for it in things if it.duration_ms and it.kind is not Kind.PERIOD]
    if len(timed) > 1:
        odd = [link(it) for it in timed if is_outlier(it.duration_ms, it.usual)]
        known = all(ratio_to(it.usual, it.duration_ms) is not None for it in timed)
        verdict: Words = (
            ["Far slower than usual: ", in_a_row(odd), "."]
            if odd
            else "None is far slower than usual."
            if known
            else ""
        )
        return joined([[link(max(timed, key=lambda it: it.duration_ms or 0)), " took longest."], verdict])
    medians = [(it.figures.median_ms, it) for it in things if it.figures and it.figures.median_ms]
    if len(medians) > 1:
        return ["By the median, the steps of ", link(max(medians, key=lambda it: it[0])[1]), " take longest."]
    return ""
