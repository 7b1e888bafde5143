"""A span of time: what stands out in it, what failed, and what it cost."""

from mindscape.domain.talk.answers import clauses
from mindscape.domain.talk.answers.clauses import bullets, line, lines
from mindscape.domain.talk.bundle import Thing
from mindscape.domain.talk.cuts import CUT
from mindscape.domain.talk.phrasing import Words, capital, joined
from mindscape.domain.talk.replies import Part
from mindscape.domain.wording import counted


def _named(period: Thing) -> Words:
    """At the start of a sentence."""
    return [Part(capital(period.name), period.key), ": "]


def _idle(period: Thing) -> Words:
    return [_named(period), "no step of any agent is recorded."]


def _caveat(period: Thing) -> Words:
    return [line(it) for it in (period.facts.shown if period.facts else ()) if it.says.startswith(CUT)]


def anomalies_in(period: Thing) -> Words:
    own, odd = period.figures, period.anomalies
    if own is None or not (own.steps or odd):
        return _idle(period)
    found = [line(it) for it in odd.shown[:8]] if odd else []
    if odd and odd.total > len(found):
        found.append(f"And {odd.total - len(found):,} more.")
    if period.failures:
        found.insert(0, joined([clauses.failures(period), _rate(period)]))
    head = joined(
        [[_named(period), clauses.tally(own), "."] if own.steps else _idle(period), _caveat(period)]
    )
    unknown = "" if period.usual else "The 7 days before hold no work to compare its cost with."
    if found:
        return joined([[head, " What stands out:", bullets(found)], unknown], "\n\n")
    calm = "I find nothing unusual: no outlier among its longest steps, no spike in cost and no block."
    return joined([head, calm, unknown, clauses.slowest(period, "The")])


def _rate(period: Thing) -> str:
    own, usual = period.figures, period.usual
    if not (own and usual and own.steps and usual.steps):
        return ""
    before = f"{usual.errors / usual.steps:.1%}" if usual.errors else "none"
    return f"Of its steps {own.errors / own.steps:.1%} failed, against {before} in the 7 days before."


def failures_in(period: Thing) -> Words:
    own, failed = period.figures, period.failures
    if own is None or not own.steps:
        return _idle(period)
    if failed is None:
        return [_named(period), f"nothing failed, in {counted(own.steps, 'step')}."]
    shown = [clauses.failure(it) for it in failed.shown]
    lead = "" if len(shown) == failed.total or not shown else " The latest:"
    return [_named(period), f"{failed.total:,} of {counted(own.steps, 'step')} failed.{lead}", bullets(shown)]


def cost_of(period: Thing) -> Words:
    own = period.figures
    if own is None or not own.steps:
        return _idle(period)
    if (spent := clauses.cost(own)) is None:
        return [_named(period), f"no model call among {counted(own.steps, 'step')}, and so no cost."]
    return joined([[_named(period), f"{spent}, with {own.tokens:,} tokens."], lines(period.facts, 3)])
