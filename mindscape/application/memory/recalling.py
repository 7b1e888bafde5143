"""Recall, for GraphQL and MCP alike."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from uuid import uuid4

from mindscape.application.clock import now
from mindscape.application.memory.ports import ModelLoading, ModelMissing, RerankerSource
from mindscape.application.reports import voice_of
from mindscape.application.services import Services
from mindscape.domain.access import Principal, Right, Role
from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.graph.confidence import OUTSIDE_CAP
from mindscape.domain.memory.messages import Author, scope_id
from mindscape.domain.memory.recall.passages import best_passage
from mindscape.domain.memory.recall.question import LONGEST_QUERY
from mindscape.domain.memory.recall.reminders import Reminder, as_recall
from mindscape.domain.memory.recall.signals import SignalKind, explained, reranked
from mindscape.domain.memory.recall.wishes import Asker, Wish
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.night.salience import Vitality, renewals
from mindscape.domain.steps import Step, StepKind, checked_id, glimpse_of
from mindscape.domain.testimony import observe
from mindscape.domain.text import storable
from mindscape.domain.wording import counted
from mindscape.projections.memory.episodes import Kept, episodes_at
from mindscape.projections.memory.graph.sight import sight_of
from mindscape.projections.night.archive.fold import ARCHIVE
from mindscape.projections.night.archive.messages import unpinned_vitalities, with_pins
from mindscape.projections.snapshot import Snapshot

__all__ = ["Asker", "Recollection", "Wish", "recall", "with_vitality"]

_RERANKED = 20
_PATIENCE = 30.0
"""Seconds that a process's first recall waits for the reranker, which its owner has asked for."""


@dataclass(frozen=True)
class Recollection:
    kept: Kept
    signals: dict[SignalKind, float]
    query: str
    passage: int
    vitality: Vitality | None = None
    """As the recall found it. Only an agent's looks, and for pins only if something would be archived."""

    @property
    def archived(self) -> bool:
        return self.vitality is not None and self.vitality.archived

    @property
    def score(self) -> float:
        return round(sum(self.signals.values()), 4)

    @property
    def confidence_cap(self) -> float | None:
        return OUTSIDE_CAP / 100 if self.kept.episode.ids.author is Author.OUTSIDE else None

    @property
    def reason(self) -> str:
        return explained(self.signals)

    @cached_property
    def excerpt(self) -> str:
        """A short message whole; of a long one, the passage that fits best."""
        return best_passage(self.kept.episode.text, self.query, self.passage)


async def recall(
    services: Services,
    snapshot: Snapshot,
    reader: Principal,
    wish: Wish,
    asker: Asker | None = None,
    keep: Callable[[list[Recollection]], list[Recollection]] = list,
) -> list[Recollection]:
    """The best first. At the present, what an agent is given is traced and renewed when this returns."""
    from mindscape.application.memory.searching import Search

    began, means = now(), services.recall
    reader.require(Right.RECALL)
    wish = _checked(wish, services.settings.max_page_size)
    key = services.workspaces.get(snapshot.workspace).store.key
    scope = scope_id(key, reader.scope_for(wish.scope))
    asker = None if reader.only_looks else _identified(services, reader, asker or Asker())
    roster, present = await means.rosters.visible(snapshot, scope)
    found: list[Recollection] = []
    if len(roster) and wish.first:
        most = max(wish.first, _RERANKED) if means.reranker else wish.first
        hits = await Search(snapshot, key, scope, roster, wish).hits(means.embedder, most, exact=not present)
        episodes = await episodes_at(snapshot, [hit.position for hit in hits])
        found = [
            Recollection(kept, hit.signals, wish.query, hit.passage)
            for hit, kept in zip(hits, episodes, strict=True)
            if kept
        ]
    if means.reranker and found:
        found = await asyncio.to_thread(_rerank, means.reranker, found)
    found = sorted(found, key=lambda each: -each.score)[: wish.first]
    if asker and found and ARCHIVE.name not in snapshot.halted:
        found = await with_vitality(snapshot, scope, found)
    found = keep(found)
    if asker and present:
        await asyncio.to_thread(_trace, services, reader, asker, wish, scope, found, began)
    return found


def _checked(wish: Wish, largest: int) -> Wish:
    query = storable(wish.query).strip()[:LONGEST_QUERY]
    if not query:
        raise Refused("Give a question, or some words to look for.", field="query")
    if wish.first < 0:
        raise Refused("Ask for 0 or more results.", field="first")
    if wish.first > largest:
        raise LimitExceeded(f"Ask for at most {largest} results (MINDSCAPE_MAX_PAGE_SIZE).", field="first")
    return replace(wish, query=query)


def _identified(services: Services, reader: Principal, asker: Asker) -> Asker | None:
    """None for a caller that is no agent, and names none."""
    own = reader.agent or (reader.actor.removeprefix("token:") if reader.role is Role.AGENT else None)
    if (name := own if asker.agent is None else asker.agent) is None:
        if asker != Asker():
            raise Refused("Name the agent whose trace or run this is.", field="agent")
        return None
    if asker != Asker():
        reader.require(Right.RECORD)
    checked_id(asker.trace_id, 32, "trace_id")
    if checked_id(asker.parent_id, 16, "parent_id") and asker.trace_id is None:
        raise Refused("A parent needs its trace id.", field="trace_id")
    voice = voice_of(services.workspaces.get(reader.workspace), name, "agent", reader, now())
    return replace(asker, agent=voice.organism)


async def with_vitality(snapshot: Snapshot, scope: str, found: list[Recollection]) -> list[Recollection]:
    said = {each.kept.episode.position: to_micros(each.kept.episode.at) for each in found}
    vitalities = await unpinned_vitalities(snapshot, scope, said)
    if any(each.archived for each in vitalities.values()):
        vitalities = await with_pins(await sight_of(snapshot, scope), vitalities)
    return [replace(each, vitality=vitalities[each.kept.episode.position]) for each in found]


def _rerank(source: RerankerSource, found: list[Recollection]) -> list[Recollection]:
    """It only adds points, and only to the leaders, so none of the rest passes them."""
    try:
        reranker = source.get(_PATIENCE)
    except (ModelLoading, ModelMissing):
        return found
    places = [at for at, each in enumerate(found[:_RERANKED]) if each.kept.level is not Sensitivity.FORBIDDEN]
    texts = [f"{found[at].kept.episode.names.speaker or 'Note'}: {found[at].excerpt}" for at in places]
    verdicts = dict(zip(places, reranker.judge(found[0].query, texts), strict=True))
    return [
        replace(each, signals=reranked(each.signals, verdicts[at])) if at in verdicts else each
        for at, each in enumerate(found)
    ]


def _trace(
    services: Services,
    reader: Principal,
    asker: Asker,
    wish: Wish,
    scope: str,
    found: Sequence[Recollection],
    began: datetime,
) -> None:
    assert asker.agent is not None
    workspace, ended = services.workspaces.get(reader.workspace), max(began, now())
    step = Step(
        kind=StepKind.MICRO_STEP,
        name="recall",
        trace_id=asker.trace_id,
        parent_id=asker.parent_id,
        run_id=asker.run_id,
        started_at=began,
        ended_at=ended,
        input=asker.caption or wish.query,
        output=f"Reminded of {counted(len(found), 'message')}",
    )
    reminders = [Reminder(each.kept.episode.position, each.score) for each in found]
    glimpse = as_recall(glimpse_of(step, asker.agent, ended, secrets.token_hex(8)), scope, reminders)
    event = observe(glimpse, reader.actor, reader.agent, workspace.store.key, services.settings.max_nesting)
    span = replace(event, sources=tuple(sorted(each.position for each in reminders)))
    stale = [each for each in found if each.vitality is None or each.vitality.is_stale(to_micros(ended))]
    used = renewals(
        scope, [each.kept.episode.position for each in stale], Cause(reader.actor, ended), uuid4()
    )
    workspace.observe([span, *used])
