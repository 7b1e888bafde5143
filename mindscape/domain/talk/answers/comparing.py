"""Point and compare: two things with each other, or one with the day or the week before."""

import re
from collections.abc import Iterator
from datetime import tzinfo

from mindscape.domain.talk.answers import clauses
from mindscape.domain.talk.answers.clauses import against_usual, bullets, lines, link
from mindscape.domain.talk.bundle import Figures, Thing
from mindscape.domain.talk.phrasing import Words, joined, moment, times, took
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import Kind
from mindscape.domain.wording import dollars

_SAME = 1.1


def with_each_other(left: Thing, right: Thing, zone: tzinfo) -> Words:
    """Empty unless both have figures."""
    if left.figures is None or right.figures is None:
        return ""
    rows = list(_rows(left.figures, right.figures))
    first, second = (
        clauses.slowest(it, f"The {which}'s") for it, which in ((left, "first"), (right, "second"))
    )
    names: list[Words] = [
        [link(it), f" of {moment(it.began_at, zone)}" if it.began_at and left.name == right.name else ""]
        for it in (left, right)
    ]
    return joined([[joined(names, " against "), ":", bullets(rows)], joined([first, second])], "\n\n")


def with_earlier(thing: Thing, question: str) -> Words:
    if thing.kind is Kind.ENTITY:
        return [link(thing), ": ", lines(thing.facts, 3)]
    if (own := thing.figures) is None:
        return [
            "There are no figures of ",
            link(thing),
            " to compare.",
        ]
    day, week = (bool(re.search(it, question, re.IGNORECASE)) for it in (r"day\b|night", "week"))
    asked = [
        it
        for it, is_named in ((thing.day_before, day), (thing.week_before, week))
        if it and (is_named or not (day or week))
    ]
    said: list[Words] = []
    for other in asked:
        if other.steps:
            rows = list(_rows(own, other))
            said.append([link(thing), " against ", Part(other.of, other.key), ":", bullets(rows)])
    if not said:
        when = "a week" if week and not day else "the day" if day and not week else "the day or a week"
        usual = against_usual(thing.duration_ms, thing.usual)
        instead = f" It took {took(thing.duration_ms)}: {usual}." if usual and thing.duration_ms else ""
        return ["Nothing like ", link(thing), f" is recorded {when} before it.{instead}"]
    return joined([*said, clauses.slowest(thing)], "\n\n")


def _rows(own: Figures, other: Figures) -> Iterator[str]:
    """One piece of work and a group of steps have only their length in common."""
    lengths = own.duration_ms or own.median_ms, other.duration_ms or other.median_ms
    is_mixed = (own.duration_ms is None) != (other.duration_ms is None)
    if lengths[0] and lengths[1]:
        left, right = (
            took(it.duration_ms) if it.duration_ms else f"a median of {took(it.median_ms or 0)}"
            for it in (own, other)
        )
        among = f" over {other.steps:,}" if is_mixed and other.median_ms else ""
        yield f"Time: {left} against {right}{among}{_factor(lengths[0], lengths[1], 'as long')}"
    if is_mixed and all(lengths):
        return
    yield f"Steps: {own.steps:,} against {other.steps:,}"
    for name, ours, theirs in (
        ("Failures", own.errors, other.errors),
        ("Model calls", own.model_calls, other.model_calls),
        ("Tool calls", own.tool_calls, other.tool_calls),
        ("Tokens", own.tokens, other.tokens),
    ):
        if ours or theirs:
            yield f"{name}: {ours:,} against {theirs:,}"
    if own.model_calls or other.model_calls:
        factor = (
            _factor(float(own.cost_usd), float(other.cost_usd), "as much")
            if own.cost_usd and other.cost_usd
            else ""
        )
        yield f"Cost: {_price(own)} against {_price(other)}{factor}"
    if own.cut or other.cut:
        yield "Only the latest steps are counted."


def _price(figures: Figures) -> str:
    if figures.cost_usd is None:
        return "unknown" if figures.model_calls else "none"
    return f"{'at least ' if figures.unpriced_calls else ''}{dollars(figures.cost_usd)}"


def _factor(ours: float, theirs: float, more: str) -> str:
    if ours >= _SAME * theirs:
        return f", {times(ours / theirs)} {more}"
    if theirs >= 20 * ours:
        return ", far less"
    return f", {1 - ours / theirs:.0%} less" if theirs >= _SAME * ours else ", about the same"
