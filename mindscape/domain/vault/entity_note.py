"""An entity's note."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.vault.drafts import Draft, Kind, Listing
from mindscape.domain.vault.filenames import folded, folder_of
from mindscape.domain.vault.indexes import FOLDERS, up_to
from mindscape.domain.vault.markup import Property, callout, inline, link, note, plain, section
from mindscape.domain.wording import counted

MOST_FACTS, MOST_QUOTES = 100, 20

_MOST_LINKED = 12
_AROUND = 160


class Claim(NamedTuple):
    subject: str
    relation: str
    object: str
    """Both ends are keys of notes."""
    since: date | None
    until: date | None


class Quote(NamedTuple):
    at: datetime
    speaker: str | None
    words: str
    run: str | None


@dataclass(frozen=True, kw_only=True)
class Entity:
    key: str
    scope_id: str
    scope: str
    names: list[str]
    """The one that it goes by first."""
    kind: EntityKind
    tier: str
    pinned: bool
    mentions: int
    first_seen: date
    last_seen: date
    on: date | None
    claims: Sequence[Claim]
    claim_count: int
    quotes: Sequence[Quote]
    companions: list[str]
    community: str | None


def excerpt(text: str, start: int, end: int) -> str:
    """A mention with the words around it, cut between words."""
    first, last = max(0, start - _AROUND), min(end, start + 2 * _AROUND) + _AROUND
    before, after = text[first:start], text[start:last]
    if first:
        before = f"… {before.partition(' ')[2]}"
    if last < len(text):
        after = f"{after.rpartition(' ')[0] or after} …"
    return before + after


def _folder(scope: str) -> str:
    return f"{FOLDERS[Kind.ENTITY]}/{folder_of(scope)}"


def _claim(entity: Entity, claim: Claim) -> str:
    subject, object = (
        inline(entity.names[0]) if end == entity.key else link(end) for end in (claim.subject, claim.object)
    )
    when = " ".join(map(str, filter(None, (claim.since, claim.until and f"until {claim.until}"))))
    return " · ".join(filter(None, (f"{subject} {inline(claim.relation.replace('_', ' '))} {object}", when)))


def _quote(quote: Quote) -> str:
    about = (
        quote.speaker and inline(quote.speaker),
        f"{quote.at:%Y-%m-%d %H:%M}",
        quote.run and link(quote.run),
    )
    return callout("quote", " · ".join(filter(None, about)), [inline(quote.words, 5 * _AROUND)])


def entity_note(entity: Entity) -> Draft:
    name, kind = entity.names[0], entity.kind.value
    properties: dict[str, Property] = {
        "type": "entity",
        "tags": [f"mindscape/{kind}"],
        "aliases": [plain(each) for each in entity.names[:_MOST_LINKED]],
        "scope": plain(entity.scope, 256),
        "kind": kind,
        "tier": entity.tier.upper(),
        "pinned": "yes" if entity.pinned else None,
        "mentions": entity.mentions,
        "first_seen": entity.first_seen,
        "last_seen": entity.last_seen,
        "date": entity.on,
    }
    mentions = counted(entity.mentions, "mention")
    days = " to ".join(map(str, sorted({entity.first_seen, entity.last_seen})))
    blocks = [f"# {inline(name)}", up_to(Kind.ENTITY), f"{kind.capitalize()} · {mentions} · {days}"]
    if entity.community:
        blocks.append(f"In the community {link(entity.community)}.")
    if entity.companions:
        blocks.append(f"Mentioned with {', '.join(map(link, entity.companions[:_MOST_LINKED]))}.")
    blocks += section("Facts", [_claim(entity, claim) for claim in entity.claims], entity.claim_count)
    blocks += ["## Latest mentions" if entity.mentions > MOST_QUOTES else "## Mentions"]
    blocks += map(_quote, entity.quotes)
    heading = "People" if entity.kind is EntityKind.PERSON else f"{kind.capitalize()}s"
    order = f"{list(EntityKind).index(entity.kind):02} {folded(plain(name))}"
    listing = Listing(entity.scope_id, entity.scope, heading, order, mentions)
    text = note(properties, blocks)
    return Draft(entity.key, plain(name), _folder(entity.scope), entity.names, text, listing=listing)


def forwarding_note(key: str, whole: str, scope: str, names: list[str]) -> Draft:
    text = note({"type": "merged"}, [f"This was merged into {link(whole)}."])
    return Draft(key, plain(names[0]), _folder(scope), names, text, forwards=True)
