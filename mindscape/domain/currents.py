"""A current runs from one organism to another: declared, or seen where a span's parent is another's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mindscape.domain.instants import FOREVER, MINUTE, SECOND
from mindscape.domain.organisms import BUSY, GLOW, Condition, OrganismState
from mindscape.domain.spans import SpanObserved

RECENT = 10 * MINUTE

JAM = 10 * SECOND
"""A producer works a while before it hands anything on, and that is no bottleneck."""

_MOST_HOPS = 32

_Span = tuple[str, str | None, str | None]
"""Service, agent and parent. Glimpses of one span may disagree on them."""
_Seeker = tuple[str, str, str | None, int]
"""A span that looks upwards for who gave it its work: its id, service and agent, and the hops so far."""


class Crossing(NamedTuple):
    source: str
    target: str
    span_id: str
    at: int
    """From when every span that shows it had begun."""


class Lineage:
    """The spans of one trace, in any order. Each crossing is told when found, and when found earlier."""

    __slots__ = ("_found", "_seekers", "_spans")

    def __init__(self) -> None:
        self._spans: dict[str, dict[_Span, int]] = {}
        self._seekers: dict[str, dict[_Seeker, int]] = {}
        self._found: dict[tuple[str, str, str], int] = {}

    def __len__(self) -> int:
        return len(self._spans)

    def add(self, span: SpanObserved) -> list[Crossing]:
        id, begun, own = span.span_id, span.start_ns // 1000, (span.service, span.agent, span.parent_id)
        known = self._spans.setdefault(id, {})
        if begun >= known.get(own, FOREVER):
            return []
        known[own] = begun
        meetings = [(seeker, own, max(at, begun)) for seeker, at in self._seekers.get(id, {}).items()]
        if span.parent_id is not None:
            meetings += self._seek((id, span.service, span.agent, 0), span.parent_id, begun)
        elif span.thread is not None:
            # A subagent with a trace of its own still works for its service.
            meetings.append(((id, span.service, span.agent, 0), (span.service, None, None), begun))
        return self._meet(meetings) if meetings else []

    def _seek(self, seeker: _Seeker, parent_id: str, at: int) -> list[tuple[_Seeker, _Span, int]]:
        seekers = self._seekers.setdefault(parent_id, {})
        if at >= seekers.get(seeker, FOREVER):
            return []
        seekers[seeker] = at
        return [(seeker, above, max(at, begun)) for above, begun in self._spans.get(parent_id, {}).items()]

    def _meet(self, meetings: list[tuple[_Seeker, _Span, int]]) -> list[Crossing]:
        earlier = {}
        while meetings:
            (id, service, agent, hops), (its_service, its_agent, its_parent), at = meetings.pop()
            if its_service != service:
                source = service if hops else its_agent or its_service
            elif agent is None:
                continue
            elif its_agent or its_parent is None or hops == _MOST_HOPS:
                source = its_agent or service
            else:
                # Such as the tool call by which one agent hands work to another.
                meetings += self._seek((id, service, agent, hops + 1), its_parent, at)
                continue
            key = (source, agent or service, id)
            if source != key[1] and at < self._found.get(key, FOREVER):
                self._found[key] = earlier[key] = at
        return [Crossing(*key, at) for key, at in sorted(earlier.items())]


@dataclass(frozen=True)
class Traffic:
    """The crossings of one current."""

    recent: int
    last_at: int
    last_seen: int
    """Its arrival when the present is viewed, since OTLP sends a span only after its end."""
    last_trace_id: str


@dataclass(frozen=True)
class Current:
    source: str
    target: str
    declared: bool
    traffic: Traffic | None
    flowing: bool
    bottleneck: bool
    until: int
    """When the passing of time alone makes it a bottleneck."""


def currents_of(
    conditions: dict[str, Condition],
    declared: set[tuple[str, str]],
    observed: dict[tuple[str, str], Traffic],
    now: int,
) -> Iterator[Current]:
    for pair in sorted(declared | observed.keys()):
        source, target, traffic = conditions.get(pair[0]), conditions.get(pair[1]), observed.get(pair)
        if source is None or target is None or pair[0] == pair[1]:
            continue
        fed = pair in declared and source.state in BUSY
        taken = traffic is not None and (
            now < traffic.last_seen + GLOW
            or (target.state in BUSY and target.trace_id == traffic.last_trace_id)
        )
        jams = FOREVER
        if fed and not taken and target.state is OrganismState.IDLE:
            jams = max(source.since or 0, target.since or 0) + JAM
        until = jams if jams > now else FOREVER
        yield Current(*pair, pair in declared, traffic, fed or taken, jams <= now, until)
