"""Erasing what arrives after an erasure: another witness's word on a span, or a call that repeats history."""

from collections.abc import Iterator, Mapping, Sequence

from mindscape.application.memory.erasing import erase_content
from mindscape.application.memory.hearing_services import awaits_root, hear_turn
from mindscape.application.memory.scribe import Scribe
from mindscape.domain.erasure import ContentErased
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.matching import Bars, place_of
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.projections.erasure import kept_among
from mindscape.projections.folding import Logged
from mindscape.projections.log import among, as_logged, events, select_logged
from mindscape.projections.memory.holders import bars_at, messages_held
from mindscape.projections.traces.turns import (
    OBSERVATIONS,
    Observation,
    Turn,
    in_slices,
    observations_at,
    turns_holding,
)

_BATCH = 1000


async def sweep(scribe: Scribe, batch: Sequence[Logged]) -> Sequence[Logged]:
    """An erasure sends it back to where that erasure's own search ended."""
    waiting = await _sweep(scribe, [event for event in batch if event.topic in OBSERVATIONS])
    erasures = {e.payload.searched: e.position for e in batch if e.topic == ContentErased.topic}
    for searched, position in erasures.items():
        for after in range(searched or position, position - 1, _BATCH):
            between = events.c.position.between(after + 1, min(position, after + _BATCH))
            topics = among(events.c.topic, (*OBSERVATIONS, MessageRemembered.topic))
            missed = await scribe.snapshot.rows(select_logged(scribe.workspace.name).where(between, topics))
            await _sweep(scribe, as_logged(missed), patient=False)
    return waiting


async def _sweep(scribe: Scribe, batch: Sequence[Logged], *, patient: bool = True) -> list[Logged]:
    snapshot, key = scribe.snapshot, scribe.key
    turns = await turns_holding(snapshot, ((event.position, event.payload) for event in batch))
    loose = [e for e in batch if e.topic != SpanGlimpsed.topic and getattr(e.payload, "run_id", None)]
    places = {place for turn in turns for place in turn.places(key)}
    bars = await bars_at(snapshot, key, places | {place_of(key, event.payload.run_id) for event in loose})
    doomed: set[int] = set()
    if loose := [event for event in loose if bars[place_of(key, event.payload.run_id)].barrings]:
        for each in (await observations_at(snapshot, [event.position for event in loose])).values():
            is_span = hasattr(each.payload, "start_ns")
            if not is_span and _is_barred(each, bars[place_of(key, each.payload.run_id)]):
                doomed.add(each.position)
    kept = await kept_among(snapshot, [part for t in turns for s in t.spans if s.call for part in s.parts])
    waiting = set()
    for turn in turns:
        found = {
            part for s in turn.spans if s.call and not kept.issuperset(s.parts) for part in s.parts
        } & kept
        if barred := [bars[place] for place in turn.places(key) if bars[place].barrings]:
            found |= await _barred_in(scribe, turn, barred)
        heard = {span.service for span in turn.spans} & scribe.keeping.services.keys()
        if heard and (found or not doomed.isdisjoint(turn.positions)):
            # A call that repeats an erased message has new ones too, which are remembered first.
            if patient and await awaits_root(scribe, turn):
                waiting.add(turn.trace_id)
                doomed.difference_update(turn.positions)
                continue
            for service in heard:
                await hear_turn(scribe, turn, service)
        doomed |= found
    if doomed:
        erase_content(scribe.workspace, doomed, scribe.cause)
    return [event for event in batch if event.payload.trace_id in waiting]


async def _barred_in(scribe: Scribe, turn: Turn, barred: Sequence[Bars]) -> set[int]:
    found: set[int] = set()
    units = [*(span.parts for span in turn.spans), *([note.position] for note in turn.notes)]
    for some in in_slices((u for u in units if any(bars.concern(max(u)) for bars in barred)), _BATCH // 4):
        observed = await observations_at(scribe.snapshot, [part for parts in some for part in parts])
        found.update(_taken(some, observed, barred))
    for message, _ in await messages_held(scribe.snapshot, found):
        if any(_is_barred(message, bars) for bars in barred):
            found.add(message.position)
    return found


def _taken(
    units: Sequence[Sequence[int]], observed: Mapping[int, Observation], barred: Sequence[Bars]
) -> Iterator[int]:
    for parts in units:
        if any(_is_barred(observed[part], bars) for part in parts for bars in barred):
            yield from parts


def _is_barred(event: Observation, bars: Bars) -> bool:
    payload, position = event.payload, event.position
    if event.label is None or not bars.concern(position):
        return False
    if isinstance(payload, MessageRemembered):
        return bars.cover(position, event.at_ns) or bars.name(position, event.body or "")
    if isinstance(payload, NoteObserved) and payload.kind is NoteKind.TITLE:
        return True
    start_ns = event.at_ns if isinstance(payload, SpanGlimpsed) else None
    return bars.cover(position, event.at_ns) or bars.hold(position, start_ns, event.texts)
