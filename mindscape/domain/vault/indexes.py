"""The notes that lead to all others: a hub, one for each kind, and one for each month, scope or year."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from posixpath import dirname

from mindscape.domain.vault.drafts import Draft, Kind, Listing, Terms, is_of, key_of
from mindscape.domain.vault.filenames import folder_of, short_id
from mindscape.domain.vault.ledger import Filed
from mindscape.domain.vault.markup import Property, callout, inline, link, note, plain, section
from mindscape.domain.wording import counted

HUB = key_of(Kind.INDEX, "hub")
FOLDERS = {
    Kind.RUN: "Runs",
    Kind.ENTITY: "Entities",
    Kind.COMMUNITY: "Communities",
    Kind.DREAM: "Dreams",
    Kind.LESSON: "Lessons",
}
LEFT_OVER = "Left over"

_BY_SCOPE = (Kind.ENTITY, Kind.COMMUNITY)
"""The others go by time, the latest first."""

_PAGE = 500
_LATEST = 5

Lines = list[tuple[str, Listing]]


def up_to(kind: Kind) -> str:
    """The way back from a note."""
    return f"{link(HUB)} / {link(key_of(Kind.INDEX, kind))}"


def _lines(notes: Mapping[str, Filed], kind: Kind) -> Lines:
    own = [(key, f.listing) for key, f in notes.items() if f.listing and is_of(key, kind)]
    return sorted(own, key=lambda line: (line[1].order, line[0]), reverse=kind not in _BY_SCOPE)


def _items(lines: Lines) -> list[str]:
    return [" · ".join(filter(None, (link(key), listing.detail))) for key, listing in lines]


def _index(key: str, title: str, folder: str, name: str, blocks: Sequence[str], lasting: bool) -> Draft:
    properties: dict[str, Property] = {"type": "index", "tags": ["mindscape/index"]}
    text = note(properties, [f"# {inline(title)}", *blocks])
    return Draft(key, plain(title), folder, [name], text, lasting=lasting)


def indexes(notes: Mapping[str, Filed]) -> Iterator[Draft]:
    for kind, title in FOLDERS.items():
        groups: dict[str, Lines] = defaultdict(list)
        for line in _lines(notes, kind):
            groups[line[1].group].append(line)
        items = []
        for lines in groups.values():
            pages = list(_pages(kind, lines))
            yield from pages
            items.append(
                (lines[0][1].group_title, f"{', '.join(link(p.key) for p in pages)} · {len(lines):,}")
            )
        listed = "\n".join(f"- {item}" for _, item in (sorted(items) if kind in _BY_SCOPE else items))
        yield _index(key_of(Kind.INDEX, kind), title, title, title, [link(HUB), listed or "None yet."], True)


def _pages(kind: Kind, lines: Lines) -> Iterator[Draft]:
    first, title = lines[0][1], FOLDERS[kind]
    short = folder_of(first.group_title) if kind in _BY_SCOPE else first.group
    for number, start in enumerate(range(0, len(lines), _PAGE), 1):
        blocks, further = [up_to(kind)], f", page {number}" if start else ""
        for heading, under in groupby(lines[start : start + _PAGE], lambda line: line[1].heading):
            blocks += section(heading, _items(list(under)))
        key, whole = key_of(Kind.INDEX, kind, first.group, str(number)), f"{title} of {first.group_title}"
        yield _index(
            key, whole + further, title, f"{title} of {short}{further}", blocks, kind not in _BY_SCOPE
        )


def hub(notes: Mapping[str, Filed], terms: Terms) -> Draft:
    lines = {kind: _lines(notes, kind) for kind in FOLDERS}
    blocks = [f"What Mindscape has recorded, up to the sensitivity *{terms.ceiling}*."]
    others = sorted((key, filed) for key, filed in notes.items() if key != HUB)
    if suspects := [f"- {link(key)}" for key, filed in others if filed.suspect]:
        title = f"{counted(len(suspects), 'edited note')} may still hold erased text"
        blocks.append(callout("warning", title, suspects))
    blocks.append("\n".join(f"- {link(key_of(Kind.INDEX, kind))} · {len(lines[kind]):,}" for kind in FOLDERS))
    blocks += section("Latest runs", [f"{link(key)} · {on.heading}" for key, on in lines[Kind.RUN][:_LATEST]])
    blocks += section("Latest dreams", _items(lines[Kind.DREAM][:_LATEST]))
    blocks += section("Edited by you, so no longer updated", [link(key) for key, f in others if f.edited])
    blocks += section(LEFT_OVER, [link(key) for key, filed in others if dirname(filed.path) == LEFT_OVER])
    return _index(HUB, "Mindscape", "", "Mindscape", blocks, True)


def left_over(key: str) -> Draft:
    """Takes the place of a note that has to go, but holds words of the user's."""
    name = f"Note {short_id(key)}"
    told = "What this note was about has been erased, or is no longer exported. Your own words are kept."
    return Draft(key, name, LEFT_OVER, [name], note({"type": "left-over"}, [told]))
