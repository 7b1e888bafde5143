"""Remembering a service's conversations from its model calls, each of which repeats the history."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

from mindscape.application.memory.scribe import LIVE_FOR, Heard, Scribe
from mindscape.domain.chat import Piece, Voice, pieces_of
from mindscape.domain.entries import Seen
from mindscape.domain.events import Event
from mindscape.domain.instants import MINUTE, SECOND
from mindscape.domain.matching import Bars, Spoken
from mindscape.domain.memory.hearing import keyed_history
from mindscape.domain.memory.messages import MessageRemembered
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.spans import SpanKind, SpanObserved
from mindscape.domain.waterfall import waterfall
from mindscape.projections.folding import Logged
from mindscape.projections.memory.holders import bars_at, origins_of
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.turns import Observation, Turn, observations_at, turns_holding

_PATIENCE = 5 * MINUTE
_PATIENCE_WITH_OLD = 2 * SECOND
_SAID = (NoteKind.INPUT, NoteKind.OUTPUT)
_CALLED = (SpanKind.TOOL, SpanKind.RETRIEVAL, SpanKind.MEMORY)
_TOPICS = (SpanObserved.topic, NoteObserved.topic)


async def hear_service(service: str, scribe: Scribe, events: Sequence[Logged]) -> Sequence[Logged]:
    own = [event for event in events if event.topic in _TOPICS and event.payload.service == service]
    waiting = set()
    for turn in await turns_holding(scribe.snapshot, ((event.position, event.payload) for event in own)):
        if await awaits_root(scribe, turn):
            waiting.add(turn.trace_id)
        else:
            await hear_turn(scribe, turn, service)
    return list({e.payload.trace_id: e for e in reversed(own) if e.payload.trace_id in waiting}.values())


async def awaits_root(scribe: Scribe, turn: Turn) -> bool:
    """Parents are sent after their children, and may name the user, or show a call to be a subagent's."""
    ids = {span.span_id for span in turn.spans}
    if not (orphans := [span for span in turn.spans if span.parent_id and span.parent_id not in ids]):
        return False
    recorded = max(span.recorded_us for span in turn.spans)
    is_live = max(span.end_ns for span in turn.spans) // 1000 > recorded - LIVE_FOR
    if scribe.snapshot.now > recorded + (_PATIENCE if is_live else _PATIENCE_WITH_OLD):
        return False
    tops = await observations_at(scribe.snapshot, [span.parts[0] for span in orphans], bodies=False)
    return not all(top.payload.inbound for top in tops.values())


def _own_work(turn: Turn, service: str) -> Iterator[AnyRow]:
    """Not what a tool or a second agent does below it, where the user's part is an agent's."""
    path: list[tuple[bool, str | None]] = []
    for row in waterfall(turn.spans):
        span = row.span
        del path[row.depth :]
        delegated, agent = path[-1] if path else (False, None)
        is_agent = span.kind == SpanKind.AGENT
        delegated = (
            delegated or span.kind in _CALLED or (is_agent and agent not in (None, span.agent or agent))
        )
        path.append((delegated, agent or (span.agent if is_agent else None)))
        if not delegated and span.service == service and span.call is None:
            yield span


async def hear_turn(scribe: Scribe, turn: Turn, service: str) -> None:
    snapshot, after = scribe.snapshot, scribe.keeping.services[service].after
    spans = [span for span in _own_work(turn, service) if span.parts[0] > after]
    notes = [note for note in turn.notes if note.kind in _SAID and note.position > after]
    own = [*(span.parts[0] for span in spans), *(note.position for note in notes)]
    if not spans:
        return
    named = turn.named_user
    observed = await observations_at(snapshot, [*own, *(named.parts if named else ())])
    user = observed[named.parts[0]].opened_label.user if named else None
    if named and not user:
        return  # Whose they are has been erased.
    place = turn.place(scribe.key, service)
    bars = (await bars_at(snapshot, scribe.key, [place]))[place]
    offers: dict[UUID, Event[MessageRemembered]] = {}
    for call, sources, pieces in _calls(spans, notes, observed):
        for heard in _heard(scribe, turn, call, sources, pieces, bars):
            offer = scribe.offer(scribe.scope_for(call, user), heard)
            offers.setdefault(offer.originator_id, offer)
    if offers:
        await _write(scribe, offers, [observed[position] for position in own])


_Call = tuple[Observation, tuple[int, ...], tuple[list[Piece], list[Piece]]]


def _calls(
    spans: Sequence[AnyRow], notes: Sequence[AnyRow], observed: Mapping[int, Observation]
) -> list[_Call]:
    """Each with the events that have its words, what it was handed and what it answered."""
    logged: dict[tuple[str, str], list[Observation]] = defaultdict(list)
    for note in notes:
        logged[note.span_id, note.kind].append(observed[note.position])
    calls: list[_Call] = []
    for span in spans:
        call, said = observed[span.parts[0]], [logged[span.span_id, kind] for kind in _SAID]
        parts = [call, *said[0], *said[1]]
        if (span.kind == SpanKind.LLM or len(parts) > 1) and all(part.body for part in parts):
            seen = Seen(call.payload, call.opened_label, (), ended=True, body=call.opened_body)
            seen.listen(*([note.opened_body for note in kind] for kind in said))
            if seen.given or seen.answered:
                calls.append((call, tuple(part.position for part in parts), (seen.given, seen.answered)))
    is_whole = all(observed[span.parts[0]].body for span in spans)
    if not calls and is_whole and spans[0].kind == SpanKind.AGENT:
        # Where the model calls kept no text, the agent's own span may have.
        root = observed[spans[0].parts[0]]
        body = root.opened_body
        given, answered = body.text_of(body.input), body.text_of(body.output)
        calls.append(
            (root, (root.position,), (pieces_of(given, Voice.USER), pieces_of(answered, Voice.ASSISTANT)))
        )
    return calls


def _heard(
    scribe: Scribe,
    turn: Turn,
    call: Observation,
    sources: tuple[int, ...],
    pieces: tuple[list[Piece], list[Piece]],
    bars: Bars,
) -> Iterator[Heard]:
    span, last = call.payload, max(sources)
    if bars.cover(last, span.start_ns):
        return
    conversation = turn.run_id or span.service
    given = sum(1 for _ in keyed_history(scribe.key, conversation, pieces[0]))
    history = keyed_history(scribe.key, conversation, pieces[0] + pieces[1])
    for number, (key, author, text) in enumerate(history):
        if not bars.name(last, text):
            at = call.time_of(span.start_ns if number < given else span.end_ns)
            yield Heard(key=key, author=author, text=text, at=at, turn=turn, span=span, sources=sources)


async def _write(
    scribe: Scribe, offers: Mapping[UUID, Event[MessageRemembered]], observations: Sequence[Observation]
) -> None:
    store = scribe.workspace.store
    placed = store.positions_of(offers)
    if new := [id for id in offers if id not in placed]:
        scribe.write(offers[id] for id in new)
        placed |= store.positions_of(new)
    linked = await origins_of(scribe.snapshot, [each.position for each in observations])
    texts = {each.position: each.texts for each in observations if each.label}
    holders = {}
    for id, message in placed.items():
        spoken = Spoken([offers[id].body or ""])
        unlinked = texts.keys() - linked.get(message, set())
        holders[message] = [p for p in unlinked if p in offers[id].sources or spoken.are_in(texts[p])]
    scribe.sight(holders, {each.position: each for each in observations})
