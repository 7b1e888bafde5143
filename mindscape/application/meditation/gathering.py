"""Putting together the history that a meditation reads."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache

from mindscape.application.control.policy import terms_for
from mindscape.application.prices import RateCopier
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.dimensions import Aspect, Tally
from mindscape.domain.control.trust import next_tier
from mindscape.domain.meditation.guards import WEEK
from mindscape.domain.meditation.history import History, Priced, Said, Standing
from mindscape.domain.meditation.kinds import ChangeKind
from mindscape.domain.meditation.layers.models import smaller_than
from mindscape.domain.meditation.practice import MeditationBegun
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.prices import PriceBook
from mindscape.domain.talk.persona import USUAL_SOUL, PersonaSet
from mindscape.domain.waste import Thread
from mindscape.domain.workspaces import keyed_id
from mindscape.projections.control.dimensions import present_tally
from mindscape.projections.control.trust import last_positions
from mindscape.projections.events import bodies_at, events_at
from mindscape.projections.meditation.acts import read_work
from mindscape.projections.meditation.signs import Signs
from mindscape.projections.prices import price_book
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.talk.persona import persona_at
from mindscape.projections.traces.places import known_places

_MOST_AGENTS = 10


async def gather(
    workspace: Workspace,
    snapshot: Snapshot,
    begun: MeditationBegun,
    rates: RateCopier,
    breathe: Callable[[], None],
) -> History:
    changes, now = workspace.changes(), snapshot.now
    awaiting = [it.applied_us or now for it in changes.standing if it.is_due(now)]
    since = min([now - begun.occasion.looks_back, *awaiting])
    prices, signs = await price_book(snapshot), Signs(snapshot, begun.after, since)
    acts, threads = await read_work(snapshot, prices, begun.after, since, breathe)
    standings = await _standings(workspace, snapshot)
    return History(
        now=now,
        after=begun.after,
        keyed=cache(lambda text: keyed_id(workspace.store.key, "meditation", text)[:16]),
        acts=acts,
        threads=threads,
        said=list(filter(_may_be_quoted, await signs.said(acts))),
        answered=await signs.answered(),
        standings=standings,
        demotions=await signs.demotions(),
        dimensions=await _dimensions(snapshot, standings),
        spoken=await signs.spoken(),
        soul=(await persona_at(snapshot)).soul,
        first_soul=await _first_soul(workspace, snapshot, signs) if begun.audits else None,
        extracted=await signs.extracted(),
        archived=await signs.archived(),
        nights=await signs.nights(),
        cheaper=_cheaper(threads, prices, rates, now),
        places=(await known_places(snapshot)).projects,
        tuning=changes.tuning,
    )


def _may_be_quoted(said: Said) -> bool:
    """A finding may be made before the lane has classified the words that it quotes."""
    return classify_text(said.text).level.rank <= Sensitivity.PRIVATE.rank


async def _standings(workspace: Workspace, snapshot: Snapshot) -> list[Standing]:
    last = await events_at(snapshot, await last_positions(snapshot, None, None))
    return [
        Standing(position, it.payload, next_tier(it.payload.standing, terms, snapshot.now))
        for position, it in last.items()
        if (terms := terms_for(workspace, it.payload.agent, it.payload.action))
    ]


async def _dimensions(
    snapshot: Snapshot, standings: Sequence[Standing]
) -> dict[tuple[str, Aspect], tuple[Tally, Tally]]:
    earlier = copy(snapshot)
    earlier.now -= WEEK
    latest = dict.fromkeys(it.last.agent for it in sorted(standings, key=lambda it: -it.position))
    return {
        (agent, aspect): (
            await present_tally(earlier, agent, aspect),
            await present_tally(snapshot, agent, aspect),
        )
        for agent in list(latest)[:_MOST_AGENTS]
        for aspect in Aspect
    }


async def _first_soul(workspace: Workspace, snapshot: Snapshot, signs: Signs) -> str:
    """The first that the owner wrote, unless a proposal had changed the usual one by then."""
    proposed = (
        it.applied_us for it in workspace.changes().proposals.values() if it.made.kind is ChangeKind.SOUL
    )
    until = min(filter(None, proposed), default=snapshot.now + 1)
    own = [it.position for it in await signs.logged(PersonaSet, ever=True) if it.occurred_us < until]
    return next((it for it in await bodies_at(snapshot, own) if it and it != USUAL_SOUL), USUAL_SOUL)


def _cheaper(threads: Sequence[Thread], prices: PriceBook, rates: RateCopier, now: int) -> dict[str, Priced]:
    found = {}
    for model in {call.model for thread in threads for call in thread.calls if call.model}:
        if small := smaller_than(model):
            book = PriceBook([*rates.listed(*small), *prices.prices])
            if rate := book.rate(*small, 0, now):
                found[model] = Priced(small[1], rate)
    return found
