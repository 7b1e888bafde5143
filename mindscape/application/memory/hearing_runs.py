"""Remembering the prompts and replies of coding agents' runs, each once, whichever witnesses saw it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mindscape.application.memory.scribe import Heard, Scribe
from mindscape.domain.events import Event
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.matching import Bars
from mindscape.domain.memory.hearing import (
    OPENING,
    SPEAKING,
    Told,
    Utterance,
    may_speak,
    reconcile,
    turn_key,
    utterances_of,
)
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.projections.folding import Logged
from mindscape.projections.memory.holders import bars_at, messages_held
from mindscape.projections.traces.details import run_headings
from mindscape.projections.traces.turns import (
    Observation,
    Turn,
    in_slices,
    merged,
    observations_at,
    turns_holding,
)

_TURNS = 50


async def hear_runs(scribe: Scribe, events: Sequence[Logged]) -> Sequence[Logged]:
    glimpses = ((event.position, event.payload) for event in events if event.topic == SpanGlimpsed.topic)
    turns = await turns_holding(scribe.snapshot, (each for each in glimpses if may_speak(each[1])))
    for some in in_slices((turn for turn in turns if turn.spans), _TURNS):
        await _hear(scribe, some)
    return []


def _speaking(turn: Turn) -> list[Sequence[int]]:
    return [s.parts for s in turn.spans if s.call is not None and s.thread is None and s.kind in SPEAKING]


def _roots(turn: Turn) -> set[int]:
    return {part for span in turn.spans if span.kind in OPENING for part in span.parts}


async def _hear(scribe: Scribe, turns: Sequence[Turn]) -> None:
    snapshot = scribe.snapshot
    homes = {part: turn.trace_id for turn in turns for parts in _speaking(turn) for part in parts}
    observed = await observations_at(snapshot, homes)
    known: dict[str, list[Told]] = defaultdict(list)
    for held, holders in await messages_held(snapshot, homes):
        for home in {homes[holder] for holder in holders}:
            known[home].append(Told(held.payload.author, held.body, set(holders), held.position))
    bars = await bars_at(snapshot, scribe.key, {place for turn in turns for place in turn.places(scribe.key)})
    told = [
        (turn, message)
        for turn in turns
        for message in reconcile(
            list(_utterances(scribe, turn, observed, bars)), known[turn.trace_id], _roots(turn)
        )
    ]
    runs = list({turn.run_id for turn, message in told if message.source and turn.run_id})
    headings = await run_headings(snapshot, runs) if runs else []
    projects: dict[str | None, str | None] = {run: h.project for run, h in zip(runs, headings, strict=True)}
    offers = [_offer(scribe, turn, message, observed, projects.get(turn.run_id)) for turn, message in told]
    scribe.write(filter(None, offers))
    late = [offer.originator_id for (_, m), offer in zip(told, offers, strict=True) if offer and m.sighted]
    placed = scribe.workspace.store.positions_of(late)
    sighted: dict[int, set[int]] = defaultdict(set)
    for (_, message), offer in zip(told, offers, strict=True):
        if position := placed.get(offer.originator_id) if offer else message.position:
            sighted[position] |= message.sighted
    scribe.sight(sighted, observed)


def _utterances(
    scribe: Scribe, turn: Turn, observed: Mapping[int, Observation], bars: Mapping[str, Bars]
) -> Iterator[Utterance]:
    for positions in _speaking(turn):
        parts = [observed[position] for position in positions]
        if not all(part.body for part in parts):
            continue
        span, body = merged(parts)
        barred, last = bars[turn.place(scribe.key, span.service)], max(positions)
        if may_speak(span) and not barred.cover(last, span.start_ns):
            said = utterances_of(span, body, tuple(positions))
            yield from (each for each in said if not barred.hold(last, each.at_ns, [each.text]))


def _offer(
    scribe: Scribe, turn: Turn, message: Told, observed: Mapping[int, Observation], project: str | None
) -> Event[MessageRemembered] | None:
    if (source := message.source) is None or message.text is None:
        return None
    parts = [observed[position] for position in source.parts]
    project = project or next(filter(None, (part.opened_label.project for part in parts)), None)
    heard = Heard(
        key=turn_key(scribe.key, source, message.text),
        author=message.author,
        text=message.text,
        at=parts[0].time_of(source.at_ns),
        turn=turn,
        span=source.span,
        sources=source.parts,
    )
    return scribe.offer(scribe.scope_for(parts[0], project), heard)
