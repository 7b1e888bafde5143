"""Keeping what the Tagger lets through, and telling what became of the rest."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from mindscape.application.memory.journal import Journal
from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.senses.feeds.tagger import Tagger
from mindscape.application.senses.visit import Visit
from mindscape.application.workspaces import Workspace
from mindscape.domain.events import SYSTEM, Event
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import Author, Message
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses.cast import TAGGER
from mindscape.domain.senses.channels import Channel
from mindscape.domain.senses.feeds.funnel import (
    REASONS,
    Drop,
    FeedSifted,
    Funnel,
    Siftings,
    evolve_siftings,
    siftings_id,
)
from mindscape.domain.senses.feeds.items import Item, tagged, topics_in
from mindscape.domain.senses.feeds.judging import Verdict
from mindscape.domain.wording import counted
from mindscape.domain.workspaces import keyed_id

_EARLIEST_YEAR = 1990


def siftings_of(workspace: Workspace, channel: Channel) -> Siftings:
    id = siftings_id(channel.key)
    siftings: Siftings = workspace.aggregate(id, partial(evolve_siftings, id))
    return siftings


def sift(visit: Visit, tagger: Tagger, journal: Journal, unseen: Mapping[str, Item], fetched: int) -> Funnel:
    """`unseen` is by digest. They count as seen only once what is kept of them is in the log."""
    workspace, name, scope = visit.workspace, visit.channel.name, visit.channel.setup.scope
    words = {"sub_label": name, "trace_id": journal.trace}
    title, funnel = f"Judge {counted(len(unseen), 'item')}", None
    journal.state(TAGGER.name, OrganismState.ACTIVE, metric=title, **words)
    journal.close()
    try:
        with journal.milestone(TAGGER.name, title, candid=True) as milestone:
            items = {_key(visit, item): item for item in unseen.values()}
            # Among them are those that were erased, which must not come back.
            verdicts = {
                key: Verdict("It was kept before.", Drop.KNOWN)
                for key in messages_keyed(workspace, scope, list(items))
            }
            fresh = {key: item for key, item in items.items() if key not in verdicts}
            judged, by_meaning = tagger.judge(
                workspace, scope, topics_in(visit.options), list(fresh.values())
            )
            verdicts |= zip(fresh, judged, strict=True)
            messages = [_message(visit, key, items[key], it) for key, it in verdicts.items() if not it.drop]
            kept = visit.remember(name, messages, bulk=True) if messages else 0
            dropped = Counter(it.drop for it in verdicts.values() if it.drop)
            sifted = FeedSifted(
                visit.channel.key, fetched, tuple(unseen), dict(dropped), kept, journal.trace, by_meaning
            )
            stream = siftings_id(sifted.key)
            workspace.decide(
                lambda: Event(
                    stream, siftings_of(workspace, visit.channel).version + 1, sifted, visit.now(), SYSTEM
                )
            )

            funnel = Funnel().plus(sifted)
            milestone.summary = f"{funnel}." + " There is no embedder, so words alone were compared." * (
                not by_meaning
            )
            for drop, count in dropped.most_common():
                milestone.step((), f"Dropped {counted(count, 'item')}", REASONS[drop])
            positions = messages_keyed(workspace, scope, list(fresh))
            for key in sorted(fresh, key=lambda key: bool(verdicts[key].drop)):
                it, heading = verdicts[key], mask(items[key].title or items[key].lead)[:120]
                sources = list(filter(None, (positions.get(key), it.like)))
                milestone.step(sources, f"{'Dropped' if it.drop else 'Kept'} “{heading}”", it.reason)
    finally:
        journal.state(TAGGER.name, OrganismState.IDLE, **words, **report_of(funnel))
    return funnel


def report_of(funnel: Funnel | None) -> dict[str, str]:
    if funnel is None:
        return {}
    drops = (
        f"{counted(count, 'item')} dropped: {REASONS[drop]}" for drop, count in funnel.dropped.most_common()
    )
    return {
        "metric": f"{funnel.fetched:,} → {funnel.relevant:,} → {funnel.kept:,} kept",
        "reasoning": " ".join((f"{funnel}.", *drops)),
    }


def _key(visit: Visit, item: Item) -> str:
    return "feed " + keyed_id(visit.workspace.store.key, "item", f"{visit.channel.key}\0{item.identity}")


def _message(visit: Visit, key: str, item: Item, verdict: Verdict) -> Message:
    name, at = visit.channel.name, item.at
    return Message(
        text=tagged(item, name, verdict.topics, visit.most_bytes),
        key=key,
        speaker=name,
        at=at if at and at.year >= _EARLIEST_YEAR and at <= visit.now() else None,
        author=Author.OUTSIDE,
    )
