"""Meditations, proposals and lessons, from the log alone: they are few, and a change holds at once."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Select, select

from mindscape.domain.events import Event
from mindscape.domain.instants import at_offset, from_micros, to_micros
from mindscape.domain.meditation.changes import (
    CHANGES_ID,
    Changes,
    Enacted,
    Proposal,
    ProposalVerified,
    evolve_changes,
)
from mindscape.domain.meditation.findings import Finding
from mindscape.domain.meditation.practice import (
    PRACTICE_ID,
    Ending,
    MeditationBegun,
    MeditationEnded,
    Remarks,
)
from mindscape.domain.meditation.report import Report, Told, told
from mindscape.domain.topics import decode_payload
from mindscape.projections.consulted import consulted
from mindscape.projections.events import bodies_at
from mindscape.projections.log import events
from mindscape.projections.meditation.bodies import select_bodies
from mindscape.projections.snapshot import AnyRow, Snapshot

_FINDING, _ENACTED = msgspec.json.Decoder(Finding), msgspec.json.Decoder(Enacted)
_AT_ONCE = 400


def _select_stream(snapshot: Snapshot, stream: Any) -> Select[*tuple[Any, ...]]:
    e = events.c
    columns = e.position, e.stream_version, e.topic, e.topic_version, e.occurred_at, e.utc_offset, e.actor
    own = select(*columns, e.payload).where(snapshot.known(events), e.stream_id == stream)
    return own if snapshot.at is None else own.where(e.occurred_at <= from_micros(snapshot.at))


def _event(stream: Any, row: AnyRow) -> Event[Any]:
    payload = decode_payload(row.topic, row.topic_version, row.payload)
    return Event(stream, row.stream_version, payload, at_offset(row.occurred_at, row.utc_offset), row.actor)


async def findings_at(snapshot: Snapshot, positions: Iterable[int]) -> dict[int, Finding]:
    """In the order given, and without those that are erased or beyond the reader."""
    wanted = list(dict.fromkeys(positions))
    bodies = zip(wanted, await bodies_at(snapshot, wanted), strict=True)
    return {position: _FINDING.decode(body) for position, body in bodies if body}


class Records:
    def __init__(self, snapshot: Snapshot, rows: Sequence[AnyRow]) -> None:
        self.snapshot = snapshot
        self._events = [_event(CHANGES_ID, row) for row in rows]
        self.positions = {row.stream_version: row.position for row in rows}
        self.changes: Changes = evolve_changes(None, self._events)

    async def enacted(self, proposals: Iterable[Proposal]) -> dict[int, Enacted]:
        applied = {it.number: self.positions[it.version] for it in proposals if it.version}
        bodies = zip(applied, await bodies_at(self.snapshot, list(applied.values())), strict=True)
        return {number: _ENACTED.decode(body) for number, body in bodies if body}

    async def told(self, proposals: Sequence[Proposal]) -> list[Told]:
        changes, snapshot = self.changes, self.snapshot
        findings = await findings_at(snapshot, (it.made.finding for it in proposals))
        lower = [rung for it in proposals if it.made.lesson for rung in changes.climbed(it.made.lesson)]
        enacted = await self.enacted([*proposals, *lower])
        found = [told(changes, it, findings, enacted, snapshot.now) for it in proposals]
        snapshot.expire_by(min((it.hold.until_us for it in found if it.hold), default=snapshot.expires))
        return found

    async def lessons(self, numbers: Collection[int]) -> Mapping[int, tuple[int, Finding]]:
        """The latest finding of each that can be read, with its position."""
        latest = {number: self.changes.lessons[number].findings[::-1][:5] for number in numbers}
        found = await findings_at(self.snapshot, (position for own in latest.values() for position in own))
        readable = {number: [(it, found[it]) for it in own if it in found] for number, own in latest.items()}
        return {number: own[0] for number, own in readable.items() if own}

    async def report(self, sitting: "Sitting") -> Report:
        begun, began_us, ended, position = sitting
        # Remarks hold only figures, which no ceiling hides.
        rows = await self.snapshot.rows(select_bodies(self.snapshot.workspace, [position]))
        bodies = {row.position: row.body for row in rows if row.body}
        consulted(bodies)
        own = [it for it in self.changes.proposals.values() if it.made.meditation == begun.id]
        verdicts = [it.payload for it in self._events if isinstance(it.payload, ProposalVerified)]
        verdicts = [it for it in verdicts if it.meditation == begun.id]
        checked = await self.told([self.changes.proposal(it.number) for it in verdicts])
        return Report(
            begun,
            began_us,
            ended,
            msgspec.json.decode(body, type=Remarks) if (body := bodies.get(position)) else {},
            await findings_at(self.snapshot, ended.findings if ended else ()),
            await self.told(own),
            list(zip(verdicts, checked, strict=True)),
        )


async def records_of(snapshot: Snapshot) -> Records:
    statement = _select_stream(snapshot, CHANGES_ID).order_by(events.c.stream_version)
    return Records(snapshot, await snapshot.rows(statement))


class Sitting(NamedTuple):
    begun: MeditationBegun
    began_us: int
    ended: MeditationEnded | None
    position: int
    """Of the last of those."""


async def sittings(
    snapshot: Snapshot, most: int, *, quiet: bool = True, id: str | None = None
) -> list[Sitting]:
    """The latest first."""
    found, ends, version = list[Sitting](), dict[str, tuple[MeditationEnded, int]](), events.c.stream_version
    page = every = _select_stream(snapshot, PRACTICE_ID).order_by(version.desc()).limit(_AT_ONCE)
    while len(found) < most and (rows := await snapshot.rows(page)):
        for row in rows:
            it = decode_payload(row.topic, row.topic_version, row.payload)
            if isinstance(it, MeditationEnded):
                ends[it.begun.id] = it, row.position
            elif isinstance(it, MeditationBegun) and id in (None, it.id):
                ended, position = ends.get(it.id, (None, row.position))
                if quiet or ended is None or ended.ending is not Ending.QUIET:
                    found.append(Sitting(it, to_micros(row.occurred_at), ended, position))
        if len(rows) < _AT_ONCE:
            break
        page = every.where(version < rows[-1].stream_version)
    return found[:most]
