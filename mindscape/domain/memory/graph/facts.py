"""Facts with their time of validity, combined from statements in whatever order those arrived."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from mindscape.domain.memory.graph.confidence import Factors
from mindscape.domain.memory.graph.curation import Correction, Curation, Triple
from mindscape.domain.memory.readings import SINGLE_VALUED


class Statement(NamedTuple):
    """One message's word on a fact."""

    triple: Triple
    position: int
    slot: int
    message: int
    said_us: int
    since_us: int
    latest_us: int
    """The latest at which it can have begun. That orders statements, so a vague date yields to a sure one."""
    denied: bool
    factors: int

    @property
    def is_foreign(self) -> bool:
        return Factors.unpacked(self.factors, 0).is_foreign


@dataclass
class Fact:
    """One stretch of time in which a triple held. Who moves back to a town has two."""

    triple: Triple
    since_us: int | None
    """None if only its end was told."""
    until_us: int | None = None
    sources: list[Statement] = field(default_factory=list)
    ended_by: Statement | None = None
    corrections: list[Correction] = field(default_factory=list)
    current: bool = False

    @property
    def told(self) -> Statement:
        first = self.sources[0] if self.sources else self.ended_by
        assert first is not None
        return first

    @property
    def id(self) -> str:
        return ".".join((*self.triple, str(self.told.message)))

    @property
    def factors(self) -> Factors:
        best = max(each.factors for each in self.sources or [self.told])
        return Factors.unpacked(best, max(0, len({each.message for each in self.sources}) - 1))


def combine(statements: Iterable[Statement], curation: Curation, now_us: int) -> list[Fact]:
    """Current ones first, then the latest."""
    lines: defaultdict[tuple[str, ...], list[Fact]] = defaultdict(list)
    told = []
    for each in sorted(statements, key=attrgetter("latest_us", "said_us", "message", "slot")):
        triple, corrections = curation.revise(each.triple, each.said_us)
        if triple is not None and triple.subject != triple.object:
            rivals = triple[:2] if triple.relation in SINGLE_VALUED else triple
            told.append((rivals, triple, each, corrections))
    # Foreign words count only on matters of which nobody else has spoken, so they end and back no such fact.
    settled = {rivals for rivals, _, each, _ in told if not each.is_foreign}
    for rivals, triple, each, corrections in told:
        if not (rivals in settled and each.is_foreign) and (fact := _take(lines[rivals], triple, each)):
            fact.corrections = corrections or fact.corrections
    facts = [fact for line in lines.values() for fact in line]
    for fact in facts:
        begun = bool(fact.sources) and _has_begun(fact.told, now_us)
        fact.current = begun and not (fact.ended_by and _has_begun(fact.ended_by, now_us))
    return sorted(facts, key=lambda fact: (not fact.current, -fact.told.latest_us, fact.id))


def _has_begun(statement: Statement, now_us: int) -> bool:
    return statement.since_us <= max(now_us, statement.said_us)


def _take(line: list[Fact], triple: Triple, statement: Statement) -> Fact | None:
    """`line` has the facts that exclude each other. Only its last can be open."""
    standing = line[-1] if line and line[-1].ended_by is None else None
    same = standing is not None and standing.triple == triple
    if standing and same and not statement.denied:
        standing.sources.append(statement)
        if standing.since_us is not None and statement.since_us < standing.since_us:
            # It began earlier than was known, but not before the one that it followed had ended.
            standing.since_us = max([statement.since_us, *(f.until_us for f in line[-2:] if f.until_us)])
        return standing
    since = statement.since_us
    if standing and same == statement.denied:
        if since <= max(standing.sources[-1].since_us, standing.since_us or since):
            since = statement.latest_us
        standing.until_us, standing.ended_by = since, statement
    if not statement.denied:
        line.append(Fact(triple, since, sources=[statement]))
        return line[-1]
    if not any(fact.triple == triple for fact in line):
        line.insert(0, Fact(triple, None, since, ended_by=statement))
        return line[0]
    return None
