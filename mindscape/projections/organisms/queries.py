"""All organisms, as they stand at a snapshot."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import msgspec

from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import Witness
from mindscape.domain.organisms import Condition, Signs, Unended, Work, Zone, roles_of
from mindscape.domain.reports import OrganismRegistered, Words
from mindscape.domain.spans import Outcome
from mindscape.domain.standing import NEVER, Said, Statement, awaiting, last_work, standing
from mindscape.domain.traces import PATIENCE
from mindscape.projections.control.overrides import paused_organisms
from mindscape.projections.control.waiting import asking_agents
from mindscape.projections.events import events_at, labels_at
from mindscape.projections.organisms import tables
from mindscape.projections.organisms.signs import (
    LONGEST_UNENDED,
    select_reports,
    select_signs,
    select_unended,
)
from mindscape.projections.organisms.tables import NAME
from mindscape.projections.prebuilt import Prebuilt
from mindscape.projections.snapshot import AnyRow, Snapshot, nanos
from mindscape.projections.traces import tables as traces
from mindscape.projections.traces.content import Parts, span_labels, span_payloads

_WORDS = msgspec.json.Decoder(Words)

_SIGNS, _REPORTS = Prebuilt(select_signs, NAME), Prebuilt(select_reports, NAME)
_UNENDED = Prebuilt(select_unended, traces.NAME)


@dataclass(frozen=True)
class Organism:
    name: str
    is_agent: bool
    zone: Zone
    condition: Condition
    last_active: int | None
    registration: OrganismRegistered | None
    words: Words
    dropped: int
    paused: bool
    sources: tuple[int, ...] = field(default=(), compare=False)
    """The events whose content its words may hold. A census is shared, so its reader consults them."""

    @property
    def own(self) -> bool:
        return self.name == SYSTEM or bool(self.registration and self.registration.own)


@dataclass(frozen=True)
class _Reports:
    said: Said
    words: Words
    dropped: int
    sources: tuple[int, ...] = ()


_UNTOLD = _Reports(Said(), Words(), 0)


async def organisms(snapshot: Snapshot) -> list[Organism]:
    rows = await _SIGNS.rows(snapshot)
    signs = await _signs(snapshot, rows) if rows else []
    reports = await _reports(snapshot, [row.name for row in rows if row.reports])
    paused = await paused_organisms(snapshot) if rows else set()
    asking = await asking_agents(snapshot) if rows else {}
    found = []
    for row, (shown, read) in zip(rows, signs, strict=True):
        told = reports.get(row.name, _UNTOLD)
        registration, stated = told.said.registration, told.said.statement
        asks = asking.get(row.name)
        condition = awaiting(asks) if asks else standing(shown, told.said, snapshot.now)
        if condition.until is not None:
            snapshot.expire_by(condition.until)
        zone = next((zone for zone in Zone if zone in row.zones), Zone.THINKING)
        active = max(last_work(shown, snapshot.now), stated.at if stated else NEVER)
        found.append(
            Organism(
                row.name,
                row.is_agent,
                registration.zone if registration else zone,
                replace(condition, until=None),
                None if active == NEVER else active,
                registration,
                told.words,
                told.dropped,
                row.name in paused,
                (*read, *told.sources),
            )
        )
    return found


async def _signs(snapshot: Snapshot, rows: Sequence[AnyRow]) -> list[tuple[Signs, list[int]]]:
    earliest = nanos(snapshot.now - LONGEST_UNENDED)
    starts = await _UNENDED.rows(snapshot, earliest_ns=earliest)
    unended: dict[str, list[AnyRow]] = defaultdict(list)
    for start in starts:
        for name in roles_of(start.service, start.agent):
            unended[name].append(start)
    for name, own in unended.items():
        unended[name] = [start for start in own if snapshot.now < start.heard + PATIENCE] or own[-1:]
    wanted = [parts for row in rows for parts in (row.running, row.finished, row.paused) if parts]
    work = await _work_of(
        snapshot, list({*map(tuple, wanted), *(tuple(own[-1].parts) for own in unended.values())})
    )
    last_in_trace = {start.trace_id: start.last for start in starts if snapshot.now < start.heard + PATIENCE}
    found = []
    for row in rows:
        running, finished, paused = (
            work.get(tuple(each or ())) for each in (row.running, row.finished, row.paused)
        )
        if paused and _is_over(paused, row.resumed, finished, last_in_trace.get(paused.trace_id)):
            paused = None
        elif paused and paused.trace_id in last_in_trace:
            snapshot.expire_by(last_in_trace[paused.trace_id] + PATIENCE)
        own = unended.get(row.name) or []
        inner = Unended(work[tuple(own[-1].parts)], own[0].start_ns // 1000, own[-1].heard) if own else None
        read = [row.running, row.finished, paused and row.paused, own and own[-1].parts]
        positions = [position for parts in read for position in parts or ()]
        found.append((Signs(running, inner, finished, paused, row.arrived), positions))
    return found


def _is_over(pause: Work, resumed: bool, finished: Work | None, last_in_trace: int | None) -> bool:
    """A pause that its own process reports is over once something begins: the spans above it end anyway."""
    if pause.outcome is not Outcome.WAITING:
        return True
    if pause.witness in (None, Witness.SELF):
        return resumed
    if last_in_trace is not None and last_in_trace <= pause.end:
        # What has followed belongs to another conversation of the same agent.
        return False
    return resumed or (finished is not None and finished.end > pause.end)


async def _work_of(snapshot: Snapshot, wanted: list[Parts]) -> dict[Parts, Work]:
    if not wanted:
        return {}
    spans, labels = await span_payloads(snapshot, wanted), await span_labels(snapshot, wanted)
    return {
        parts: Work(
            span.trace_id,
            span.tool or label.name,
            span.kind,
            span.outcome,
            span.start_ns // 1000,
            span.end_ns // 1000,
            getattr(span, "witness", None),
        )
        for parts, span, label in zip(wanted, spans, labels, strict=True)
    }


async def _reports(snapshot: Snapshot, names: list[str]) -> dict[str, _Reports]:
    if not names:
        return {}
    latest: dict[str, dict[str, AnyRow]] = defaultdict(dict)
    for row in await _REPORTS.rows(snapshot, names=names):
        is_state = row.sort not in (tables.REGISTERED, tables.HEARTBEAT, tables.DROPPED)
        latest[row.name]["state" if is_state else row.sort] = row
    positions = [
        rows[sort].position for rows in latest.values() for sort in rows.keys() & {"state", tables.REGISTERED}
    ]
    events, labels = await events_at(snapshot, positions), await labels_at(snapshot, positions)
    words = {
        position: _WORDS.decode(label or "{}") for position, label in zip(positions, labels, strict=True)
    }
    found = {}
    for name, rows in latest.items():
        sorts = (tables.REGISTERED, "state", tables.HEARTBEAT, tables.DROPPED)
        registered, state, beat, dropped = map(rows.get, sorts)
        statement = None
        if state:
            statement = Statement(
                events[state.position].payload, words[state.position], state.at_us, state.since
            )
        said = Said(
            events[registered.position].payload if registered else None,
            registered.at_us if registered else NEVER,
            statement,
            beat.at_us if beat else NEVER,
        )
        found[name] = _Reports(
            said,
            words[registered.position] if registered else Words(),
            int(dropped.dropped) if dropped else 0,
            tuple(row.position for row in (registered, state) if row),
        )
    return found
