"""A passage's note, links and tags as findings. They are written down, so nothing is guessed or weighed."""

import dataclasses
import re

from msgspec.structs import replace

from mindscape.domain.memory.graph.confidence import Factors
from mindscape.domain.memory.graph.findings import MOST_FINDINGS, Join, Mentioned, Stated, Understood, Words
from mindscape.domain.memory.graph.naming import Namer, shown
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.readings import EntityKind, Reading
from mindscape.domain.text import MAX_NAME
from mindscape.domain.vault.pages.places import bare, title_of

LINKS_TO = "links_to"
TAGGED = "tagged"

ITSELF = "note"
"""The method of a passage's mention of its own note. A note that only links name has no such mention."""

_CERTAIN = Factors(100, 100, 100, 100, 0)
_WRITTEN = re.compile(r"\A.*|\[\[[^\[\]\n]*\]\]|(?<!\S)#\S+")


def without_twins(reading: Reading, episode: Episode) -> Reading:
    """A title, a link or a tag is in the graph as what it is. It is no topic too, unless a claim has it."""
    if episode.names.note is None:
        return reading
    written = {at for found in _WRITTEN.finditer(episode.text) for at in range(*found.span())}
    claimed = {end for claim in reading.claims for end in (claim.subject, claim.object)}
    mentions = (
        dataclasses.replace(each, certainty=0)
        if each.kind is EntityKind.TOPIC and each.start in written and place not in claimed
        else each
        for place, each in enumerate(reading.mentions)
    )
    return dataclasses.replace(reading, mentions=tuple(mentions))


def with_edges(understood: Understood, episode: Episode, key: bytes) -> Understood:
    if (place := episode.names.note) is None:
        return understood
    namer, payload, text = Namer(key, episode.ids.scope), understood.payload, episode.text
    mentions, names = list(payload.mentions), list(understood.words.names)
    facts, relations = list(payload.facts), list(understood.words.relations)
    own, heading = len(mentions), (0, len(text.partition("\n")[0]))

    def mention(
        id: str, kind: EntityKind, method: str, name: str, keys: list[str], at: tuple[int, int]
    ) -> None:
        called = tuple(sorted({namer.id(kind, shown(each)) for each in keys} - {id}))
        # An entity goes by its longest name, and a note must go by its own.
        length = MAX_NAME if method == ITSELF else 0
        found = Mentioned(id, id, kind, Join.NAME, length, *at, method, _CERTAIN, aliases=called)
        mentions.append(replace(found, promotes=method == ITSELF))
        names.append([shown(name) or "?", *(place.aliases if method == ITSELF else ())])

    def edge(id: str, kind: EntityKind, name: str, written: str, keys: list[str]) -> None:
        if max(len(mentions), len(facts)) >= MOST_FINDINGS or any(id == m.entity for m in mentions[own:]):
            return
        method, relation = ("tag", TAGGED) if kind is EntityKind.TAG else ("link", LINKS_TO)
        found = re.search(rf"(\[\[|#)?{re.escape(written)}([^\[\]\n]*\]\])?", text[heading[1] :])
        at = (heading[1] + found.start(), heading[1] + found.end()) if found else heading
        facts.append(Stated(own, namer.relation(relation), len(mentions), *at, method, _CERTAIN))
        relations.append(relation)
        mention(id, kind, method, name, keys, at)

    if own >= MOST_FINDINGS:
        return understood
    called = [place.title, place.path, bare(place.path), f"{place.vault}/{bare(place.path)}", *place.aliases]
    mention(place.entity, EntityKind.NOTE, ITSELF, place.title, called, heading)
    for link in place.links:
        title = title_of(link.target)
        edge(link.entity, EntityKind.NOTE, title, link.target, [] if link.resolved else [title])
    for tag in place.tags:
        edge(namer.id(EntityKind.TAG, tag), EntityKind.TAG, tag, tag[1:], [])
    return Understood(replace(payload, mentions=tuple(mentions), facts=tuple(facts)), Words(names, relations))
