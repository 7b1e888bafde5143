"""The memories that bear on a turn. Recall always ranks something first, so each is held against it again."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from mindscape.application.memory.ports import EmbedderSource, ModelLoading, ModelMissing
from mindscape.application.memory.recalling import Recollection, Wish, recall, with_vitality
from mindscape.application.talk.occasion import Occasion
from mindscape.domain.memory.recall.terms import terms_of
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.cuts import CUT, cut
from mindscape.domain.talk.tracks.episodes import Remembrance
from mindscape.projections.consulted import consulted, unconsulted
from mindscape.projections.night.archive.fold import ARCHIVE
from mindscape.projections.snapshot import Snapshot

_SHORTLIST = 12
BEARS = 0.3
_LONGEST = 600


@dataclass(frozen=True)
class Reminded:
    remembrance: Remembrance
    archived: bool


async def remembrances(occasion: Occasion, most: int = 5, snapshot: Snapshot | None = None) -> list[Reminded]:
    """In recall's order. Neither the thread's own recent turns nor forbidden messages are among them."""
    services, snapshot = occasion.services, snapshot or occasion.snapshot
    at_hand = {occasion.place.message, *(each.message for each in occasion.history)}
    wish = Wish(
        query=occasion.text, scope=occasion.scope, first=min(_SHORTLIST, services.settings.max_page_size)
    )
    with unconsulted():
        found = [
            each
            for each in await recall(services, snapshot, occasion.reader, wish)
            if each.kept.episode.position not in at_hand and each.kept.level is not Sensitivity.FORBIDDEN
        ]
        if found and ARCHIVE.name not in snapshot.halted:
            found = await with_vitality(snapshot, occasion.scope_id, found)
    nearness = (
        await asyncio.to_thread(nearness_of, services.recall.embedder, occasion.text, found) if found else []
    )
    bearing = [(each, near) for each, near in zip(found, nearness, strict=True) if near >= BEARS][:most]
    consulted(each.kept.episode.position for each, _ in bearing)
    return [Reminded(_remembrance(each, near), each.archived) for each, near in bearing]


def nearness_of(source: EmbedderSource, text: str, found: Sequence[Recollection]) -> list[float]:
    """The cosine, or nearly the share of the turn's words that it has, whichever is more."""
    asked = set(terms_of(text))
    shares = [0.8 * len(asked.intersection(terms_of(it.excerpt))) / max(1, len(asked)) for it in found]
    try:
        vectors = source.get().embed([text, *(each.excerpt for each in found)])
    except (ModelLoading, ModelMissing):
        return shares
    return [max(share, float(cosine)) for share, cosine in zip(shares, vectors[1:] @ vectors[0], strict=True)]


def _remembrance(found: Recollection, nearness: float) -> Remembrance:
    episode, text = found.kept.episode, cut(found.excerpt, _LONGEST)
    if found.excerpt.strip() != episode.text.strip() and CUT not in text:
        text += f" {CUT}: one passage of a longer message]"
    relevance = round(min(found.confidence_cap or 1.0, nearness), 3)
    key, speaker = episode.names.key, episode.attribution
    return Remembrance(episode.position, key, text, episode.at, relevance, found.reason, speaker)
