"""What a meditation finds, with its evidence and what it suggests."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

import msgspec
from msgspec import Struct

from mindscape.domain.control.tiers import Tier
from mindscape.domain.events import OBSERVED, SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.meditation.gauges import Gauge
from mindscape.domain.meditation.guards import weighed
from mindscape.domain.meditation.history import Act, Said
from mindscape.domain.meditation.kinds import ChangeKind, Layer
from mindscape.domain.meditation.phrases import quoted
from mindscape.domain.meditation.tuning import Dial
from mindscape.domain.wording import gist

MOST_FINDINGS = 12
MOST_DEFERRED = 8
MOST_SHOWN = 6


class Evidence(Struct, frozen=True, omit_defaults=True):
    parts: tuple[int, ...]
    """The positions of its events."""
    at_us: int
    text: str
    trace: str | None = None
    span: str | None = None


class Proof(Struct, frozen=True):
    evidence: tuple[Evidence, ...]
    cases: int
    newest: int
    """The last position among all of the cases."""


def proof_of(cases: Sequence[Evidence], count: int | None = None) -> Proof:
    """Only the first are kept, so give the most telling first. `count` is for cases of several events."""
    return Proof(tuple(cases[:MOST_SHOWN]), count or len(cases), max(max(each.parts) for each in cases))


class GateDraft(Struct, frozen=True, omit_defaults=True):
    agent: str
    tool: str | None = None
    runs: str | None = None


class Suggestion(Struct, frozen=True, omit_defaults=True, kw_only=True):
    kind: ChangeKind
    matter: str
    """Changes to one matter of one agent are related."""
    what: str
    against: str
    gauge: Gauge
    name: str | None = None
    """Of the setting, the skill or the class of action."""
    before: str | None = None
    value: str | None = None
    replay: str | None = None
    """What would have been different."""
    projects: tuple[str, ...] = ()
    """Their keys. Without any, it holds everywhere."""
    gate: GateDraft | None = None
    dial: Dial | None = None
    tier: Tier | None = None


class Teaching(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The words of a lesson."""

    rule: str
    examples: tuple[str, ...] = ()
    """Corrections by which later ones are known."""
    paths: tuple[str, ...] = ()
    """Of its projects."""
    gate: GateDraft | None = None
    replay: str | None = None


class Finding(Struct, frozen=True, omit_defaults=True, kw_only=True):
    layer: Layer
    topic: str
    """Names the rule that found it."""
    agent: str
    title: str
    detail: str
    proof: Proof
    stake: float
    saving: Decimal | None = None
    basis: str | None = None
    """What an estimate rests on. Without one, its figures are counts."""
    uncomfortable: bool = False
    deferred: bool = False
    by_model: bool = False
    suggestion: Suggestion | None = None
    teaching: Teaching | None = None
    quotes: tuple[int, ...] = ()
    """Events whose words it holds, though they may not be among its evidence."""


class FindingMade(Payload, frozen=True):
    """Its body is the `Finding`. Its sources are the events that it quotes."""

    topic = "meditation.found"

    meditation: str
    layer: Layer


def finding_event(meditation: str, place: int, finding: Finding, cause: Cause) -> Event[FindingMade]:
    id = stream_id(FindingMade.topic, meditation, str(place))
    shown = (position for each in finding.proof.evidence for position in each.parts)
    sources = tuple(sorted({*shown, *finding.quotes}))
    body = msgspec.json.encode(finding).decode()
    made = FindingMade(meditation, finding.layer)
    return Event(id, OBSERVED, made, cause.at, SYSTEM, sources, finding.title, body)


def stake(usd: Decimal | float = 0, seconds: float = 0, cases: int = 0, complaints: int = 0) -> float:
    """Only for ranking. A dollar is as much as four minutes of waiting, or four cases."""
    return float(usd) + seconds / 240 + weighed(cases, complaints) / 4


def evidence_of(case: Act | Said, note: str = "") -> Evidence:
    if isinstance(case, Said):
        span = (case.act.trace, case.act.span) if case.act else ()
        return Evidence(case.parts, case.at, f"You said {quoted(case.text)}", *span)
    named = quoted(case.command or " ".join(filter(None, (case.tool or case.name, gist(case.given)))), 90)
    return Evidence(case.parts, case.start, f"{named}: {note}" if note else named, case.trace, case.span)


def reported(found: Iterable[Finding], after: int) -> list[Finding]:
    """Those with new evidence, the weightiest first. However little it weighs, an uncomfortable one stays."""
    ranked = sorted((it for it in found if it.proof.newest > after), key=lambda it: -it.stake)
    sure = [it for it in ranked if not it.deferred]
    kept = sure[:MOST_FINDINGS]
    if not any(it.uncomfortable for it in kept) and (hard := [it for it in sure if it.uncomfortable]):
        kept[-1] = hard[0]
    rest = [msgspec.structs.replace(it, deferred=True) for it in ranked if not any(it is k for k in kept)]
    return kept + rest[:MOST_DEFERRED]
