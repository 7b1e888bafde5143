"""What the model is given to draft from: memories that bear on the mail, and samples of the owner's tone."""

from dataclasses import dataclass

from sqlalchemy import Engine, or_, select

from mindscape.application.clock import now
from mindscape.application.memory.ports import EmbedderSource
from mindscape.application.memory.recalling import Recollection
from mindscape.application.memory.searching import Search
from mindscape.application.talk.reminding import BEARS, nearness_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.messages import Author, Episode, attributed, within_scope
from mindscape.domain.memory.recall.question import LONGEST_QUERY
from mindscape.domain.memory.recall.wishes import Wish
from mindscape.domain.memory.sensitivity import Clearance, Sensitivity
from mindscape.domain.morning.manners import MANNERS_ID, owner_in
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.checkpoints import as_progress, select_progress
from mindscape.projections.log import among
from mindscape.projections.memory.episodes import EPISODES, episodes, episodes_at, visible
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.rosters import Rosters
from mindscape.projections.senses.mail.mails import written_replies
from mindscape.projections.snapshot import Snapshot

_SHORTLIST = 12
_MOST = 5
_LONGEST = 600


@dataclass(frozen=True)
class Grounding:
    """Each by the position of the event that holds it."""

    memories: dict[int, dict[str, object]]
    tone: dict[int, str]


async def grounds_for(
    views: Engine, workspace: Workspace, mail: Episode, embedder: EmbedderSource, ceiling: Sensitivity
) -> Grounding:
    with views.connect() as connection:
        rows = connection.execute(select_progress(workspace.name)).all()
    reached, key = as_progress(rows, (EPISODES.name, GRAPH.name)).readable, workspace.store.key
    snapshot = BlockingSnapshot(views, workspace.name, reached, to_micros(now()))
    snapshot.clearance = Clearance(ceiling=ceiling, for_model=True)
    manners, scope = workspace.last_event(MANNERS_ID), mail.ids.scope
    names = filter(None, ("user", owner_in(manners.label if manners else None).speaker))
    selves = [within_scope(key, "speaker", scope, name.casefold()) for name in names]
    memories: dict[int, dict[str, object]] = {
        (said := it.kept.episode).position: {
            "by": attributed(said.ids.author, said.names.speaker),
            "by_owner": said.ids.author is Author.PERSON and said.ids.speaker in (None, *selves),
            "on": said.at.date().isoformat(),
            "text": it.excerpt[:_LONGEST],
        }
        for it in await _recalled(snapshot, key, mail, embedder)
    }
    tone = await written_replies(snapshot, _MOST) or await _own_words(snapshot, scope, selves)
    return Grounding(memories, {position: text[:_LONGEST] for position, text in tone.items()})


async def _recalled(
    snapshot: Snapshot, key: bytes, mail: Episode, embedder: EmbedderSource
) -> list[Recollection]:
    """Recall always ranks something first, and what does not bear on the mail should not be at hand."""
    roster, present = await Rosters().visible(snapshot, mail.ids.scope)
    if not len(roster):
        return []
    query = mail.text[:LONGEST_QUERY]
    search = Search(snapshot, key, mail.ids.scope, roster, Wish(query=query))
    hits = await search.hits(embedder, _SHORTLIST, exact=not present)
    found = [
        Recollection(kept, hit.signals, query, hit.passage)
        for hit, kept in zip(hits, await episodes_at(snapshot, [it.position for it in hits]), strict=True)
        if kept and hit.position != mail.position
    ]
    nearness = nearness_of(embedder, query, found) if found else []
    return [it for it, near in zip(found, nearness, strict=True) if near >= BEARS][:_MOST]


async def _own_words(snapshot: Snapshot, scope: str, selves: list[str]) -> dict[int, str]:
    e = episodes.c
    own = (
        e.scope == scope,
        e.author == Author.PERSON.value,
        or_(e.speaker.is_(None), among(e.speaker, selves)),
    )
    latest = select(e.position).where(visible(snapshot), *own).order_by(e.occurred_us.desc()).limit(_MOST)
    found = await episodes_at(snapshot, [position for (position,) in await snapshot.rows(latest)])
    return {it.episode.position: it.episode.text for it in found if it}
