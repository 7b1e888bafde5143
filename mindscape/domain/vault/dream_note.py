"""A dream's note. It reads the same before and after its night ends, so the night can export it."""

from collections.abc import Mapping, Sequence

from mindscape.domain.night.deeds import Count
from mindscape.domain.night.diary import Entry, phrase
from mindscape.domain.vault.drafts import Draft, Kind, Listing, key_of
from mindscape.domain.vault.indexes import FOLDERS, up_to
from mindscape.domain.vault.markup import Property, callout, inline, link, note, prose, section

MOST_NAMED = 50


def dream_note(entry: Entry, narrative: str | None, entities: Mapping[Count, Sequence[str]]) -> Draft:
    """`entities` has the keys of some that each count is about."""
    day, title = entry.day.isoformat(), f"The night of {entry.day}"
    properties: dict[str, Property] = {"type": "dream", "tags": ["mindscape/dream"], "date": entry.day}
    properties |= {kind.value: number for kind, number in entry.counts.items()}
    blocks = [f"# {title}", up_to(Kind.DREAM), inline(entry.summary, 1000)]
    if narrative:
        blocks.append(callout("quote", "As a language model tells it", prose(narrative)))
    for kind, keys in entities.items():
        number = entry.counts[kind]
        total = number if number > MOST_NAMED else 0
        blocks += section(phrase(kind, number).capitalize(), list(map(link, keys)), total)
    year = str(entry.day.year)
    listing = Listing(year, year, f"{entry.day:%B}", day, inline(entry.summary))
    # Not the bare date, which is the name of the user's daily note.
    names, folder = [f"Dream {day}"], f"{FOLDERS[Kind.DREAM]}/{year}"
    text = note(properties, blocks)
    return Draft(key_of(Kind.DREAM, day), title, folder, names, text, lasting=True, listing=listing)
