"""Drafting runs' notes, a few entries at a time."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence

from mindscape.application.vault.lens import Lens
from mindscape.domain.entries import Entry, Stored, Text
from mindscape.domain.traces import TraceStatus
from mindscape.domain.usage import Usage
from mindscape.domain.vault.drafts import Draft, Kind, key_of
from mindscape.domain.vault.run_note import Run, run_note
from mindscape.domain.vault.thread import NOISE, SPEECH, Discretion, Line, Thread
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.prices import price_book
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.content import span_bodies
from mindscape.projections.traces.conversations import Conversation, Turn
from mindscape.projections.traces.details import joined, run_headings, trace_changes
from mindscape.projections.traces.runs import run_summaries, runs_of_traces, traces_of_runs
from mindscape.projections.traces.turns import in_slices
from mindscape.projections.traces.usage import usage_of_runs
from mindscape.projections.vault.exported import levels_held, mention_counts, messages_in_run

_ENTRIES = 50
"""A body can be megabytes long."""


async def run_drafts(lens: Lens, ids: Sequence[str]) -> list[Draft]:
    snapshot = lens.spans
    found = [row for row in await run_summaries(snapshot, ids) if row] if ids else []
    if not found:
        return []
    # A subagent can be asked for like a run, but is told within its parent's note.
    owners = await runs_of_traces(snapshot, {row.first_trace for row in found})
    found = [row for row in found if owners[row.first_trace] == row.id]
    ids = [row.id for row in found]
    usage = await usage_of_runs(snapshot, await price_book(snapshot), ids)
    members, headings = await traces_of_runs(snapshot, ids), await run_headings(snapshot, ids)
    drafts = []
    for summary, traces, heading in zip(found, members, headings, strict=True):
        messages = await messages_in_run(snapshot, summary.id)
        above = [each.position for each in messages if (each.level or 0) > lens.terms.ceiling.rank]
        withheld = [kept.episode for kept in await episodes_at(snapshot, above) if kept]
        discretion = Discretion(lens.terms.ceiling, [episode.text for episode in withheld])
        guarded = {episode.ids.trace_id for episode in withheld}
        started = lens.local(summary.start_ns // 1000)
        thread, turns = Thread(discretion, started.date()), [Turn(t.named_ns, t.trace_id) for t in traces]
        agent = await _read(lens, turns, thread, guarded)
        changes = joined(await trace_changes(snapshot, [id for _, id in turns if id not in guarded]))
        # A title puts the run's messages in other words.
        titled = heading.title and not guarded and discretion.admits(heading.title)
        run = Run(
            id=summary.id,
            title=heading.title if titled else thread.opening,
            status=TraceStatus(summary.status),
            started=started,
            ended=lens.local(max(summary.start_ns, summary.end_ns) // 1000),
            agent=agent,
            project=heading.project if discretion.admits(heading.project or "") else None,
            branch=heading.branch if discretion.admits(heading.branch or "") else None,
            turns=summary.trace_count,
            usage=usage.get(summary.id) or Usage(),
            files=list(filter(discretion.admits, changes.files)),
            commits=list(filter(discretion.admits, changes.commits)),
            entities=await _entities(lens, messages),
        )
        drafts.append(run_note(run, thread))
    return drafts


async def _read(lens: Lens, turns: list[Turn], thread: Thread, guarded: set[str | None]) -> str | None:
    """Fills the thread, adds to the turns that are `guarded`, and returns whose run it is."""
    agent, left = None, len(turns)
    async for turn, entries in Conversation(lens.spans, turns).read(turns):
        thread.guarded, left = turn.trace_id in guarded, left - 1
        agent = agent or next((entry.organism for entry in entries), None)
        for some in in_slices((entry for entry in entries if entry.kind not in NOISE), _ENTRIES):
            await asyncio.to_thread(thread.add, await _lines(lens, some, thread))
        if thread.guarded:
            guarded.add(turn.trace_id)
        if thread.is_full:
            break
    thread.close(left)
    return agent


async def _lines(lens: Lens, entries: list[Entry], thread: Thread) -> list[Line]:
    """Nothing is read for those that the thread has no room for."""
    wanted = [e for e in entries if thread.takes_details or (e.kind in SPEECH and not thread.is_full)]
    stored = list({t.parts for entry in wanted for t in (entry.text, entry.result) if isinstance(t, Stored)})
    bodies = dict(zip(stored, await span_bodies(lens.spans, stored), strict=True))
    holders = {part for entry in wanted for part in entry.parts or ()}
    held = await levels_held(lens.spans, holders) if holders else {}

    def whole(text: Text) -> str | None:
        if not isinstance(text, Stored):
            return text
        body = bodies.get(text.parts)
        return (body and body.text_of(getattr(body, text.field))) or text.preview

    def levels(entry: Entry) -> list[tuple[int, bool]]:
        return [held[part] for part in entry.parts or () if part in held]

    return [
        Line(
            kind=entry.kind,
            at=lens.local(entry.at_ns // 1000),
            depth=entry.depth,
            organism=entry.organism,
            name=entry.name,
            gist=entry.preview,
            text=whole(entry.text),
            result=whole(entry.result),
            error=entry.error,
            barred=any(rank > lens.terms.ceiling.rank for rank, _ in levels(entry)),
            vouched={corrected for _, corrected in levels(entry)} == {True},
        )
        for entry in entries
    ]


async def _entities(lens: Lens, messages: Sequence[AnyRow]) -> list[str]:
    scopes: dict[str, list[int]] = defaultdict(list)
    for message in messages:
        scopes[message.scope].append(message.position)
    counts: Counter[str] = Counter()
    for scope, positions in scopes.items():
        found = await mention_counts(await lens.sight(scope), positions)
        counts.update({key_of(Kind.ENTITY, scope, id): count for id, count in found.items()})
    return sorted(counts, key=lambda key: (-counts[key], key))
